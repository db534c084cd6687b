import { posix } from "node:path";
import { blamedStep } from "../read/blamed.ts";
import { markOfLine } from "../read/complaints.ts";
import { failedToStart, isAbout } from "../read/errors/about.ts";
import { covers, isFormatter, isInspection } from "../read/index.ts";
import { type Reading, readingsOf } from "../read/reading.ts";
import { baseName } from "../shell/paths.ts";
import { has } from "../shell/programs.ts";
import {
  isFlag,
  isMove,
  isRewording,
  programOf,
  sameWords,
  subcommandsOf,
  tokensOf,
  typed,
  without,
  wordsOf,
} from "../shell/steps.ts";
import type { Attempts } from "./findings.ts";
import { namesAlike, pathsAlike } from "./likeness.ts";
import { isOtherProgram } from "./other-program.ts";
import type { Run } from "./session.ts";

/** Whether a later step has left an error behind. It need not pass. */
export function gotPast({ failure, failed, later }: Attempts, result: Reading): boolean {
  const { step, gate } = later;
  const next = readingsOf(result).find((one) => one.failure && blamedStep(one) === step)?.failure ?? result.failure;
  if (isMove(step) || step.argv.length === 0) return false;
  if (step.verdict === "PASS") return true;
  if (!next) {
    const isVerdict = failure.fault === "code" && Boolean(gate);
    // With its exit code hidden and nothing printed, another program may have done nothing at all.
    const isShown =
      result.complaints !== undefined || wordsOf(step)[0] === wordsOf(failed.step)[0] || isInspection(step);
    return Boolean(step.heard) && isShown && !isVerdict && !result.complaints?.includes(markOfLine(failure.message));
  }
  if (step.verdict !== "FAIL" || next.fingerprint === failure.fingerprint) return false;
  // What could not start has started, or what never ended has ended.
  const isChanged = !sameWords([...failed.step.env, ...wordsOf(failed.step)], [...step.env, ...wordsOf(step)]);
  if (isChanged && failure.cause === "timeout") return !failedToStart(next);
  if (isChanged && failure.cause === "not-found" && isAbout(failure, wordsOf(failed.step)[0] ?? ""))
    return next.fault === "code";
  // It failed on its merits: it got as far as finding fault with the code.
  const isFinding = next.fault === "code" && Boolean(next.file ?? next.test);
  const wasStopped =
    failure.fault === "environment" || (!failure.family && !sameWords(wordsOf(failed.step), wordsOf(step)));
  return wasStopped && isFinding && !failure.file && !failure.test;
}

/** With these, a command only rehearses its job, or gives it up. */
const REHEARSES = /^--(?:dry-run|list|collect-only|abort|quit|check$|noCheck|if-present|help|version)/;

/** The words that say what a command is run on: neither flags nor what may be their values. */
const operandsOf = ({ step: { argv } }: Run): string[] =>
  argv.filter(
    (word, at) => at > 0 && !isFlag(word) && (at === argv.length - 1 || !/^-[^=]+$/.test(argv[at - 1] ?? "")),
  );

/** The packages that a command is aimed at by name. */
function namedPackages({ step, gate }: Run): string[] {
  const words = wordsOf(step);
  const aimed = words.filter(
    (_, at) => /^(?:--filter|(?:--)?workspace)$/.test(words[at - 1] ?? "") && has(words[0] ?? "", "packages"),
  );
  return [...aimed, ...(gate?.targets ?? []).flatMap((target) => /^workspace:(.*)/.exec(target)?.[1] ?? [])];
}

/** The packages that a run is about, by their last name, which a folder and a manifest share. */
function packagesOf(run: Run): string[] {
  const named = namedPackages(run);
  return (named.length > 0 ? named : [run.gate?.dir ?? run.step.dir]).filter((place) => place !== ".").map(baseName);
}

const contains = (outer: string, inner: string): boolean => outer === "." || inner.startsWith(`${outer}/`);

/** The same command in another package is other work, unless being in the wrong place can explain the failure. */
function isSamePlace({ failure, failed, later }: Attempts): boolean {
  const [was, is] = [packagesOf(failed), packagesOf(later)];
  const isAmong = (name: string): boolean => is.some((other) => other.endsWith(name) || name.endsWith(other));
  if (was.every(isAmong) && (was.length > 0 || is.length === 0)) return true;
  if (failure.cause !== "runtime-version" && is.length > 0 && namedPackages(failed).length > 0) return false;
  const [from, to] = [failed.gate?.dir ?? failed.step.dir, later.gate?.dir ?? later.step.dir];
  if (failure.cause === "wrong-directory" || failure.cause === "runtime-version") return true;
  const isNested = was.length === 0 || is.length === 0 || contains(from, to) || contains(to, from);
  // From one directory, a run of all packages holds the run of one.
  return (
    isNested && ((from === to && is.length === 0) || failure.fault === "environment" || !(failure.test ?? failure.file))
  );
}

/** The operands that the later command lacks, even as other paths to the same files. */
function operandsGone({ failed, later }: Attempts): string[] {
  const paths = later.step.argv.map((word) => posix.join(later.step.dir, word));
  return without(operandsOf(failed), later.step.argv).filter(
    (word) => !paths.includes(posix.join(failed.step.dir, word)),
  );
}

/** The later command has in the place of a refused word one that could be what was meant. */
function isCorrected({ failure, failed, later, isFresh }: Attempts, wrong: string): boolean {
  const added = without(later.step.argv, failed.step.argv);
  if (failure.cause === "missing-script" || failure.cause === "unknown-option")
    return isFresh && added.some((word) => namesAlike(wrong, word) || isRewording(wrong, word));
  if (added.length === 0) return operandsOf(later).length > 1 && isFresh;
  if (isFresh && added.some((word) => isRewording(wrong, word))) return true;
  return failure.cause === "missing-file"
    ? added.some((word) => pathsAlike(wrong, word))
    : isFresh && added.length === 1;
}

function isSameCommand(attempts: Attempts): boolean {
  const { failure, failed, later } = attempts;
  const gone = operandsGone(attempts);
  const blamed = gone.filter((word) =>
    [word, ...without(tokensOf(word), later.step.argv.flatMap(tokensOf))].some((part) => isAbout(failure, part)),
  );
  if (failed.gate && later.gate && failed.gate.runner === later.gate.runner) {
    if (
      covers({ ...later.gate, dir: failed.gate.dir }, failed.gate) &&
      (gone.length === 0 || failed.gate.dir === later.gate.dir)
    )
      return true;
    // What it was run on matters only if it got as far as running it.
    return (
      failure.fault === "environment" &&
      (failure.cause !== "missing-file" || blamed.every((word) => isCorrected(attempts, word)))
    );
  }
  if (failed.gate && failure.fault === "code" && gone.length > 0) return false;
  // `git gc --auto` has no operand to lose, and is still not `git config`.
  const lost = without(subcommandsOf(failed.step), later.step.argv).filter((verb) => !isAbout(failure, verb));
  if (lost.length > 0 && failure.cause === "unknown-option") return false;
  if (gone.length === 0) return true;
  if (blamed.length === gone.length) return blamed.every((word) => isCorrected(attempts, word));
  if (!failedToStart(failure)) return false;
  // With another pattern or query, a look is a new question.
  const asksAnew = gone.some(
    (word) => typed(failed.step, [word]) !== word && !later.step.argv.some((other) => isRewording(word, other)),
  );
  if (failure.cause === "unknown-option" && isInspection(failed.step) && asksAnew) return false;
  const wasMissing = failure.cause === "not-found" && isAbout(failure, failed.step.argv[0] ?? "");
  return (
    wasMissing ||
    failure.cause === "runtime-version" ||
    subcommandsOf(failed.step).every((verb) => !gone.includes(verb))
  );
}

/** A script does not exist, and the agent at once runs the same kind of gate another way. */
function isStandIn({ failure, failed: { gate: wanted }, later: { gate: got }, isFresh }: Attempts): boolean {
  if (!wanted || !got || !isFresh || failure.cause !== "missing-script" || got.kind !== wanted.kind) return false;
  const isOtherTask = /:.*:/.test(got.runner) && got.runner !== wanted.runner;
  return (
    !isOtherTask && covers({ ...got, runner: wanted.runner, dir: wanted.dir }, { ...wanted, targets: got.targets })
  );
}

/** Less work ends sooner, so only all of the same work shows what cures a timeout. */
function isWholeJob(attempts: Attempts): boolean {
  const { failed, later } = attempts;
  if (failed.step.dir !== later.step.dir || programOf(failed.step) !== programOf(later.step)) return false;
  return failed.gate && later.gate ? covers(later.gate, failed.gate) : operandsGone(attempts).length === 0;
}

/** Whether a later step does what a failed one set out to do. */
export function isSameJob(attempts: Attempts): boolean {
  const { failure, failed, later } = attempts;
  const changed = [...without(later.step.argv, failed.step.argv), ...without(failed.step.argv, later.step.argv)];
  const onlyParses = /sh$/.test(programOf(later.step)) && later.step.argv[1] === "-n";
  if (onlyParses || changed.some((word) => REHEARSES.test(word) && !isAbout(failure, word)) || !isSamePlace(attempts))
    return false;
  if (isInspection(later.step) && !isInspection(failed.step) && failure.cause !== "not-found") return false;
  if (isFormatter(later.step) && !isFormatter(failed.step)) return false;
  if (failure.cause === "timeout") return isWholeJob(attempts);
  if (isStandIn(attempts)) return true;
  if (programOf(failed.step) === programOf(later.step)) return isSameCommand(attempts);
  return isOtherProgram(attempts) || Boolean(failed.gate && later.gate && covers(later.gate, failed.gate));
}
