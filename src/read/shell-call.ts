import { shorten } from "../prompt/words.ts";
import { redact } from "../redact/secrets.ts";
import { projectPath, resolvePath, withoutRoot } from "../shell/paths.ts";
import { unframed } from "../shell/powershell.ts";
import { type Action, isPowerShell, type ToolResult } from "./call.ts";
import { complaintsIn } from "./complaints.ts";
import { type Details, failedWith, MAX_SUBJECT, readable, thrown } from "./details.ts";
import {
  clip,
  type DeclaredGate,
  deprecationNotice,
  type Failure,
  type Gate,
  isInspection,
  readShell,
  type ShellReading,
  type ShellResult,
  type Step,
} from "./index.ts";
import { readHang, readStall, STALLED, TIMED_OUT } from "./verdict/hang.ts";

const MAX_STEP = { text: 600, words: 60, word: 200 } as const;

/** Bounds what a session keeps of a huge command. Both sides of a comparison are cut alike. */
function bounded(step: Step): Step {
  const words = (all: string[]): string[] => all.slice(0, MAX_STEP.words).map((word) => shorten(word, MAX_STEP.word));
  const quoted = step.quoted?.filter(([, typed]) => typed.length <= MAX_STEP.word).slice(0, MAX_STEP.words);
  const [text, fedBy] = [shorten(step.text, MAX_STEP.text), step.fedBy && shorten(step.fedBy, MAX_STEP.text)];
  return { ...step, text, fedBy, quoted, env: words(step.env), argv: words(step.argv) };
}

/**
 * Only a failure's output is kept, so only that is redacted. It is then read again, so that neither the excerpt nor
 * the fingerprint comes from a secret.
 */
function readRedacted(
  result: ShellResult,
  typed: string,
  declared: DeclaredGate[],
  believed?: number,
): ShellReading & { output: string } {
  const reading = readShell(result, declared, believed);
  const output = reading.failure ? redact(result.output, typed) : result.output;
  return { ...(output === result.output ? reading : readShell({ ...result, output }, declared, believed)), output };
}

/** What a successful command prints is never stored: it may be a secret of a shape that no pattern knows. */
function passSummary(exit: number, gates: Gate[]): string {
  const counts = gates.find((gate) => gate.counts)?.counts;
  return counts ? `${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped` : `exit ${exit}`;
}

function redactedNotice(steps: Step[], output: string, typed: string): string | undefined {
  if (steps.every(isInspection) || !deprecationNotice(output)) return undefined;
  // Taken from the redacted output, since a notice is cut to length and a cut could hide a secret's shape.
  return deprecationNotice(redact(output, typed)) ?? "deprecation notice";
}

export function readShellCall(
  result: ToolResult,
  action: Extract<Action, { kind: "shell" }>,
  root: string,
  declared: DeclaredGate[],
  believed?: number,
): Details {
  const typed = clip(action.command);
  const command = redact(typed);
  const cwd = action.workdir ? resolvePath(result.cwd, action.workdir) : result.cwd;
  const ran = result.status === "done";
  const exit = ran ? action.exit : null;
  const printed = ran ? readable(result.output) : "";
  const call = { command, output: isPowerShell(result) ? unframed(printed) : printed, exit, cwd, root };
  const { gates, verdict, failure, others, doubts, output, steps, filters } = readRedacted(
    call,
    typed,
    declared,
    believed,
  );
  const details = {
    subject: shorten(command, MAX_SUBJECT),
    dir: projectPath(".", cwd, root),
    exit: exit ?? undefined,
    steps: command.length > MAX_STEP.text ? steps.map(bounded) : steps,
    filters: filters.length > 0 ? filters.map(bounded) : undefined,
    complaints: failure || steps.every(isInspection) ? undefined : complaintsIn(withoutRoot(output, root)),
    options: action.options,
    others: others?.map((one) => failedWith(one, "", root).failure as Failure),
    doubts,
    gates,
    verdict,
  };

  if (result.status === "thrown") return { ...details, ...thrown(result, root) };
  if (result.status === "aborted") return { ...details, summary: "aborted" };
  if (failure) return { ...details, ...failedWith(failure, output, root) };
  if (exit === null || exit === TIMED_OUT) {
    const said = redact(output, typed);
    const stall = readStall(steps, said);
    const hang = readHang(steps, gates, said) ?? (believed === STALLED ? stall : undefined);
    if (hang) return { ...details, ...failedWith(hang, said, root), complaints: undefined, warning: "timeout" };
    if (stall) details.doubts = [{ command: STALLED, output: said, failure: () => stall }];
  }
  if (exit === null) return { ...details, summary: "timed out or was killed", warning: "timeout" };
  const notice = redactedNotice(steps, output, typed);
  if (notice) return { ...details, summary: withoutRoot(notice, root), warning: "deprecation" };
  return { ...details, summary: passSummary(exit, gates) };
}
