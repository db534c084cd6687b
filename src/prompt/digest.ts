import { type Assembled, assemble, type Part } from "./budget.ts";
import { count, withoutTags } from "./words.ts";

export interface DigestItem {
  id: string;
  content: string;
}

const OPEN = "<hardwon-memory>";
const CLOSE = "</hardwon-memory>";
const HEADING = "Approved notes from earlier sessions in this project:";

export const digestLine = (content: string): string => `- ${withoutTags(content.trim()).replaceAll("\n", "\n  ")}`;

const itemPart = ({ id, content }: DigestItem): Part => ({ id, text: digestLine(content), optional: true });

export const moreLine = (more: number): string => (more > 0 ? `${more} more: search them with memory_recall.` : "");

export const threadsLine = (threads: number): string =>
  threads > 0 ? `${count(threads, "open thread")} of unfinished work: call memory_recall with no query.` : "";

/** `taps` has, for each tracked session, the turns that it took to recall an open thread, or null. */
export function convergenceLine(taps: (number | null)[]): string {
  const reached = taps.filter((turns) => turns !== null);
  if (reached.length === 0) return "";
  const mean = Math.round((10 * reached.reduce((sum, turns) => sum + turns, 0)) / reached.length) / 10;
  return `${count(taps.length, "session")} tracked, ${reached.length} picked up unfinished work (after ~${count(mean, "turn")})`;
}

/** The digest for as many of `items` as fit. `footer` gives the closing lines, knowing how many did not. */
export function digestText(items: DigestItem[], footer: (dropped: number) => string[], limit: number): Assembled {
  if (items.length === 0 && footer(0).length === 0) return { text: "", dropped: [] };
  const parts = [{ text: OPEN }, { text: items.length > 0 ? HEADING : "" }, ...items.map(itemPart)];
  return assemble(parts, { what: "digest", limit, notice: (dropped) => [...footer(dropped), CLOSE].join("\n") });
}
