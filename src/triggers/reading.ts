import { withoutHints } from "../context/hint.ts";
import { count, shorten } from "../context/words.ts";
import {
  clean,
  clip,
  type DeclaredGate,
  deprecationNotice,
  type Failure,
  type Gate,
  isInspection,
  readShell,
  readToolError,
  type Step,
  type Verdict,
} from "../detect/index.ts";
import { redact } from "../redact/secrets.ts";
import { projectPath, resolvePath, withoutRoot } from "./paths.ts";
import { type Action, subjectOf, type ToolResult } from "./result.ts";
import { weakensTests } from "./weakening.ts";

/** A tool result as an engineer would read it. Every text in it is redacted and bounded. */
export interface Reading extends Pick<ToolResult, "call" | "batch" | "tool" | "started" | "ended"> {
  kind: Action["kind"];
  /** The command, path or pattern. */
  subject: string;
  verdict: Verdict;
  summary: string;
  failure?: Failure | undefined;
  /** Of a failure only. */
  output?: string | undefined;
  warning?: "timeout" | "deprecation" | undefined;
  exit?: number | undefined;
  /** Where a shell call started. */
  dir?: string | undefined;
  steps: Step[];
  gates: Gate[];
  /** A search that found nothing. */
  missed?: boolean | undefined;
  edit?: { files: string[]; patch: string; weakens: boolean } | undefined;
}

type Details = Omit<Reading, "call" | "batch" | "tool" | "started" | "ended" | "kind">;

const MAX_SUBJECT = 2000;
const MAX_PATCH = 800;

const readable = (output: string): string => withoutHints(clean(clip(output)));

/** Bounds what a session keeps of a huge command. Both sides of a comparison are cut alike. */
function bounded(step: Step): Step {
  const words = (all: string[]): string[] => all.slice(0, 60).map((word) => shorten(word, 200));
  return { ...step, text: shorten(step.text, 600), env: words(step.env), argv: words(step.argv) };
}

function stored(failure: Failure, root: string): Failure {
  return { ...failure, message: withoutRoot(failure.message, root), excerpt: withoutRoot(failure.excerpt, root) };
}

function thrown(
  { tool, action, output }: ToolResult,
  root: string,
): Pick<Details, "verdict" | "summary" | "failure" | "output"> {
  const text = redact(readable(output), clip(subjectOf(action)));
  // The kind rather than the host's name for the tool, so that one error is one error in every host.
  const failure = stored(readToolError(action.kind === "other" ? tool : action.kind, text, root), root);
  return { verdict: "FAIL", summary: failure.message, failure, output: withoutRoot(text, root) };
}

function shellSummary(exit: number | null, gates: Gate[]): string {
  const counts = gates.find((gate) => gate.counts)?.counts;
  if (counts) return `${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`;
  // What a successful command prints is never stored: it may be a secret of a shape that no pattern knows.
  return exit === null ? "no exit code" : `exit ${exit}`;
}

function shell(
  result: ToolResult,
  action: Action & { kind: "shell" },
  root: string,
  declared: DeclaredGate[],
): Details {
  const typed = clip(action.command);
  const command = redact(typed);
  const cwd = action.workdir ? resolvePath(result.cwd, action.workdir) : result.cwd;
  const exit = result.status === "done" ? action.exit : null;
  let output = result.status === "done" ? readable(result.output) : "";
  let reading = readShell({ command, output, exit, cwd, root }, declared);
  if (reading.failure) {
    // Read again without its secrets, so that neither the excerpt nor the fingerprint comes from one.
    const redacted = redact(output, typed);
    if (redacted !== output) reading = readShell({ command, output: redacted, exit, cwd, root }, declared);
    output = redacted;
  }
  const { gates, verdict, failure } = reading;
  const steps = command.length > 600 ? reading.steps.map(bounded) : reading.steps;
  const dir = projectPath(".", cwd, root);
  const details = { subject: shorten(command, MAX_SUBJECT), dir, exit: exit ?? undefined, steps, gates, verdict };
  if (result.status === "thrown") return { ...details, ...thrown(result, root) };
  if (result.status === "aborted") return { ...details, summary: "aborted" };
  if (failure) {
    const kept = stored(failure, root);
    return { ...details, summary: kept.message, failure: kept, output: withoutRoot(output, root) };
  }
  if (exit === null) return { ...details, summary: "timed out or was killed", warning: "timeout" };
  const notice = steps.some((step) => !isInspection(step)) ? deprecationNotice(output) : undefined;
  if (!notice) return { ...details, summary: shellSummary(exit, gates) };
  // Taken from the redacted output, since a notice is cut to length and a cut could hide a secret's shape.
  const summary = withoutRoot(deprecationNotice(redact(output, typed)) ?? "deprecation notice", root);
  return { ...details, summary, warning: "deprecation" };
}

function tool(result: ToolResult, action: Exclude<Action, { kind: "shell" }>, root: string): Details {
  const place = (path: string): string => shorten(redact(projectPath(clip(path), result.cwd, root)), 300);
  const files = action.kind === "edit" ? action.files.slice(0, 20).map(place) : [];
  let subject = shorten(files.join(", "), MAX_SUBJECT);
  if (action.kind === "read") subject = place(action.path);
  if (action.kind === "search") subject = shorten(redact(clip(action.pattern)), 300);
  const details: Details = { subject, steps: [], gates: [], verdict: "PASS", summary: "ok" };
  if (result.status === "aborted") return { ...details, verdict: "UNKNOWN", summary: "aborted" };
  if (result.status === "thrown") return { ...details, ...thrown(result, root), edit: undefined };
  if (action.kind === "search" && action.missed)
    return { ...details, verdict: "UNKNOWN", summary: "no matches", missed: true };
  if (action.kind !== "edit") return details;
  const patch = clip(action.patch ?? "");
  const weakens = weakensTests(patch, files, action.deleted);
  // The lines of a file that exists to hold secrets are never kept, whatever their shape.
  const isSecretFile = files.some((file) =>
    /(?:^|\/)(?:\.env|\.npmrc|\.netrc|id_\w+$)|secret|credential|\.(?:pem|key)$/i.test(file),
  );
  const shown = isSecretFile ? "" : shorten(withoutRoot(redact(patch), root), MAX_PATCH);
  return { ...details, summary: count(files.length, "file"), edit: { files, patch: shown, weakens } };
}

export function readResult(result: ToolResult, root: string, declared: DeclaredGate[]): Reading {
  const { action, batch, started, ended } = result;
  const details = action.kind === "shell" ? shell(result, action, root, declared) : tool(result, action, root);
  const names = { call: shorten(result.call, 120), tool: shorten(result.tool, 120) };
  return { ...names, batch, started, ended, kind: action.kind, ...details };
}
