import { posix } from "node:path";
import type { Change } from "../../match/compose/fix.ts";
import { shellWord } from "../../prompt/words.ts";
import { nameOf } from "../../read/errors/about.ts";
import { type Failure, isFormatter, type Step } from "../../read/index.ts";
import type { Retry } from "../../session/findings.ts";
import type { Alteration, Run } from "../../session/session.ts";
import {
  headOf,
  isInterpreter,
  onlyTimes,
  programOf,
  sameWords,
  setupOf,
  splitAtTail,
  typed,
  without,
  wordsOf,
  wrappersOf,
} from "../../shell/steps.ts";
import type { Difference } from "./repair.ts";
import { swapped, type Words, wordDifferences } from "./word-differences.ts";

/** The most words that name a program, as in `uv run python`. */
const MAX_HEAD = 4;

function setupDifferences(failed: Run, later: Run): Difference[] {
  const had = setupOf(failed.before).map(({ text }) => text);
  return setupOf(later.before)
    .filter(({ text, argv }) => argv.length > 0 && !had.includes(text))
    .map(({ text, argv }) => {
      const moved = without(failed.step.env, later.step.env).filter((word) => text.includes(`${nameOf(word)}=`));
      const prefix = text.startsWith("$env:") ? `${text};` : `${text} &&`;
      const change: Change =
        moved.length > 0
          ? { kind: "replace", instead: typed(failed.step, moved), text: prefix }
          : { kind: "prefix", text: prefix };
      return { part: "setup", change, removed: moved, added: argv };
    });
}

function variableDifferences(words: Words, later: Run): Difference[] {
  const [was, is] = [words.failed.env, later.step.env];
  const namesake = (word: string): string[] => was.filter((old) => nameOf(old) === nameOf(word));
  const isStillSet = (word: string): boolean =>
    [...is, ...setupOf(later.before).map(({ text }) => text)].some((text) => text.includes(`${nameOf(word)}=`));
  return [
    ...without(is, was).map((word) => swapped(words, "variable", namesake(word), [word])),
    ...was.filter((word) => !isStillSet(word)).map((word) => swapped(words, "variable", [word], [])),
  ];
}

/** `env` is one with the words that it turns into variables, and nothing by itself. */
const layersOf = (step: Step): string[][] =>
  wrappersOf(step).flatMap((layer, at, all) => {
    if (sameWords(layer, ["env"])) return [];
    return [layer[0]?.startsWith("$(") && all[at - 1]?.[0] === "env" ? ["env", ...layer] : layer];
  });

function wrapperDifferences(words: Words): Difference[] {
  const [was, is] = [layersOf(words.failed), layersOf(words.later)];
  const twinIn = (layers: string[][], layer: string[]): string[] | undefined =>
    layers.find(([first]) => first === layer[0]);
  const changed = was.flatMap((layer) => wordDifferences({ ...words, was: layer, is: twinIn(is, layer) ?? layer }));
  const [gone, fresh] = [was.filter((layer) => !twinIn(is, layer)), is.filter((layer) => !twinIn(was, layer))];
  const [old, successor] = [gone.at(-1), fresh.at(-1)];
  if (old && successor && onlyTimes(old) === onlyTimes(successor)) {
    const heads = splitAtTail(gone.pop() ?? [], fresh.pop() ?? []);
    // One launcher in place of another says nothing without what it launches.
    const program = heads.tail.length > 0 ? [] : words.was.slice(0, 1);
    changed.push({
      ...swapped(words, "wrapper", [...heads.was, ...program], [...heads.is, ...program]),
      removed: heads.was,
      added: heads.is,
    });
  }
  return [
    ...gone.map((layer) => swapped(words, "wrapper", layer, [])),
    ...fresh.map((layer) => swapped(words, "wrapper", [], layer)),
    ...changed,
  ];
}

/** Another program's wrappers came with it, and are part of that change. */
function programDifference(words: Words, failure: Failure | undefined): Difference {
  const startOf = (step: Step): string[] => [
    ...layersOf(step)
      .filter((layer) => !onlyTimes(layer))
      .flat(),
    ...step.argv,
  ];
  const [before, after] = [startOf(words.failed), startOf(words.later)];
  const { was, is, tail } = splitAtTail(before, after);
  if (tail.length > 0 && Math.max(was.length, is.length) <= MAX_HEAD)
    return swapped(words, is.length > 0 ? "program" : "wrapper", was, is);
  if (failure?.cause !== "not-found") return swapped(words, "program", before, after);
  const name = after.slice(0, after.indexOf(words.later.argv[0] ?? "") + 1);
  return swapped(words, "program", before.slice(0, 1), name, !name.join(" ").includes(before[0] ?? ""));
}

function quotingDifferences({ failed, later }: Words): Difference[] {
  return [...new Set(wordsOf(failed))].flatMap((word): Difference[] => {
    const [instead, text] = [typed(failed, [word]), typed(later, [word])];
    const isRequoted = instead !== text && text !== word;
    return isRequoted
      ? [{ part: "quoting", change: { kind: "quote", instead, text }, removed: [word], added: [] }]
      : [];
  });
}

function optionDifferences({ options: was = {} }: Run, { options: is = {} }: Run): Difference[] {
  const changes: Change[] = [];
  if (is.unsandboxed && !was.unsandboxed) changes.push({ kind: "option", name: "unsandboxed", text: "" });
  if (is.timeoutMs && is.timeoutMs > (was.timeoutMs ?? 0))
    changes.push({ kind: "option", name: "timeout", text: String(Math.ceil(is.timeoutMs / 1000)) });
  return changes.map((change) => ({ part: "option", change, removed: [], added: [] }));
}

export function commandDifferences(failure: Failure | undefined, failed: Run, later: Run): Difference[] {
  const [from, to] = [failed.step, later.step];
  // From another directory, another word names the same file.
  const respelled = (word: string): string =>
    to.argv.find((other) => posix.join(from.dir, word) === posix.join(to.dir, other)) ?? word;
  const was = from.dir === to.dir ? from.argv : from.argv.map(respelled);
  const targets = to.argv.filter(
    (word) => later.gate?.targets.includes(posix.normalize(word)) || word.endsWith("/..."),
  );
  // This time's branch would be wrong the next time.
  const branch = /current branch (\S+) has no/.exec(failure?.message ?? "")?.[1];
  const words: Words = {
    failed: from,
    later: to,
    was,
    is: to.argv.map((word) => (word === branch ? "HEAD" : word)),
    targets,
  };
  const moved: Difference = { part: "directory", change: { kind: "directory", text: to.dir }, removed: [], added: [] };
  return [
    ...(from.dir === to.dir ? [] : [moved]),
    ...setupDifferences(failed, later),
    ...variableDifferences(words, later),
    ...(was[0] === to.argv[0]
      ? [...wrapperDifferences(words), ...wordDifferences(words)]
      : [programDifference(words, failure)]),
    ...quotingDifferences(words),
    ...optionDifferences(failed, later),
  ];
}

/** A command without what only this time had: a formatter's files, or the random end of a scratch folder's name. */
function reusableText(step: Step): string {
  const { wrapper, argv, text, fedBy } = step;
  if (programOf(step) === "rm") return text.replace(/(?<=\b(?:te?mp|cache)\/\S*-)[A-Za-z0-9]{6,}\/?(?=\s|$)/g, "*");
  if (!isFormatter(step)) return fedBy ? `${fedBy} | ${text}` : text;
  // The script that `node` or `bash` runs is the formatter itself.
  const from = isInterpreter(step) ? 2 : 1;
  const kept = argv.filter(
    (word, at) => at < from || word.startsWith("-") || !/\w\/|\w\.\w+$/.test(word) || argv[at - 1] === "--filter",
  );
  return typed(step, [...wrapper, ...kept]) + (kept.length < argv.length ? " <files>" : "");
}

function stepDifference({ call, cd }: Alteration, step: Step, { failure, shell }: Retry["failed"]): Difference {
  const isElsewhere = step.dir !== shell?.step.dir;
  const move = isElsewhere && step.dir !== "." ? `cd ${cd ?? shellWord(step.dir)} && ` : "";
  const change: Change = { kind: "first", text: move + reusableText(step) };
  if (isFormatter(step)) change.formats = Boolean(failure?.family);
  if (isElsewhere && step.dir === ".") change.atRoot = true;
  return { part: "step", change, removed: [], added: step.argv, step, call };
}

function betweenDifferences({ between, failed, later }: Retry): Difference[] {
  const all = between.flatMap((one, at): Difference[] => {
    const { step, edit, call } = one;
    if (edit)
      return edit.files.map((text) => ({ part: "edit", change: { kind: "edit", text }, removed: [], added: [], call }));
    if (!step || sameWords(step.argv, failed.shell?.step.argv ?? []) || setupOf(later?.before ?? []).includes(step))
      return [];
    return between[at + 1]?.step?.fedBy?.includes(step.text) ? [] : [stepDifference(one, step, failed)];
  });
  return [...new Map(all.map((one) => [one.change.text, one])).values()];
}

/** A file that is found further up says that the folder was made up, whichever file is looked for in it next. */
function pathDifference(wrong: string, right: string): Difference {
  const [was, is] = [posix.parse(wrong), posix.parse(right)];
  const isFolder = was.base === is.base && is.dir !== "" && was.dir.startsWith(`${is.dir}/`);
  const [instead, text] = isFolder ? [`${was.dir}/`, `${is.dir}/`] : [wrong, right];
  return { part: "operand", change: { kind: "replace", instead, text }, removed: [wrong], added: [right] };
}

/** What differs when the call that failed was no shell command. */
function toolDifferences({ failed, later, worked }: Retry): Difference[] {
  if (!later)
    return failed.kind === "read" && failed.subject !== worked ? [pathDifference(failed.subject, worked)] : [];
  const text = headOf({ ...later.step, wrapper: [] });
  return [{ part: "tool", change: { kind: "shell", text }, removed: [], added: text.split(" ") }];
}

/** All that differs between a failed call and the one that got past its error. It judges nothing. */
export function differencesOf(retry: Retry): Difference[] {
  const { failed, later } = retry;
  if (failed.shell && later)
    return [...commandDifferences(failed.failure, failed.shell, later), ...betweenDifferences(retry)];
  return toolDifferences(retry);
}
