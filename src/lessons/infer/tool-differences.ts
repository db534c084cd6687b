import { posix } from "node:path";
import type { Retry } from "../../session/findings.ts";
import { headOf } from "../../shell/steps.ts";
import type { Difference } from "./repair.ts";

/** A file that is found further up says that the folder was made up, whichever file is looked for in it next. */
function pathDifference(wrong: string, right: string): Difference {
  const [was, is] = [posix.parse(wrong), posix.parse(right)];
  const isFolder = was.base === is.base && is.dir !== "" && was.dir.startsWith(`${is.dir}/`);
  const [instead, text] = isFolder ? [`${was.dir}/`, `${is.dir}/`] : [wrong, right];
  return { part: "operand", change: { kind: "replace", instead, text }, removed: [wrong], added: [right] };
}

/** What differs when the call that failed was no shell command. */
export function toolDifferences({ failed, later, worked }: Retry): Difference[] {
  if (!later)
    return failed.kind === "read" && failed.subject !== worked ? [pathDifference(failed.subject, worked)] : [];
  const text = headOf({ ...later.step, wrapper: [] });
  return [{ part: "tool", change: { kind: "shell", text }, removed: [], added: text.split(" ") }];
}
