import { isCheckDue, judgeAction } from "../lessons/checks.ts";
import { matchesBefore } from "../lessons/deliver.ts";
import { type Hint, hintOf } from "../lessons/hints.ts";
import type { Facts } from "../match/facts.ts";
import { hasLesson } from "../memory/memory.ts";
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

/** Lets a lesson rewrite or stop a command that is about to run, or keeps its hint for the result. */
export function beforeCall(
  store: ProjectStore,
  log: SessionLog,
  event: Extract<HostEvent, { type: "start" }>,
  facts: Facts,
): Reply {
  const { action, at, session } = event;
  if (action.kind !== "shell") return {};
  const place = { cwd: resolvePath(event.cwd, action.workdir ?? "."), root: normalPath(session.root) };
  const [match] = matchesBefore(store, action.command, place, facts, event.asTyped);
  // A rewrite is written for a POSIX shell.
  if (!match || (match.how === "rewrite" && /^powershell$/i.test(event.tool))) return {};
  const { memory } = match.candidate;
  // In a history, a lesson can come from a call that ended while this one ran.
  if ((store.memories.project.tally.sinceCheck(memory.lesson.key).checkedAt ?? "") > isoTime(at)) return {};
  const line = shortHash(place.cwd, action.command.trim());
  if (match.how === "stop" && log.state.acted.some((one) => one.how === "stop" && one.line === line)) return {};

  const how = match.how !== "hint" && isCheckDue(store, memory, match.how, at) ? "check" : match.how;
  const [call, ran] = [shortName(event.call), how === "rewrite" ? shown(match.to ?? "", session.root) : undefined];
  log.append({ type: "acted", at, acted: { call, memory: memory.id, how, line, ran } });
  if (how === "check" || how === "hint") return {};
  const [ev, cmd] = [how === "stop" ? "call_stopped" : "call_rewritten", shown(action.command, session.root)];
  store.evidence.add(at, { ev, sid: session.id, call, memory: memory.id, cmd, to: ran });
  const hint = { memory, text: memory.content };
  return how === "stop"
    ? { hint, stop: stopText(memory.content, Boolean(memory.lesson.form.after)) }
    : { hint, rewrite: match.to };
}

/** Judges the lesson that acted on a call. Of a rewrite, gives the line that tells the model. */
export function afterCall(
  store: ProjectStore,
  { memory: id, how, ran = "" }: Acted,
  result: Reading,
): Reply | undefined {
  const found = store.memories.find(id);
  const memory = found && hasLesson(found) ? found : undefined;
  if (memory) judgeAction(store, memory, how, result);
  // A command that the host denied did not run at all.
  if (how !== "rewrite" || result.summary === "aborted") return undefined;
  const text = rewriteText(ran, memory?.content ?? "");
  return { text, hint: memory && { memory, text }, isEcho: true };
}

/** The hint of a lesson that matched a command before it ran. One that was held back from acting speaks only if the call failed. */
export function keptHint(
  store: ProjectStore,
  acted: Acted | undefined,
  { failure, summary }: Reading,
): Hint | undefined {
  const memory = acted?.how === "hint" && summary !== "aborted" ? store.memories.find(acted.memory) : undefined;
  const isDue = memory?.state === "active" && (failure || !memory.granted || !store.settings.prevent);
  return isDue && hasLesson(memory) ? hintOf(store, memory) : undefined;
}
