import type { FailedCall } from "../../match/call.ts";
import { placeAt } from "../../match/examples.ts";
import { codeIn } from "../../prompt/words.ts";
import { blamedStep } from "../../read/blamed.ts";
import { isAbout } from "../../read/errors/about.ts";
import { type Reading, readResult } from "../../read/reading.ts";
import { blamedRun, runsOf } from "../../session/open.ts";
import { isSameJob } from "../../session/same-job.ts";
import { programOf, wordsOf } from "../../shell/steps.ts";
import type { Evidence } from "../../store/evidence.ts";

/** A command line as a call that printed nothing and passed, for its steps. */
export function readLine(command: string, dir = "."): Reading {
  const { cwd, root } = placeAt(dir);
  const action = { kind: "shell", command, exit: 0 } as const;
  return readResult(
    { call: "", tool: "bash", action, status: "done", output: "", started: 0, ended: 0, cwd },
    root,
    [],
  );
}

const IS_MISSING = /^(?:not-found|missing-script|missing-module)$/;
/** What stands for any word in advice. */
const PLACEHOLDER = /<[^<>]*>|\.\.\.$|…|^[A-Z]+$/;

/** The words of a text, however it quotes them or spells a folder. */
const wordsIn = (text: string): string[] =>
  text.split(/[\s;&|()]+/).flatMap((word) => word.replace(/["'\\]/g, "").replace(/^\.\/|(?<=.)\/$/g, "") || []);

const textOf = ({ cmd, input, tool, dir }: Evidence): string =>
  `${dir ? `cd ${dir} ` : ""}${cmd ?? `${tool} ${input}`}`;

/** Whether a text has each word of a piece of advice: whole, as the end of a path, or as the name in `name=value`. */
function holds(text: string, span: string[]): boolean {
  const words = wordsIn(text);
  return span.every((word) => words.some((one) => `/${one}/`.includes(`/${word}/`) || one.startsWith(`${word}=`)));
}

/** What some advice names, as lists of words: what it has in backticks, or else the commands of `later` that it spells out. */
export function spansOf(say: string, later: Evidence[] = []): string[][] {
  const marked = codeIn(say);
  const spelled = (): string[] =>
    later
      .flatMap(({ cmd = "" }) => String(cmd).split(/ *(?:&&|;|\|) */))
      .filter((one) => /\S[ /]\S/.test(one) && say.includes(one));
  return (marked.length > 0 ? marked : spelled())
    .map((span) => wordsIn(span).filter((word) => !PLACEHOLDER.test(word)))
    .filter((span) => span.length > 0);
}

/** Whether a recorded call does the failed one's job again. */
function retries(failed: FailedCall, line: Evidence): boolean {
  const { failure, kind } = failed;
  if (kind !== "shell" || line.cmd === undefined) return (kind !== "shell") === (line.cmd === undefined);
  const run = blamedRun(failed);
  if (!run) return false;
  const { step } = run;
  // Where the error is about a word of the command, the same program without that word is the next try.
  const wrong = wordsOf(step).filter((word) => isAbout(failure, word));
  return runsOf(readLine(String(line.cmd), String(line.dir ?? "."))).some(
    (later) =>
      isSameJob({ failure, failed: run, later, isFresh: true }) ||
      (failure.fault === "environment" &&
        programOf(later.step) === programOf(step) &&
        wrong.some((word) => !wordsOf(later.step).includes(word))),
  );
}

/** The first of some later calls that does a failed one's job again. */
export function retryAmong(failed: FailedCall, later: Evidence[]): Evidence | undefined {
  const step = blamedStep(failed);
  // One that shares no word with it is not worth parsing.
  const mayRetry = ({ cmd }: Evidence): boolean => !step || step.argv.some((word) => String(cmd).includes(word));
  return later.find((line) => mayRetry(line) && retries(failed, line));
}

/** What could not start need not pass. It may get as far as finding fault with the code. */
export const leftErrorBehind = (struck: Evidence, retry: Evidence): boolean =>
  retry.fingerprint !== struck.fingerprint &&
  retry.warning !== "timeout" &&
  (retry.status !== "FAIL" || (struck.fault === "environment" && retry.fault === "code"));

/**
 * Whether some advice was followed after a failure, and got past its error. All that it names must be in the record, so
 * a true fix lends nothing to an invented one beside it.
 */
export function wasFollowed(say: string, struck: Evidence, failed: FailedCall, later: Evidence[]): boolean {
  const own = textOf(struck);
  const spans = spansOf(say, later);
  const isNew = (span: string[]): boolean => !holds(own, span);
  const isRun = (span: string[], line: Evidence): boolean => holds(textOf(line), span);
  const added = spans.filter((span) => isNew(span) && later.some((line) => isRun(span, line)));
  // What only the error has printed may be named, but it is no command that anyone ran.
  const isQuoted = (span: string[]): boolean => holds(failed.failure.message, span);
  if (spans.some((span) => isNew(span) && !added.includes(span) && !isQuoted(span))) return false;
  const start = Math.max(...added.map((span) => later.findIndex((line) => isRun(span, line))), 0);
  // What is not there cannot be tried again. Then the advice names what takes its place, and that must have worked.
  const standIn = added.length > 0 && IS_MISSING.test(failed.failure.cause) ? later[start] : undefined;
  const retry = retryAmong(failed, later.slice(start)) ?? standIn;
  if (!retry || !leftErrorBehind(struck, retry)) return false;
  const dropped = spans.some((span) => !isNew(span) && !isRun(span, retry));
  return added.length > 0 || dropped;
}
