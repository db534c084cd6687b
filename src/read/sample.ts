import { readToolError } from "./errors/tool-error.ts";
import { readShell } from "./read-shell.ts";
import type { Failure } from "./types.ts";
import { hangIn } from "./verdict/hang.ts";

/** The text of a failure, as a lesson or the ledger keeps it. */
export interface Sample {
  /** Set when it was not a shell command that failed. */
  tool?: string | undefined;
  command: string;
  output: string;
}

/** Kept text holds no path of the checkout, so any root will do. */
const ROOT = "/project";

/** The exit code is not kept. From `grep` or `git diff`, 1 is an answer, and 2 an error. */
function shellFailure(command: string, output: string): Failure | undefined {
  const read = (exit: number): Failure | undefined => readShell({ command, output, exit, cwd: ROOT }).failure;
  return read(1) ?? read(2);
}

/** What today's detector makes of a kept failure: the one way to derive a fingerprint again. */
export const readSample = ({ tool, command, output }: Sample): Failure | undefined =>
  tool ? readToolError(tool, output, ROOT, command || undefined) : (hangIn(output) ?? shellFailure(command, output));
