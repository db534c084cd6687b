import { withoutInvisible } from "../../prompt/invisible.ts";
import { Refusal } from "../../store/refusal.ts";

const START = "<!-- hardwon:start (kept by `hardwon memory share --to`) -->";
const END = "<!-- hardwon:end -->";
const MARKER = /^ {0,3}<!--\s*hardwon:(start|end)\b/;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})(.*)/;
const TAG = / <!-- hardwon ([\w-]+) -->\s*$/;

/** An item of the block, or a line that a person put there. `raw` has its line ends. */
export interface BlockItem {
  raw: string;
  id?: string | undefined;
}

/** A Markdown file, cut around the inside of its block. The parts add up to the file. */
export interface Block {
  head: string;
  entries: BlockItem[];
  tail: string;
  eol: string;
}

/** A memory as a list item. It hides nothing, and can open no comment and, by Claude Code's `@path`, import no file. */
export function itemOf(content: string): string {
  const inert = withoutInvisible(content)
    .trim()
    .replaceAll("<!--", "&lt;!--")
    .replace(/(`+)[^`]*\1|(?<!\S)@/g, (found) => (found === "@" ? "\\@" : found));
  return `- ${inert.split(/\r\n?|\n/).join("\n  ")}`;
}

export const entryOf = (id: string, content: string, eol: string): BlockItem => ({
  id,
  raw: `${itemOf(content)} <!-- hardwon ${id} -->\n`.replaceAll("\n", eol),
});

export const itemIn = ({ raw }: BlockItem): string => raw.replace(TAG, "").replace(/\r\n?/g, "\n").trimEnd();

function entriesIn(lines: string[]): BlockItem[] {
  const entries: BlockItem[] = [];
  for (const raw of lines) {
    const id = TAG.exec(raw)?.[1];
    const open = entries.at(-1);
    if (open && !open.id && open.raw.startsWith("- ") && /^\s/.test(raw))
      Object.assign(open, { raw: open.raw + raw, id });
    else entries.push({ raw, id });
  }
  return entries;
}

/** Finds the block, or the place for a new one at the end. A marker in a code fence or in mid-line is only text. */
export function blockIn(text: string, name: string): Block {
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  const eol = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const markers: { at: number; kind: string }[] = [];
  let fence: string | undefined;
  for (const [at, raw] of lines.entries()) {
    const line = raw.replace(/^\ufeff/, "");
    const [, bar, rest = ""] = (markers.at(-1)?.kind !== "start" && FENCE.exec(line)) || [];
    if (bar) fence = fence && bar.startsWith(fence) && !rest.trim() ? undefined : (fence ?? bar);
    const kind = fence ? undefined : MARKER.exec(line)?.[1];
    if (kind) markers.push({ at, kind });
  }
  const [start, end, extra] = markers;
  if (!start) {
    if (fence) throw new Refusal("invalid", `${name} ends inside a code fence. Close it, and share again.`);
    const gap = /^\ufeff?$/.test(text) ? "" : /[\r\n]$/.test(text) ? eol : eol + eol;
    return { head: text + gap + START + eol, entries: [], tail: END + eol, eol };
  }
  if (start.kind !== "start" || end?.kind !== "end" || extra) {
    const found = markers.map(({ at, kind }) => `hardwon:${kind} on line ${at + 1}`).join(", ");
    throw new Refusal(
      "invalid",
      `${name} needs one start marker and then one end marker, but has ${found}. Mend them, and share again.`,
    );
  }
  const [head, tail] = [lines.slice(0, start.at + 1).join(""), lines.slice(end.at).join("")];
  return { head, entries: entriesIn(lines.slice(start.at + 1, end.at)), tail, eol };
}
