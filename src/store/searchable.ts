/**
 * A text as every search compares it: without case or accents, however its letters are composed. SQLite's `lower` knows
 * only ASCII. The way through capitals makes "ß" and "ss" one.
 */
export const searchable = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .replaceAll("ς", "σ");

const MAX_WORDS = 12;

export const searchWords = (query: string): string[] => (searchable(query).match(/\S+/g) ?? []).slice(0, MAX_WORDS);
