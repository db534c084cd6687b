import { startsOf } from "../shell/layout.ts";
import { type Site, sitesOf, type TypedWord } from "../shell/sites.ts";
import { isWork, programOf } from "../shell/steps.ts";
import { isAssignment, splitFlag } from "../shell/words.ts";
import type { PendingCall } from "./call.ts";
import { type Met, meets } from "./conditions.ts";
import { type Before, listOf, type OneOrMore } from "./form.ts";
import { type Fit, fitsOf, narrownessOf, patternOf, type Token } from "./pattern.ts";
import { filled, NAME, type Names } from "./text.ts";
import { changesEnvironment } from "./unsettled.ts";

/** What a command is to become: its words, and the commands that are to run just before it. */
interface Mended {
  site: Site;
  words: TypedWord[];
  setup: string[];
}

type Edit = [pos: number, end: number, text: string];

const POWERSHELL = /\$env:|\$null\b|\$LASTEXITCODE|`\r?\n|\r/i;
const CMDLET = /^[A-Z][a-z]+(?:[A-Z][a-z]+)?-[A-Z]\w+$/;
/** After one of these, words may not mean what they say. */
const REDEFINES = /^(?:alias|shopt|setopt|unsetopt|emulate)$/;

const nameOf = (word: string): string => splitFlag(word)[0];
const redirections = (words: TypedWord[]): string => words.map(({ gap }) => gap.replace(/\\\n|\s/g, "")).join("");

/** Each `<name>` as it was typed. One that shares its quotes with the rest of its word cannot be taken out of it. */
function typedNames({ tokens, bounds }: Fit, words: TypedWord[], names: Names): Record<string, string | undefined> {
  const typed: Record<string, string | undefined> = { ...names };
  for (const [at, token] of tokens.entries()) {
    if (token.kind !== "name") continue;
    const { text = "" } = words[bounds[at] ?? 0] ?? {};
    const isPlain = text.startsWith(token.head) && text.endsWith(token.tail);
    typed[token.name] = isPlain ? text.slice(token.head.length, text.length - token.tail.length) : undefined;
  }
  return typed;
}

/** A text of `becomes` with its names put in. Undefined if quotes around one would change what it means. */
function fill(text: string, typed: Record<string, string | undefined>): string | undefined {
  const used = [...text.matchAll(NAME)].flatMap(([, name = ""]) => (Object.hasOwn(typed, name) ? [typed[name]] : []));
  const isUnsafe = (one?: string): boolean => one === undefined || (/["']/.test(text) && /["'\\$`]/.test(one));
  return used.some(isUnsafe) ? undefined : filled(text, typed as Names);
}

/** The words from a pattern's start on, as `becomes` has them. A word that both have stays as it was typed. */
function filledWords(tokens: Token[], fit: Fit, words: TypedWord[], typed: Record<string, string | undefined>) {
  const old = fit.tokens.map((token, at) => ({ token, words: words.slice(fit.bounds[at], fit.bounds[at + 1]) }));
  const take = (wanted: Token): TypedWord[] | undefined => {
    const at = old.findIndex(({ token }) =>
      token.kind === "rest" ? wanted.kind === "rest" : "text" in wanted && wanted.text === token.text,
    );
    return at === -1 ? undefined : old.splice(at, 1)[0]?.words;
  };
  const kept = tokens.map(take);
  const gaps = old.flatMap((one) => (one.token.kind === "rest" ? [] : one.words)).map(({ gap }) => gap);
  const all = tokens.flatMap((token, at): (TypedWord | undefined)[] => {
    if (kept[at] || token.kind === "rest") return kept[at] ?? [];
    const text = fill(token.text, typed);
    const value = token.kind === "word" ? token.value : token.text;
    // A new word stands where the one that it replaces stood.
    return [text === undefined ? undefined : { gap: (!isAssignment(text) && gaps.shift()) || " ", text, value }];
  });
  return all.every((word) => word !== undefined) ? all : undefined;
}

/** A new variable goes to the very front. Undefined if the line gives it another value. */
function withVariables(words: TypedWord[], fresh: TypedWord[], site: Site, earlier: Site[]): TypedWord[] | undefined {
  const exported = earlier.flatMap(({ command }) => (command.program === "export" ? command.argv.slice(1) : []));
  const set = [...exported, ...site.command.env.filter((one) => words.some(({ value }) => value === one))];
  const had = ({ value }: TypedWord): string | undefined => set.findLast((one) => nameOf(one) === nameOf(value));
  if (fresh.some((one) => (had(one) ?? one.value) !== one.value)) return undefined;
  return [...fresh.filter((one) => had(one) === undefined), ...words];
}

const meaningOf = ({ words }: Site): string =>
  words.map(({ value }, at) => (at === 0 && value === "source" ? "." : value)).join("\0");

function mend(mended: Mended, { fit, names }: Met, written: string, earlier: Site[]): Mended | undefined {
  const { site, words } = mended;
  const pattern = patternOf(written);
  if (!pattern || !fit) return undefined;
  const [start = 0] = fit.bounds;
  const typed = typedNames(fit, words, names);
  const setup = pattern.setup.map((text) => fill(text, typed));
  const put = filledWords(pattern.tokens, fit, words, typed);
  if (!put || !setup.every((text) => text !== undefined)) return undefined;
  const hasRun = (text: string): boolean => earlier.some((one) => meaningOf(one) === sitesOf(text)?.map(meaningOf)[0]);
  const steps = setup.filter((text) => !hasRun(text));
  // It has the words already that the lesson adds.
  const fitting = { words, starts: startsOf(words, site.command), loosely: false };
  if (narrownessOf(pattern.tokens) > narrownessOf(fit.tokens) && !fitsOf(written, fitting, {}).next().done)
    return { site, words, setup: steps };

  const program = put.findIndex(({ text }) => !isAssignment(text));
  const fresh = put.slice(0, program).filter((word) => !words.includes(word));
  const all = withVariables(
    [...words.slice(0, start), ...put.filter((word) => !fresh.includes(word))],
    fresh,
    site,
    earlier,
  );
  // Behind a wrapper, a variable would be taken for the program.
  const strands = program > fresh.length && words.slice(0, start).some(({ text }) => !isAssignment(text));
  if (!all || program === -1 || strands || redirections(all) !== redirections(words)) return undefined;
  const spaced = all.map((word, at) => ({ ...word, gap: at === 0 && !redirections([word]) ? "" : word.gap || " " }));
  return { site, words: spaced, setup: steps };
}

/** A pattern that opens and closes with `...` is about words anywhere in a command, and each place is mended. */
function mendAll(call: PendingCall, before: Before, becomes: string[], site: Site, first: Met): Mended | undefined {
  const earlier = call.sites.slice(0, call.sites.indexOf(site));
  const tokens = first.fit?.tokens ?? [];
  const floats = tokens[0]?.kind === "rest" && tokens.at(-1)?.kind === "rest" && narrownessOf(tokens) > 0;
  function from(sofar: Mended, met: Met): Mended | undefined {
    const left = sofar.words.length - (met.fit?.bounds.at(-2) ?? 0);
    const mended = mend(sofar, met, becomes[met.choice] ?? becomes[0] ?? "", earlier);
    if (!mended || !floats) return mended;
    const next = meets(before, { call, step: site.command, words: mended.words }, {}, mended.words.length - left);
    return next?.choice === first.choice ? from(mended, next) : mended;
  }
  return from({ site, words: site.words, setup: [] }, first);
}

/** The set-up commands to put in, each once for an `&&` list. Undefined if one has no safe place. */
function setupEdits({ line, sites }: PendingCall, all: Mended[]): Edit[] | undefined {
  const edits: Edit[] = [];
  const placed = new Set<string>();
  // `set -e` would pass over a set-up that fails, and go on without the command.
  const exitsOnError = sites.some(({ command }) => command.program === "set" && /-\w*e|errexit/.test(command.text));
  for (const { site, setup } of all.filter((one) => one.setup.length > 0)) {
    const { opening } = site;
    if (!opening || exitsOnError || /\$\{?(?:\?|_\b|PIPESTATUS)/i.test(line.slice(opening.pos, opening.end)))
      return undefined;
    // What it sets would hold for the rest of the line too, which was written without it.
    const reachesOthers = sites
      .slice(sites.indexOf(site))
      .some(({ command }) => isWork(command) && !command.filter && programOf(command) !== programOf(site.command));
    const setsShell = setup.some((text) => sitesOf(text)?.some(({ command }) => changesEnvironment(command)));
    if (reachesOthers && setsShell) return undefined;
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

const textsOf = (all: { words: TypedWord[] }[] = []): string =>
  JSON.stringify(all.map(({ words }) => words.map(({ text }) => text)));

/**
 * The line with each matched command as `becomes` has it, and every other byte as it was. Undefined if nothing changes,
 * if the line cannot be read for sure, or if any change cannot be made exactly.
 */
export function rewritten(
  call: PendingCall,
  before: Before,
  becomes: OneOrMore<string>,
  matched: Map<Site, Met>,
): string | undefined {
  const { line, sites } = call;
  if (
    POWERSHELL.test(line) ||
    sites.some(({ command: { program } }) => CMDLET.test(program) || REDEFINES.test(program))
  )
    return undefined;
  const all: Mended[] = [];
  for (const site of sites) {
    const met = matched.get(site);
    const mended = met ? mendAll(call, before, listOf(becomes), site, met) : { site, words: site.words, setup: [] };
    // In `curl host?a=1&b=2` the shell has cut a word in two, and mending one half would run the wrong command.
    if (!mended || (met && /^&[^&>\s]/.test(line.slice(site.end, site.end + 2)))) return undefined;
    all.push(mended);
  }
  const edits = all.flatMap(({ site, words }): Edit[] =>
    words === site.words ? [] : [[site.pos, site.end, words.map(({ gap, text }) => gap + text).join("")]],
  );
  const setup = setupEdits(call, all);
  // Words can run into their neighbours: without its `-q`, `head -n 5 -q>out` redirects stream 5.
  if (!setup || (edits.length > 0 && textsOf(sitesOf(edited(line, edits))) !== textsOf(all))) return undefined;
  const result = edited(line, [...setup, ...edits]);
  return result === line ? undefined : result;
}
