import type { Change } from "../../memory/lesson.ts";
import type { Step } from "../../read/index.ts";
import { normalPath } from "../../shell/paths.ts";
import { type Site, sitesOf, type TypedWord, wordsIn } from "../../shell/sites.ts";
import { withFlag } from "./rewrite/flag.ts";
import { withDropped, withPrefix, withQuoted, withReplaced } from "./rewrite/words.ts";

/** What a command is to become: its words, and the commands that are to set up its shell. */
interface Mended {
  site: Site;
  words: TypedWord[];
  setup: string[];
}

type Edit = [pos: number, end: number, text: string];

/** What stands for something that was left out of a lesson: a secret, a list of files, the end of a long word. */
const PLACEHOLDER = /\[REDACTED|<files>|…/;
const POWERSHELL = /\$env:|\$null\b|\$LASTEXITCODE|`\r?\n|\r/i;
const CMDLET = /^[A-Z][a-z]+(?:[A-Z][a-z]+)?-[A-Z]\w+$/;
/** After one of these, words may not mean what they say. */
const REDEFINES = /^(?:alias|shopt|setopt|unsetopt|emulate)$/;

/** Whether a change says exactly what to type, so that it can be made without anyone reading it. */
export function isMechanical(change: Change): boolean {
  if (!/^(?:prefix|drop|replace|flag|quote)$/.test(change.kind) || ("loose" in change && change.loose)) return false;
  const texts = "instead" in change ? [change.text, change.instead] : [change.text];
  return texts.every((text) => text.trim() !== "" && !PLACEHOLDER.test(text));
}

/** Splits `A && B && WORDS` into the commands and the words. Undefined for any other shape. */
function partsOf(text: string): { setup: string[]; words: TypedWord[] } | undefined {
  const line = `${text.trim()} :`;
  const sites = sitesOf(line) ?? [];
  const last = sites.at(-1);
  const gaps = sites.map(({ pos }, at) => line.slice(sites[at - 1]?.end ?? 0, pos));
  const isChain = gaps.every((gap, at) =>
    at === 0 ? gap === "" : /^(?: +[\d&]?> ?(?:\/dev\/null|&\d))* *&& *$/.test(gap),
  );
  if (!last || last.end !== line.length || !isChain || POWERSHELL.test(text)) return undefined;
  // It would move the rest of the line too.
  if (sites.some(({ command }) => /^(?:cd|pushd|popd)$/.test(command.program))) return undefined;
  const rest = line.slice(last.pos, -1);
  const words = rest === "" ? [] : wordsIn(rest);
  const setup = sites.slice(0, -1).map(({ pos }, at) => line.slice(pos, sites[at + 1]?.pos).replace(/ *&& *$/, ""));
  return words && { setup, words };
}

const meaningOf = ({ words }: Site): string =>
  words.map(({ value }, at) => (at === 0 && value === "source" ? "." : value)).join("\0");
const isContained = ({ command }: Site): boolean => command.wrapper.some((word) => /^docker(?:-compose)?$/.test(word));

function changed(mended: Mended, change: Change, earlier: Site[], worked?: string): Mended | undefined {
  // What is true of this machine's programs says nothing about a container's. Quoting is the shell's matter.
  const isElsewhere = change.kind !== "quote" && isContained(mended.site) && !sitesOf(worked ?? "")?.some(isContained);
  if (!isMechanical(change) || isElsewhere) return undefined;
  const maySetUp = change.kind === "prefix" || (change.kind === "replace" && change.text.endsWith("&&"));
  const { setup, words: fresh } = (maySetUp && partsOf(change.text)) || { setup: [], words: wordsIn(change.text) };
  const old = "instead" in change ? wordsIn(change.instead) : [];
  if (!fresh || !old) return undefined;
  const exported = earlier.flatMap(({ command }) => (command.program === "export" ? command.argv.slice(1) : []));
  const apply: Partial<Record<Change["kind"], () => TypedWord[] | undefined>> = {
    prefix: () => withPrefix(mended.words, fresh, exported),
    drop: () => withDropped(mended.words, fresh),
    replace: () => withReplaced(mended.words, old, fresh),
    quote: () => withQuoted(mended.words, old, fresh),
    flag: () => withFlag(mended.words, fresh, worked),
  };
  const words = apply[change.kind]?.();
  const hasRun = (text: string): boolean =>
    earlier.some((site) => meaningOf(site) === sitesOf(text)?.map(meaningOf)[0]);
  return words && { ...mended, words, setup: [...mended.setup, ...setup.filter((text) => !hasRun(text))] };
}

/** The set-up commands to put in, each once for an `&&` list. Undefined if one has no safe place. */
function setupEdits(line: string, all: Mended[]): Edit[] | undefined {
  const edits: Edit[] = [];
  const placed = new Set<string>();
  // `set -e` would pass over a set-up that fails, and go on without the command.
  const exitsOnError = all.some(
    ({ site: { command } }) => command.program === "set" && /-\w*e|errexit/.test(command.text),
  );
  for (const { site, setup } of all.filter((one) => one.setup.length > 0)) {
    const { opening } = site;
    if (!opening || exitsOnError || /\$\{?(?:\?|_\b|PIPESTATUS)/i.test(line.slice(opening.pos, opening.end)))
      return undefined;
    for (const text of setup) {
      if (!placed.has(`${opening.list} ${text}`)) edits.push([opening.pos, opening.pos, `${text} && `]);
      placed.add(`${opening.list} ${text}`);
    }
  }
  return edits;
}

const edited = (line: string, edits: Edit[]): string =>
  edits
    .toSorted(([a, aEnd], [b, bEnd]) => a - b || aEnd - bEnd)
    .reduceRight((text, [pos, end, put]) => text.slice(0, pos) + put + text.slice(end), line);

const textsOf = (all: Array<{ words: TypedWord[] }> = []): string =>
  JSON.stringify(all.map(({ words }) => words.map(({ text }) => text)));

/**
 * The line with the changes that `changesFor` gives for each of its commands, and every other byte as it was.
 * Undefined if nothing changes, if the line cannot be read for sure, or if any change cannot be made exactly.
 * `worked` is the line that the changes were learned from, which shows where a flag belongs.
 */
export function rewritten(
  line: string,
  place: { cwd: string; root: string },
  changesFor: (step: Step) => Change[] | undefined,
  worked?: string,
): string | undefined {
  const sites = POWERSHELL.test(line) ? undefined : sitesOf(line, normalPath(place.cwd), normalPath(place.root));
  if (!sites || sites.some(({ command: { program } }) => CMDLET.test(program) || REDEFINES.test(program)))
    return undefined;
  const all: Mended[] = [];
  for (const [at, site] of sites.entries()) {
    const { text, env, wrapper, layers, argv, quoted, fedBy, dir, writes } = site.command;
    const step: Step = {
      text,
      env,
      wrapper,
      layers,
      argv,
      quoted,
      fedBy,
      dir,
      ...(writes && { writes }),
      verdict: "UNKNOWN",
    };
    const mended = ((argv.length > 0 && changesFor(step)) || []).reduce<Mended | undefined>(
      (one, change) => one && changed(one, change, sites.slice(0, at), worked),
      { site, words: site.words, setup: [] },
    );
    // In `curl host?a=1&b=2` the shell has cut a word in two, and mending one half would run the wrong command.
    if (!mended || (mended.words !== site.words && /^&[^&>\s]/.test(line.slice(site.end, site.end + 2))))
      return undefined;
    all.push(mended);
  }
  const edits = all.flatMap(({ site, words }): Edit[] =>
    words === site.words ? [] : [[site.pos, site.end, words.map(({ gap, text }) => gap + text).join("")]],
  );
  const setup = setupEdits(line, all);
  // Words can run into their neighbours: without its `-q`, `head -n 5 -q>out` redirects stream 5.
  if (!setup || (edits.length > 0 && textsOf(sitesOf(edited(line, edits))) !== textsOf(all))) return undefined;
  const result = edited(line, [...setup, ...edits]);
  return result === line ? undefined : result;
}
