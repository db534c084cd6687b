import { withoutHints } from "../prompt/hint.ts";
import { redact } from "../redact/secrets.ts";
import { withoutRoot } from "../shell/paths.ts";
import { type CallOptions, subjectOf, type ToolResult } from "./call.ts";
import { clean, clip, type Doubt, type Failure, type Gate, readToolError, type Step, type Verdict } from "./index.ts";

/** The part of a reading that depends on the kind of call. */
export interface Details {
  /** The command, path or pattern. */
  subject: string;
  verdict: Verdict;
  summary: string;
  failure?: Failure | undefined;
  others?: Failure[] | undefined;
  /** Neither this nor `output` is ever logged. */
  doubts?: Doubt[] | undefined;
  /** Of a failure only. */
  output?: string | undefined;
  warning?: "timeout" | "deprecation" | undefined;
  exit?: number | undefined;
  /** Where a shell call started. */
  dir?: string | undefined;
  steps: Step[];
  filters?: Step[] | undefined;
  /** Marks of the lines that would have been taken for its error, had it failed. See `complaintsIn`. */
  complaints?: string[] | undefined;
  options?: CallOptions | undefined;
  gates: Gate[];
  /** A search that found nothing. */
  missed?: boolean | undefined;
  edit?: { files: string[]; patch: string; weakens: boolean } | undefined;
}

type FailedDetails = Pick<Details, "verdict" | "summary" | "failure" | "output">;

export const MAX_SUBJECT = 2000;

export const readable = (output: string): string => withoutHints(clean(clip(output)));

/** A failure and its redacted output, as they read in any checkout. */
export function failedWith(found: Failure, output: string, root: string): FailedDetails {
  const failure = { ...found, message: withoutRoot(found.message, root), excerpt: withoutRoot(found.excerpt, root) };
  return { verdict: "FAIL", summary: failure.message, failure, output: withoutRoot(output, root) };
}

/** The tool's own error. */
export function thrown({ tool, action, output }: ToolResult, root: string, path?: string): FailedDetails {
  const text = redact(readable(output), clip(subjectOf(action)));
  // The kind rather than the host's name for the tool, so that one error is one error in every host.
  return failedWith(readToolError(action.kind === "other" ? tool : action.kind, text, root, path), text, root);
}
