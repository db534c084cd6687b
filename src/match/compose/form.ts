import { isAssignment } from "../../shell/words.ts";
import { pendingCall } from "../call.ts";
import { failedCall, placeAt, withTrueExamples } from "../examples.ts";
import { type After, type Example, type Form, listOf } from "../form.ts";
import { matchOne } from "../match.ts";
import { patternOf } from "../pattern.ts";
import { problemsOf } from "../problems.ts";
import { type Prevention, preventionOf } from "./before.ts";
import type { Change, FailedSample, Fix } from "./fix.ts";

/** A call that failed, with as little of its output as still shows the same error. */
function exampleOf({ tool, command, dir, message, excerpt }: FailedSample): Example {
  const hangs = /\[.+ timed out\]$/.test(excerpt) || undefined;
  const call: Example = tool
    ? { tool, path: command || undefined }
    : { run: command, dir: dir === "." ? undefined : dir, hangs };
  if (hangs) return { ...call, prints: excerpt.replace(/\n?.*$/, "") || undefined };
  const nameWith = (prints: string): string | undefined => failedCall({ ...call, prints })?.failure.fingerprint;
  const line = excerpt.split("\n").find((one) => one.includes(message));
  return { ...call, prints: line && nameWith(line) === nameWith(excerpt) ? line : excerpt };
}

/** A call that already has the fix gains nothing from being told of it. */
function lacking([change, ...others]: Change[]): After {
  if (!change || others.length > 0) return {};
  const { kind, text } = change;
  if (kind === "directory") return { dir: `!${text}` };
  if (kind === "option") return change.name === "timeout" ? { timeoutBelow: Number(text) } : { test: "sandboxed" };
  const last =
    text
      .split("&&")
      .findLast((part) => part.trim())
      ?.trim() ?? "";
  const unless = isAssignment(last) || text.endsWith("&&") ? `${last} ...` : `... ${last} ...`;
  return /^(?:prefix|flag|replace)$/.test(kind) && patternOf(unless) ? { unless } : {};
}

/** The rewrite as an example. Without one, the rewrite does not even mend the command that it came from. */
function proven(fix: Fix, prevention: Prevention): { prevention: Prevention; examples: Example[] } {
  const { before, becomes } = prevention;
  if (!before) return { prevention, examples: [] };
  const lesson = { id: "", say: "", ...prevention };
  const own = { run: fix.command, dir: fix.dir === "." ? undefined : fix.dir };
  const call = pendingCall(fix.command, placeAt(fix.dir));
  const to = becomes && problemsOf(lesson).next().done ? matchOne(lesson, "rewrite", call)?.to : undefined;
  const examples = [{ ...own, becomes: to }, ...(fix.worked ? [{ ...own, run: fix.worked, acts: false }] : [])];
  if (!becomes || to) return { prevention, examples };
  return { prevention: { hintOnly: "its fix is no mechanical change to the command" }, examples: [] };
}

/** The lesson that a fix makes. `after` names its error. `mayStop` is for a command that is worth stopping, however quickly it fails. */
export function formOf(fix: Fix, after: After, keys: Pick<Form, "why" | "from">, mayStop?: boolean) {
  const { prevention, examples: tries } = proven(fix, preventionOf(fix, mayStop));
  const { hintOnly, ...acting } = prevention;
  // A fact is about one name, so the lesson is no longer about the same error with any other.
  const error = acting.if ? listOf(after.error)[0] : after.error;
  const form: Form = { ...keys, after: { ...after, error, ...(!fix.tool && lacking(fix.changes)) }, ...acting };
  return {
    form: withTrueExamples({ ...form, examples: [...(fix.excerpt ? [exampleOf(fix)] : []), ...tries] }),
    hintOnly,
  };
}

/** A lesson that puts some words in the place of a command's first ones, whether or not that command fails. */
export const replacementForm = (instead: string, text: string): Form => ({
  before: { command: `${instead} ...` },
  do: "rewrite",
  becomes: `${text} ...`,
});
