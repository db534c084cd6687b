import { judgeIntervention } from "../lessons/prevent/after.ts";
import { counted, findIntervention } from "../lessons/prevent/before.ts";
import { rewriteText, stopText } from "../prompt/hint.ts";
import { oneLine, shorten } from "../prompt/words.ts";
import { clip } from "../read/index.ts";
import { type Reading, shortName } from "../read/reading.ts";
import { redact } from "../redact/secrets.ts";
import { normalPath, resolvePath, withoutRoot } from "../shell/paths.ts";
import { isoTime } from "../store/clock.ts";
import { shortHash } from "../store/hash.ts";
import type { HostEvent, Reply } from "./events.ts";
import type { Acted } from "./fold.ts";
import type { ProjectStore } from "./project-store.ts";
import type { SessionLog } from "./session-log.ts";

const MAX_SHOWN = 200;

const shown = (command: string, root: string): string =>
  shorten(oneLine(withoutRoot(redact(clip(command)), root)), MAX_SHOWN);

/** Lets a lesson rewrite or stop a command that is about to run. */
export function beforeCall(store: ProjectStore, log: SessionLog, event: Extract<HostEvent, { type: "start" }>): Reply {
  const { action, at, session } = event;
  if (action.kind !== "shell" || event.asTyped) return {};
  const place = { cwd: resolvePath(event.cwd, action.workdir ?? "."), root: normalPath(session.root) };
  const match = findIntervention(store, action.command, place);
  // In a history, a lesson can come from a call that ended while this one ran.
  // A rewrite is written for a POSIX shell.
  if (match?.how === "rewrite" && /^powershell$/i.test(event.tool)) return {};
  if (!match || (store.memories.project.tally.sinceCheck(match.lesson.key).checkedAt ?? "") > isoTime(at)) return {};
  const line = shortHash(place.cwd, action.command.trim());
  if (match.how === "stop" && log.state.acted.some((one) => one.how === "stop" && one.line === line)) return {};

  const { how, command, memory, lesson } = counted(store, match, at);
  const [call, ran] = [shortName(event.call), command && shown(command, session.root)];
  log.append({ type: "acted", at, acted: { call, memory: memory.id, how, line, ran } });
  if (how === "check") return {};
  const ev = how === "stop" ? "call_stopped" : "call_rewritten";
  store.evidence.add(at, {
    ev,
    sid: session.id,
    call,
    memory: memory.id,
    cmd: shown(action.command, session.root),
    to: ran,
  });
  const hint = { memory, lesson, text: memory.content };
  return how === "stop" ? { hint, stop: stopText(memory.content) } : { hint, rewrite: command };
}

/** Judges the lesson that acted on a call. Of a rewrite, gives the line that tells the model. */
export function afterCall(
  store: ProjectStore,
  { memory: id, how, ran = "" }: Acted,
  result: Reading,
): Reply | undefined {
  const memory = store.memories.find(id);
  const lesson = memory?.lesson;
  if (lesson) judgeIntervention(store, { memory, lesson }, how, result);
  // A command that the host denied did not run at all.
  if (how !== "rewrite" || result.summary === "aborted") return undefined;
  const text = rewriteText(ran, memory?.content ?? "");
  return { text, hint: lesson && { memory, lesson, text }, isEcho: true };
}
