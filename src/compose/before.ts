import { placeAt } from "../match/examples.ts";
import type { Lesson } from "../match/form.ts";
import { isAbout } from "../read/errors/about.ts";
import type { Failure } from "../read/index.ts";
import { readSample } from "../read/sample.ts";
import { type Site, sitesOf } from "../shell/sites.ts";
import { isFlag, subcommandsOf, wrappersOf } from "../shell/steps.ts";
import { type Change, type Fix, isSlow } from "./fix.ts";

/** The keys of a lesson that act before a call. `hintOnly` says why it has no `becomes`. */
export type Prevention = Pick<Lesson, "before" | "becomes" | "if"> & { hintOnly?: string | undefined };

/** What stands for something that was left out of a lesson: a secret, a list of files, the end of a long word. */
const PLACEHOLDER = /\[REDACTED|<files>|…/;

const wordsOf = (text: string): string[] =>
  sitesOf(`: ${text}`)?.[0]
    ?.words.slice(1)
    .map((word) => word.text) ?? [];
const taken = (change: Change): string =>
  change.kind === "drop" ? change.text : "instead" in change ? change.instead : "";

const isMechanical = (change: Change): boolean =>
  /^(?:prefix|drop|replace|flag|quote)$/.test(change.kind) &&
  !("loose" in change && change.loose) &&
  !PLACEHOLDER.test(change.text + taken(change));

/** The words of the failed command that stay in the pattern, with `...` for the others. */
function patternFor(
  { words, command }: Site,
  changes: Change[],
  failure: Failure | undefined,
): { pattern: string[]; isAnywhere: boolean } {
  const texts = words.map(({ text }) => text);
  const isRefused = (word = ""): boolean => failure?.fault === "environment" && isAbout(failure, word);
  const [wrapper] = wrappersOf(command);
  const gone = changes.flatMap((change) => wordsOf(taken(change)));
  const program = texts.length - command.argv.length;
  if (wrapper && isRefused(wrapper[0]) && failure?.cause === "not-found")
    return { pattern: [...wrapper, "..."], isAnywhere: true };
  const isMissing = isRefused(command.argv[0]) && Boolean(failure?.subject);
  const verbs = isMissing ? [] : subcommandsOf(command);
  const end = Math.max(program, ...verbs.map((verb) => texts.indexOf(verb, program)));
  const kept = texts.map((text, at) => (gone.includes(text) || (at >= command.env.length && at <= end) ? text : "..."));
  const pattern = [...kept.slice(kept.findIndex((word) => word !== "...")), "..."]
    .flatMap((word, at, all) =>
      at > 0 &&
      at + command.env.length > end &&
      isFlag(word) &&
      changes.some((one) => taken(one).startsWith(word)) &&
      gone.includes(word) &&
      all[at - 1] !== "..."
        ? ["...", word]
        : word,
    )
    .filter((word, at, all) => word !== "..." || all[at - 1] !== "...");
  return { pattern, isAnywhere: isMissing || gone.some((word) => isFlag(word) && isRefused(word)) };
}

function changed(words: string[] | undefined, change: Change): string[] | undefined {
  if (!words) return undefined;
  if (change.kind === "prefix") return [change.text, ...words];
  if (change.kind === "flag") return words.toSpliced(words.indexOf("..."), 0, change.text);
  const old = wordsOf(taken(change));
  const at = words.findIndex((_, index) => old.every((word, offset) => words[index + offset] === word));
  return at === -1 ? undefined : words.toSpliced(at, old.length, ...(change.kind === "drop" ? [] : [change.text]));
}

/** The commands that a failure can be expected of, and what they should be instead. */
export function preventionOf(fix: Fix, mayStop = isSlow(fix)): Prevention {
  const { tool, command, excerpt, dir, changes } = fix;
  const { cwd, root } = placeAt(dir);
  const [site] = (!tool && sitesOf(command, cwd, root)) || [];
  if (!site) return { hintOnly: "its error cannot be foreseen from a command's text" };
  const { pattern, isAnywhere } = patternFor(
    site,
    changes,
    excerpt ? readSample({ command, output: excerpt }) : undefined,
  );
  const added = changes.flatMap(({ kind, text }) =>
    kind === "flag" || kind === "prefix" ? text.split("&&").at(-1)?.trim() || [] : [],
  );
  const before = { command: pattern.join(" "), dir: isAnywhere ? undefined : dir };
  const isExact = changes.length > 0 && changes.every(isMechanical);
  const becomes = isExact ? changes.toReversed().reduce(changed, pattern)?.join(" ") : undefined;
  const unless = added.length > 0 ? `... ${added.at(-1)} ...` : undefined;
  if (becomes) return { before: { ...before, unless: mayStop ? unless : undefined }, becomes };
  return {
    before: mayStop ? { ...before, unless } : undefined,
    hintOnly: "its fix is no mechanical change to the command",
  };
}
