import { draftOf } from "../../src/lessons/infer/drafting.ts";
import { adviceIn } from "../../src/match/compose/wording.ts";
import { readResult } from "../../src/read/reading.ts";
import { observe } from "../../src/session/observe.ts";
import { newSession } from "../../src/session/session.ts";

export const shell = (command, output = "", exit = 0, workdir = undefined) => ({
  tool: "bash",
  action: { kind: "shell", command, exit, workdir },
  output,
});
export const fails = (command, output, exit = 1, workdir = undefined) => shell(command, output, exit, workdir);
export const inDir = (workdir, command, output = "") => shell(command, output, 0, workdir);
export const absent = (command, program = command.split(" ")[0]) =>
  fails(command, `bash: line 1: ${program}: command not found`, 127);
export const edit = (file, patch = "-a\n+b") => ({ tool: "edit", action: { kind: "edit", files: [file], patch } });
export const read = (path) => ({ tool: "read", action: { kind: "read", path } });
export const unread = (path) => ({ ...read(path), status: "thrown", output: `File not found: ${path}` });
export const search = (pattern, missed = false) => ({ tool: "grep", action: { kind: "search", pattern, missed } });

/** The nth call of a session, as a finished result. A bare string is a command that passes in silence. */
export function resultOf(call, index, cwd = "/project") {
  const started = Date.UTC(2026, 0, 1) + index * 2000;
  const made = { call: `c${index + 1}`, status: "done", output: "", started, ended: started + 1000, cwd };
  return { ...made, ...(typeof call === "string" ? shell(call) : call) };
}

/** Runs calls through the triggers. `advice` is what each draft tells the agent to do, and `held` what would wait for a second session. */
export function play(calls, root = "/project") {
  const session = newSession("s", undefined, 0);
  const [findings, drafts] = [[], []];
  for (const [index, call] of calls.entries()) {
    const reading = readResult(resultOf(call, index, root), root, []);
    for (const finding of observe(session, reading)) {
      findings.push(finding);
      const draft = finding.trigger === "t1" && draftOf(finding, reading, "s", root);
      if (draft) drafts.push(draft);
    }
  }
  const adviceOf = (wanted) =>
    drafts
      .filter(({ verdict }) => verdict === wanted)
      .map(({ body }) => adviceIn(body.content, body.lesson).slice(2, -1));
  return { session, findings, drafts, advice: adviceOf("draft"), held: adviceOf("hold") };
}
