import { toSlashes, withoutRoot } from "../shell/paths.ts";

const READ_LIMIT = 32 * 1024;
/** No pattern sees more of a line than this, which bounds what a slow one can cost. */
const LINE_LIMIT = 400;
const CUT_MARK = "[... output cut ...]";

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes are made of them
const ESCAPES = /\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|[()][0-9A-Z]|[78=>MDEc])/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is removed
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff]/g;

/** What turbo (`web:test: `) and `pnpm -r` (`packages/web test: `) put in front of each line of a task. */
const TASK_PREFIX = /^(?:(?!go )[\w@/.-]{1,80}[: ](?:test|lint|build|type-?check|check)[\w:-]{0,40}:(?: |$))+/;
/** The labels of mise and concurrently (`[lint:go] `), Compose (`web-1  | `) and BuildKit (`#8 0.52 `). A log level is none. */
const TASK_LABEL =
  /^(?:\[(?!(?:warn(?:ing)?|error|fatal|info|debug)\])[a-z\d@/][\w@/:.-]{0,60}\](?: |$)|[a-z][\w.-]{0,60}[-_]\d+ +\|(?: |$)|#\d+ \d+\.\d+(?: |$))/;
const PLACEHOLDER = /^\((?:\w+ completed with )?no output\)$/;
const WINDOWS_PATH = /^[("']?[A-Za-z]:\\|\w\\[\w.-]{1,80}\.[a-z]{1,6}\b/;

const isSpace = (text: string, index: number): boolean => text.charCodeAt(index) <= 32 && /\s/.test(text[index] ?? "");

/** The longest start of `text` within `limit` that ends between two tokens. */
export function wholeTokens(text: string, limit: number): string {
  if (text.length <= limit) return text;
  let end = limit;
  while (end > 0 && !isSpace(text, end)) end--;
  return text.slice(0, end);
}

/** The first and last 32 KiB. A token that a cut would split is dropped whole, since it could be a secret. */
export function clip(output: string): string {
  // The allowance for the mark makes clipping twice the same as clipping once.
  if (output.length <= 2 * READ_LIMIT + CUT_MARK.length + 2) return output;
  let start = output.length - READ_LIMIT;
  while (start < output.length && !isSpace(output, start - 1)) start++;
  return `${wholeTokens(output, READ_LIMIT)}\n${CUT_MARK}\n${output.slice(start)}`;
}

/** Plain text: no colour codes, hyperlinks, carriage returns or control bytes. */
export function clean(output: string): string {
  return output.replace(ESCAPES, "").replace(/\r\n?/g, "\n").replace(CONTROLS, "");
}

/** The first line that warns of a deprecation. */
export function deprecationNotice(output: string): string | undefined {
  const text = clip(output);
  if (!text.includes("eprecat") && !text.includes("EPRECAT")) return undefined;
  return clean(text)
    .split("\n")
    .map((line) => wholeTokens(line.trim(), 200))
    .find(
      (line) =>
        /\bDeprecationWarning: |^DEPRECAT(?:ED|ION)\b/.test(line) ||
        (/^(?:\W{0,6}|npm |\S+: )(?:warn(?:ing)?|deprecation warning)\b/i.test(line) && /deprecat/i.test(line)) ||
        /^[\w'"`-][^(){};=]*\b(?:is|are|has been) deprecated\b/.test(line),
    );
}

/** An output made ready for patterns. */
export interface Output {
  /** Without blank lines and task prefixes, bounded in length, with paths relative and in forward slashes. */
  lines: string[];
  /** How many lines there were, as `head` and `tail` count them. */
  height: number;
  /** The middle was left out, here or by the host. */
  cut: boolean;
}

/** @param roots Directories that paths are made relative to. */
export function prepare(output: string, roots: string[]): Output {
  const text = roots.reduce(withoutRoot, clean(clip(output)).replace(/[\u00a0\u2009]/g, " "));
  const raw = text.split("\n");
  return {
    lines: raw.map(plainLine).filter((line) => line !== "" && !PLACEHOLDER.test(line)),
    height: raw.at(-1) === "" ? raw.length - 1 : raw.length,
    cut: text.includes(CUT_MARK) || /^\W*(?:output|\d+ \w+) truncated\b/im.test(text.slice(0, 200)),
  };
}

function plainLine(raw: string): string {
  const line = wholeTokens(eventText(raw), LINE_LIMIT).replace(TASK_LABEL, "").replace(TASK_PREFIX, "").trimEnd();
  return line.includes("\\")
    ? line.replace(/\S+/g, (word) => (WINDOWS_PATH.test(word) ? toSlashes(word) : word))
    : line;
}

/** `go test -json` wraps each line of its ordinary output in an event. */
function eventText(line: string): string {
  if (!line.startsWith('{"Time":') && !line.startsWith('{"ImportPath":')) return line;
  const text = /"Output":"((?:[^"\\]|\\.)*)"/.exec(line.slice(0, 2 * LINE_LIMIT))?.[1] ?? "";
  return text.replace(/\\(.)/g, (_, escaped: string) => ({ n: "", t: "\t" })[escaped] ?? escaped);
}
