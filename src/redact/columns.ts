/** A cell of a table, with the heading of its column. */
export interface Cell {
  heading: string;
  value: string;
  start: number;
}

const MAX_ROW = 1000;
const SEPARATORS = [/[|│]/, /\t/, / {2,}/, /[,;]/];
/** Names with separators between them. A list in a sentence or in code has a space after its commas. */
const HEADINGS = /^(?!.*(?:\d\d|[,;](?:\s|$)))[A-Za-z"\s|│][\w\s"|│,;-]*$/;

const cellsOf = (line: string, separator: RegExp): string[] =>
  line
    .trim()
    .split(separator)
    .map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"));

/** The cells of every table in a text. A table is a line of names, and the lines below it that have as many cells. */
export function findCells(text: string): Cell[] {
  const found: Cell[] = [];
  let table: { separator: RegExp; headings: string[] } | undefined;
  let next = 0;
  for (const line of text.split("\n")) {
    let start = next;
    next += line.length + 1;
    if (line.length > MAX_ROW || /^[\W_]+$/.test(line)) continue;
    const cells = table ? cellsOf(line, table.separator) : [];
    if (cells.length === table?.headings.length) {
      for (const [at, value] of cells.entries()) {
        start = text.indexOf(value, start);
        found.push({ heading: table.headings[at] ?? "", value, start });
        start += value.length;
      }
      continue;
    }
    const separator = HEADINGS.test(line) && SEPARATORS.find((one) => one.test(line.trim()));
    table = separator ? { separator, headings: cellsOf(line, separator) } : undefined;
  }
  return found;
}
