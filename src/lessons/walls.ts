import type { Lesson } from "../memory/lesson.ts";
import { DETECTOR_VERSION, readShell } from "../read/index.ts";
import type { Reading } from "../read/reading.ts";
import { readSample } from "../read/sample.ts";
import type { Retry } from "../session/findings.ts";
import { withoutRoot } from "../shell/paths.ts";
import type { Evidence } from "../store/evidence.ts";
import { shortHash } from "../store/hash.ts";
import type { BuiltIn, FailedCall } from "./built-in/built-in.ts";
import { BUILT_INS } from "./built-in/list.ts";
import type { Draft } from "./drafting.ts";

/** A failed call that a built-in lesson knows. */
export interface Wall {
  builtIn: BuiltIn;
  call: FailedCall;
  /** What its lesson is filed and its strikes are counted under, in place of the many fingerprints that it has. */
  error: string;
}

function wallFor(call: FailedCall): Wall | undefined {
  const builtIn = BUILT_INS.find(({ matches }) => matches(call));
  return builtIn && { builtIn, call, error: shortHash("built-in", builtIn.name).slice(0, 12) };
}

export function wallOf(result: Reading): Wall | undefined {
  const { failure, output, steps, filters = [] } = result;
  return (
    failure &&
    wallFor({
      ...result,
      failure,
      ms: result.ended - result.started,
      output: output ?? failure.excerpt,
      commands: [...steps, ...filters],
    })
  );
}

/** The wall whose built-in lesson already says all that was inferred from a retry. */
export function wallCovering({ changes }: Lesson, { failed }: Retry, { tool }: Reading): Wall | undefined {
  const { failure, shell } = failed;
  const commands = shell ? [...shell.before, shell.step] : [];
  const wall =
    failure && wallFor({ ...failed, failure, tool, commands, options: shell?.options, output: failure.excerpt });
  return wall && changes.every((change) => wall.builtIn.covers?.(change)) ? wall : undefined;
}

/** A built-in lesson with the changes that this call needs, in place of those of the call that drafted it. */
export const fitted = (lesson: Lesson, { builtIn, call }: Wall): Lesson => ({
  ...lesson,
  builtIn: builtIn.name,
  changes: builtIn.changes?.(call) ?? [],
});

export function draftOfWall(wall: Wall, session: string, root: string): Draft {
  const { builtIn, call, error } = wall;
  const { message, excerpt } = call.failure;
  const lesson: Lesson = {
    key: error,
    fingerprint: error,
    detector: DETECTOR_VERSION,
    builtIn: builtIn.name,
    belongsTo: "machine",
    when: {},
    changes: builtIn.changes?.(call) ?? [],
    message,
    tool: call.kind === "shell" ? undefined : call.kind,
    command: withoutRoot(call.subject, root),
    dir: call.dir ?? ".",
    excerpt,
    fault: "environment",
    ms: call.ms,
    session,
    calls: [call.call],
    why: ["This lesson comes with hardwon, and its error has struck here.", builtIn.why],
  };
  const scope = call.kind === "shell" ? "shell" : "tools";
  return { verdict: "draft", body: { type: "learning", scope, content: builtIn.advice, tags: [], lesson } };
}

/** The wall of a failure that is known only by its line of evidence. */
export function wallOfEvidence({ call, tool, cmd, input, dir, excerpt }: Evidence): Wall | undefined {
  const [subject, output] = [String(cmd ?? input ?? ""), String(excerpt)];
  const shell =
    cmd === undefined
      ? undefined
      : readShell({ command: subject, output, exit: 1, cwd: `/project/${dir ?? "."}`, root: "/project" });
  const failure = shell ? shell.failure : readSample({ tool: String(tool), command: subject, output });
  const commands = shell ? [...shell.steps, ...shell.filters] : [];
  const failed = { call: String(call), tool: String(tool), subject, dir: String(dir ?? "."), output, commands };
  return failure && wallFor({ ...failed, kind: shell ? "shell" : "search", failure });
}
