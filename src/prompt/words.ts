/** `1 lesson`, `2 lessons`. */
export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${amount} ${amount === 1 ? one : many}`;

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Shortens text that has been redacted, to at most `limit` characters. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Marks text as code, whatever backticks it holds. */
export const code = (text: string): string => (text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``);

/** Keeps approved text from opening or closing one of our tags. */
export const withoutTags = (text: string): string => text.replace(/<(?=\/?hardwon-)/gi, "&lt;");

/** Marks unreviewed text as data: on one line, in quotes that it cannot close, with no tag that could pass for ours. */
export const quoted = (text: string): string => JSON.stringify(text).replace(/<(?=\/?hardwon)/gi, "\\u003c");

export const commaList = (text = ""): string[] => text.split(",").flatMap((item) => item.trim() || []);

/** An ISO time, to the minute. */
export const minute = (time: string): string => time.slice(0, 16).replace("T", " ");

/** A word of a command that we print for someone to run, quoted so that a shell reads it back as it is. */
export const shellWord = (word: string): string =>
  /^(?!=)[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
