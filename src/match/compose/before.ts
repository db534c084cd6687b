import { isAbout } from "../../read/errors/about.ts";
import type { Failure } from "../../read/index.ts";
import { readSample } from "../../read/sample.ts";
import { startsOf } from "../../shell/layout.ts";
import { type Site, sitesOf } from "../../shell/sites.ts";
import { wrapperKind, wrappersOf } from "../../shell/steps.ts";
import { findTask } from "../../shell/tasks.ts";
import { isAssignment, splitFlag } from "../../shell/words.ts";
import { placeAt } from "../examples.ts";
import { type Lesson, type Needs, oneOrMore } from "../form.ts";
import { unsetIn } from "../shown.ts";
import { isElsewhere } from "../unsettled.ts";
import { type Change, type Fix, isSlow, takenBy, wordsOfText } from "./fix.ts";
import { meaningChangedBy } from "./meaning.ts";

/** The keys of a lesson that act before a call. `hintOnly` says why it has no `becomes`. */
export type Prevention = Pick<Lesson, "before" | "becomes" | "if"> & { hintOnly?: string | undefined };

/** The commands that an error proves will fail, and the fact that foretells it. */
interface Reach {
  pattern: string[];
  if?: Needs | undefined;
  /** Nothing that a line does beforehand, short of changing that fact, makes the fix needless or wrong. */
  isSure?: boolean;
}

/** It starts as the very command that failed, and widens only as far as the error proves. */
function reachOf({ words, command }: Site, changes: Change[], failure: Failure): Reach {
  const texts = words.map(({ text }) => (text === "..." ? "'...'" : text));
  const taken = changes.flatMap((change) => wordsOfText(takenBy(change)));
  // A time limit in front is no part of the command, unless the fix is about it.
  const limits = command.env.length > 0 || taken.includes(texts[0] ?? "") ? 0 : (startsOf(words, command).at(-1) ?? 0);
  const typed = texts.slice(limits);
  const [first = "", second = ""] = typed.filter((word) => !isAssignment(word));
  const isMissing = failure.cause === "not-found" && failure.subject === first && !first.includes("/");
  const [wrapper] = wrappersOf(command);

  if (changes.every(({ kind }) => kind === "drop")) {
    // A launcher chose an environment, and a limit ends what may never end. A bare proxy does neither.
    const isProxy =
      wrapper?.length === 1 && wrapperKind(wrapper) === "launcher" && (isMissing || isAbout(failure, second));
    const needs = isMissing ? { not: { program: first } } : undefined;
    return isProxy ? { pattern: [first, second, "..."], if: needs, isSure: true } : { pattern: typed, if: needs };
  }
  if (isMissing) {
    const needs = { not: { program: first } };
    const isSwap = changes.some(
      (change) => change.kind === "replace" && !change.text.includes(first) && taken.length === 1,
    );
    if (isSwap && findTask([first, "test"])) return { pattern: typed, if: needs };
    return { pattern: [...(taken[0] === first ? taken : [first]), "..."], if: needs, isSure: true };
  }
  const task = findTask(command.argv);
  // An option may name another package, which has scripts of its own.
  const isHere = task?.space === "script" && task.options.every((word) => word === "run");
  if (failure.cause === "missing-script" && isHere && failure.subject)
    return { pattern: typed, if: { not: { script: failure.subject } } };
  const added = changes.flatMap(({ kind, text }) => (kind === "prefix" ? wordsOfText(text.replace(/\s*&&$/, "")) : []));
  // A sourced file or a launcher sets the variable without naming it.
  const variables = unsetIn(failure).filter(
    (name) => failure.cause === "missing-variable" || added.some((word) => splitFlag(word)[0] === name),
  );
  return { pattern: typed, if: variables.length > 0 ? { not: { variable: oneOrMore(variables) } } : undefined };
}

function changed(words: string[] | undefined, change: Change): string[] | undefined {
  if (!words) return undefined;
  const old = wordsOfText(takenBy(change));
  if (change.kind === "prefix") {
    const isLauncher = !isAssignment(change.text) && !change.text.endsWith("&&");
    return words.toSpliced(isLauncher ? words.findIndex((word) => !isAssignment(word)) : 0, 0, change.text);
  }
  const at = words.findIndex((_, index) => old.every((word, offset) => words[index + offset] === word));
  return at === -1 ? undefined : words.toSpliced(at, old.length, ...(change.kind === "drop" ? [] : [change.text]));
}

/** A path from the directory of the call means something else in another. */
const holdsPath = ({ text }: Change): boolean => /(?:^|[\s=:"'])(?:\.{0,2}[\w.-]*[\w.]\/|\.\w|\$PWD)/.test(text);

/** The commands that a failure can be expected of, and what they should be instead. */
export function preventionOf(fix: Fix, mayStop = isSlow(fix)): Prevention {
  const { tool, command, excerpt, dir, changes } = fix;
  const { cwd, root } = placeAt(dir);
  const [site] = (!tool && !isElsewhere(dir) && !command.includes("…") && sitesOf(command, cwd, root)) || [];
  const failure = site && excerpt ? readSample({ command, output: excerpt }) : undefined;
  if (!site || !failure) return { hintOnly: "a command's text does not foretell its error" };

  const hintOnly = meaningChangedBy(changes, site.command, failure);
  const { pattern, if: needs, isSure } = reachOf(site, hintOnly ? [{ kind: "flag", text: "" }] : changes, failure);
  const becomes = hintOnly ? undefined : changes.toReversed().reduce(changed, pattern)?.join(" ");
  if (!becomes && !mayStop) return { hintOnly: hintOnly ?? "its fix is no mechanical change to the command" };
  const before = {
    command: pattern.join(" "),
    dir: isSure && !changes.some(holdsPath) ? "**" : dir,
    test: isSure ? "no-fallback" : "unprepared",
  };
  return { before, if: needs, becomes, hintOnly };
}
