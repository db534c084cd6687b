import { shortHash } from "../store/hash.ts";
import { findPrivate, type PrivateWords, placeholderFor } from "./private-details.ts";
import { replaceSpans, type Span } from "./spans.ts";

export interface ScanFinding {
  /** Stays the same while the text that was found, its line and its file do. A waiver names it. */
  id: string;
  file: string;
  line: number;
  kind: string;
  /** The line, with all that was found in it masked. */
  text: string;
}

const MASK = "********";
const MAX_SHOWN = 160;

/** Hides what was found, but keeps its line breaks, so that line numbers hold. */
export const masked = (text: string, spans: Span[]): string =>
  replaceSpans(text, spans, ({ start, end }) => text.slice(start, end).replace(/[^\r\n]+/g, MASK));

export const findingId = (...parts: string[]): string => shortHash(...parts).slice(0, 8);

/** The part of a line that is around a place in a text. */
function around(text: string, at: number): string {
  const before = text
    .slice(Math.max(at - MAX_SHOWN / 2, 0), at)
    .split("\n")
    .at(-1);
  return `${before}${text.slice(at, at + MAX_SHOWN / 2).split("\n")[0]}`.trim();
}

/** What stands around each span, once every span has been replaced. */
function surroundings(text: string, spans: Span[], replacement: (span: Span) => string): string[] {
  const replaced = replaceSpans(text, spans, replacement);
  let shift = 0;
  return spans.map((span) => {
    const at = span.start + shift;
    shift += replacement(span).length - (span.end - span.start);
    return around(replaced, at);
  });
}

/** One finding for each span of `findPrivate`, in its order. */
export function scanText(file: string, text: string, words: PrivateWords): ScanFinding[] {
  const spans = findPrivate(text, words);
  const shown = surroundings(text, spans, () => MASK);
  // With placeholders, so that a waiver outlasts the sanitizing of its neighbours.
  const contexts = surroundings(text, spans, placeholderFor);
  let [line, counted] = [1, 0];
  return spans.map(({ kind, start, end }, index) => {
    line += text.slice(counted, start).split("\n").length - 1;
    counted = start;
    const id = findingId(file, kind, text.slice(start, end), contexts[index] ?? "");
    return { id, file, line, kind, text: shown[index] ?? "" };
  });
}
