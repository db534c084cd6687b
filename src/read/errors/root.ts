import { RUNNERS } from "../runners/index.ts";
import { type ErrorShape, JS_FRAME, maybe } from "../runners/runner.ts";
import type { Cause } from "../types.ts";
import { environmentFault } from "./environment.ts";
import { type Diagnostic, findDiagnostics, readShape } from "./shapes.ts";
import { COPES, isPassingLog } from "./telling.ts";

/** The one error that explains an output. */
export interface Root extends Diagnostic {
  message: string;
  cause: Cause;
  subject?: string | undefined;
  /** It tells that something failed, and not what. */
  vague?: boolean;
  /** A formatting failure in the same output, be it the root or not. */
  formatting?: Diagnostic | undefined;
}

/** A launcher's last words. They prove that something failed, and say nothing of what. */
const TRAILER =
  /^\W*(?:ELIFECYCLE|ERR_PNPM_RECURSIVE_\w+_FAIL)\b|^npm (?:error|ERR!) (?:Lifecycle script|code (?:\d|ELIFECYCLE)|command failed|Test failed)|^error:? (?:script )?".*" exited with code|^error Command failed with exit code|^(?:g?make(?:\[\d+\])?: \*\*\* .*Error \d+$|ninja: build stopped)|^error: [Rr]ecipe `.*` failed|^task: Failed to run task|ERROR +(?:task failed|run failed)|^ *NX +Running targets? .* failed|^rake aborted!/;

/** Lines that follow an error and sum it up. */
const AFTERMATH =
  /^npm (?:error|ERR!)(?:$| (?:code|errno|syscall|path|workspace|location|command|A complete log) )|^error: (?:could not compile|test failed|aborting due to|failed to push some refs)|^collect2: |^ERROR: command finished with error|^Exit status \d+$|^Node\.js v\d|^FAIL(?:\s+\S+\s+[\d.]+s)?$|^exit status \d+$/;

/** Warnings, and source code that a runner quotes around an error. */
const BYSTANDER =
  /^\W*(?:npm )?warn(?:ing)?\b|^.{0,60} WARN \[|^\s*(?:>\s*)?\d+\s*[|│]|^\s*(?:#\s+)?(?:throw|raise) |^\s*(?:✓|✔|\(pass\)|ok \d)/i;

const THROWN =
  /^\s*(?:Uncaught |Exception in thread "[^"]*" |Unhandled exception\. )?(?<message>(?:[\w$]+\.)*(?:\w*(?:Error|Exception)(?: \[\w+\])?: .+|\w+Error$))/;
const PYTHON_FRAME = /^ +File "(?<file>[^"]+)", line (?<line>\d+)/;
const FRAMES = [maybe(JS_FRAME, 20), maybe(PYTHON_FRAME, -3)];
const UNCAUGHT: ErrorShape = { line: THROWN, clues: FRAMES };
/** A message that ends in a colon goes on in the next line. */
const UNCAUGHT_LONG: ErrorShape = { line: THROWN, clues: [maybe(/^\s*(?<detail>\S.*)/, 1), ...FRAMES] };
const COMPLAINT =
  /^\s*(?:(?:[\w./-]+: )?(?:[Ff]atal(?: error)?|FATAL|(?:parse )?error|ERROR|panic)(?:\[\w+\])?: \S|\[(?:ERROR|error)\] \w|npm (?:error|ERR!) \S|\W*ERR_PNPM_\w+|CONFLICT \(|! \[(?:remote )?rejected\]|curl: \(\d+\)|patch: \*{4}|Segmentation fault|\S+\.rb:\d+:in .*\(\w+Error\)$)/;

export const isTrailer = (line: string): boolean => TRAILER.test(line) && !environmentFault(line);
export const isAftermath = (line: string): boolean => isTrailer(line) || AFTERMATH.test(line);

/**
 * Picks the root error. In order of trust: an error in a runner's own layout, a launcher's refusal,
 * any line that reads as an error, and a failed test of which only the name is visible.
 */
export function findRoot(lines: string[]): Root | undefined {
  const diagnostics = findDiagnostics(lines, RUNNERS);
  const formatting = diagnostics.find(({ formatter }) => formatter);
  const explained = diagnostics.find(({ message, formatter }) => message && !formatter);
  if (explained) return { ...classified(explained), formatting };
  const refusal = launcherFaults(lines)[0];
  if (formatting && !refusal) {
    return {
      ...formatting,
      message: `${formatting.file ?? "The code"} is not formatted (${formatting.formatter})`,
      cause: "format",
      formatting,
    };
  }
  return refusal ?? firstComplaint(lines) ?? namedTest(lines, diagnostics);
}

/** Every error that a runner has laid out as a failed test's. */
export const findRoots = (lines: string[]): Root[] =>
  findDiagnostics(lines, RUNNERS).flatMap((one) => (one.message && one.test ? classified(one) : []));

/** A failed test of which only the name is visible. */
export function namedTest(lines: string[], diagnostics = findDiagnostics(lines, RUNNERS)): Root | undefined {
  const named = diagnostics.find(({ test }) => test);
  return named && { ...named, message: `${named.test} failed`, cause: "code" };
}

/** The lines in which the shell or a launcher refuses to run something. */
export function launcherFaults(lines: string[]): Root[] {
  return lines.flatMap((line, index): Root[] => {
    const fault = environmentFault(line);
    return fault?.launcher && !BYSTANDER.test(line) ? [{ ...fault, message: line.trim(), at: [index] }] : [];
  });
}

/** A runner reports a missing module or variable like any other error; the message gives it away. */
function classified(diagnostic: Diagnostic): Root {
  const message = diagnostic.message ?? "";
  // An assertion only quotes text, whatever that text says.
  const fault = /^(?:Assert|assert|expect|Expected)/.test(message) ? undefined : environmentFault(message);
  return { ...diagnostic, message, cause: fault?.cause ?? "code", subject: fault?.subject };
}

function firstComplaint(lines: string[]): Root | undefined {
  for (const [index, line] of lines.entries()) {
    if (BYSTANDER.test(line) || isAftermath(line)) continue;
    const fault = environmentFault(line);
    const thrown = readShape(line.endsWith(":") ? UNCAUGHT_LONG : UNCAUGHT, lines, index);
    const complains = thrown !== undefined || COMPLAINT.test(line);
    if ((fault || complains) && isPassingLog(lines, index)) continue;
    if (fault && (complains || !COPES.test(line))) return { ...fault, message: line.trim(), at: [index] };
    if (complains) return { message: line.trim(), at: [index], ...thrown, cause: "code" };
  }
  return undefined;
}
