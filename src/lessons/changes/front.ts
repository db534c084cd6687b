import type { Change } from "../../memory/lesson.ts";
import { isSetup } from "../../read/index.ts";
import { isMove, typed, without } from "../../read/steps.ts";
import { isFlag, type Pair, type Run, replacing, wasNotFound } from "./pair.ts";

/** Variables and wrappers that change what is printed or how long it may take, not whether it works. */
const COSMETIC_VARIABLE =
  /^(?:NO_COLOR|FORCE_COLOR|CLICOLOR|TERM|DEBUG|VERBOSE|RUST_(?:BACKTRACE|LOG)|LOG_LEVEL|\w*PAGER)=/;
const COSMETIC_WRAPPER = /^(?:g?timeout|time|env|nice|command|exec|\d+[smh]?|-\w*|--yes)$/;
/** They all start the same binary from `node_modules`. */
const NODE_LAUNCHER = /^(?:npx|bunx|(?:npm|pnpm|yarn)(?: exec)?)$/;

const variablesOf = ({ step }: Run): string[] => step.env.filter((word) => !COSMETIC_VARIABLE.test(word));

export function wrapperOf({ step }: Run): string[] {
  const first = step.wrapper.findIndex((word) => !COSMETIC_WRAPPER.test(word));
  if (first === -1) return [];
  // In `env $(cat .env) make`, it is `env` that turns those words into variables.
  return step.wrapper.slice(
    step.wrapper[first - 1] === "env" && step.wrapper[first]?.startsWith("$(") ? first - 1 : first,
  );
}

/** The commands that prepared its shell. Of `set`, only exporting matters to the program. */
function setupOf({ before }: Run): string[] {
  return before
    .filter((step) => isSetup(step) && !isMove(step) && step.argv.length > 0)
    .filter(({ argv, text }) => argv[0] !== "set" || /^set -(?:a|o allexport)$/.test(text))
    .map(({ text }) => text);
}

function wrapperChanges({ failure, failed, passed }: Pair): Change[] {
  const [missing] = failed.step.wrapper;
  const isGone = wasNotFound(failure, missing) && passed.step.wrapper[0] !== missing;
  // A wrapper that is not installed matters, however cosmetic it was meant to be.
  const [was, is] = isGone ? [failed.step.wrapper, passed.step.wrapper] : [wrapperOf(failed), wrapperOf(passed)];
  const [gone, fresh] = [without(was, is), without(is, was)];
  if (gone.length === 0) {
    const isOption = was.length > 0 && isFlag(fresh[0] ?? "");
    return fresh.length === 0 ? [] : [{ kind: isOption ? "flag" : "prefix", text: typed(fresh) }];
  }
  if (fresh.length === 0) return [{ kind: "drop", text: typed(gone), wrapper: !isFlag(gone[0] ?? "") }];
  if (failure.fault === "code" && [was, is].every((words) => NODE_LAUNCHER.test(words.join(" ")))) return [];
  return gone.length === 1 && fresh.length === 1 ? replacing(gone, fresh) : replacing(was, is);
}

function variableChanges({ failure, failed, passed, editExplains }: Pair): Change[] {
  const added = without(variablesOf(passed), variablesOf(failed));
  const isAskedFor = (word: string): boolean =>
    /^\w{4,}=/.test(word) && failure.excerpt.includes(word.split("=")[0] ?? "");
  const telling = editExplains ? added.filter(isAskedFor) : added;
  if (telling.length > 0) return [{ kind: "prefix", text: typed(telling) }];
  const dropped = without(variablesOf(failed), variablesOf(passed));
  return dropped.length > 0 && !editExplains ? [{ kind: "drop", text: typed(dropped) }] : [];
}

/** Several things to put in front are one prefix, in the order that they are typed. */
function joinPrefixes(changes: Change[]): Change[] {
  const prefix = changes.flatMap(({ kind, text }) => (kind === "prefix" ? text : [])).join(" ");
  const rest = changes.filter(({ kind }) => kind !== "prefix");
  return prefix ? [{ kind: "prefix", text: prefix }, ...rest] : rest;
}

/** Adds to the changes of the arguments those in front of them: the shell's set-up, variables and wrappers. */
export function withFrontChanges(pair: Pair, ofArguments: Change[]): Change[] {
  const { failed, passed, editExplains } = pair;
  const setup = editExplains ? [] : without(setupOf(passed), setupOf(failed));
  // Another program's wrappers came with it, and are part of that change.
  const comparesWrappers = !editExplains && failed.step.argv[0] === passed.step.argv[0];
  return joinPrefixes([
    ...setup.map((text): Change => ({ kind: "prefix", text: `${text} &&` })),
    ...variableChanges(pair),
    ...(comparesWrappers ? wrapperChanges(pair) : []),
    ...ofArguments,
  ]);
}
