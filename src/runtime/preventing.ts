import { findLesson, matchesBefore, matchesPending } from "../lessons/deliver/deliver.ts";
import type { Hint } from "../lessons/deliver/hints.ts";
import { isCheckDue, judgeAction } from "../lessons/outcome/self-checks.ts";
import { editCall } from "../match/call.ts";
import { type Facts, firstOf, inPowerShell } from "../match/facts.ts";
import { AS_TYPED, refusalText, rewriteText, stopText } from "../prompt/hint.ts";
import { shorten } from "../prompt/words.ts";
import { type Action, isPowerShell } from "../read/call.ts";
import { clip } from "../read/index.ts";
import { type Reading, shortName } from "../read/reading.ts";
import { redact } from "../redact/secrets.ts";
import { normalPath, resolvePath, withoutRoot } from "../shell/paths.ts";
import { shortHash } from "../store/hash.ts";
import type { EventOf, Reply } from "./events.ts";
import type { Acted } from "./fold.ts";
import { factsOfSession, filesOf, pathsOf } from "./house-rules.ts";
import type { ProjectStore } from "./project-store.ts";
import type { SessionLog } from "./session-log.ts";

const MAX_SHOWN = 200;

const shown = (command: string, root: string): string =>
  shorten(withoutRoot(redact(clip(command)), root).trim(), MAX_SHOWN);

/** A call as lessons see it: what it is called in the evidence, what tells it from another, and the lessons that match it. */
function pendingOf(store: ProjectStore, event: EventOf<"start">, facts: Facts) {
  const { action, cwd, session, look } = event;
  const root = normalPath(session.root);
  if (action.kind === "shell") {
    const place = { cwd: resolvePath(cwd, action.workdir ?? "."), root, powershell: isPowerShell(event) };
    const matches = (mayAct: boolean) => matchesBefore(store, action.command, place, facts, !mayAct);
    return {
      subject: action.command,
      line: shortHash(place.cwd, action.command.replace(AS_TYPED, "").trim()),
      matches,
    };
  }
  if (action.kind !== "edit") return undefined;
  const files = pathsOf(filesOf(action), cwd, root, Boolean(look));
  const matches = (mayAct: boolean) => matchesPending(store, editCall(files, "due"), facts, mayAct);
  return { subject: files.join(", "), line: shortHash("edit", ...files), matches };
}

/** Lets a lesson rewrite, stop or refuse a call that is about to run, or keeps its hint for the result. */
export function beforeCall(store: ProjectStore, log: SessionLog, event: EventOf<"start">, facts: Facts): Reply {
  const { action, at, session, permits = () => true } = event;
  const pending = pendingOf(store, event, firstOf(factsOfSession(log.state), facts));
  if (!pending) return {};
  const [call, { line, subject, matches }] = [shortName(event.call), pending];
  const stopped = log.state.acted.findLast((one) => one.line === line && (one.how === "stop" || one.how === "again"));
  if (stopped?.how === "stop") {
    log.append({ type: "acted", at, acted: { call, memory: stopped.memory, how: "again", line } });
    store.evidence.add(at, { ev: "call_resent", sid: session.id, call, memory: stopped.memory });
  }

  let [match] = matches(!stopped);
  const mayBeBarred = match?.how === "rewrite" || (match?.how === "stop" && action.kind === "shell");
  // A rewrite is written for a POSIX shell.
  if (mayBeBarred && ((match?.to && inPowerShell(facts)) || !permits(match?.to))) [match] = matches(false);
  if (!match) return {};

  const { memory } = match.candidate;
  const how = mayBeBarred && match.how !== "hint" && isCheckDue(store, memory, match.how, at) ? "check" : match.how;
  const [cmd, to] = [shown(subject, session.root), how === "rewrite" ? match.to : undefined];
  const say = match.say === memory.content ? undefined : match.say;
  const rewrite = to && { cmd, ran: shown(to, session.root), to: shortHash(to.trim()) };
  log.append({ type: "acted", at, acted: { call, memory: memory.id, how, line, say, ...rewrite } });
  const [hint, isEdit] = [{ memory, text: match.say }, action.kind === "edit"];
  if (how !== "stop" && how !== "refuse") return to ? { hint, rewrite: to } : {};
  const refused = how === "refuse" || undefined;
  store.evidence.add(at, { ev: "call_stopped", sid: session.id, call, memory: memory.id, cmd, refused });
  if (refused) return { hint, stop: refusalText(match.say, isEdit), isRefusal: true };
  return { hint, stop: stopText(match.say, Boolean(memory.lesson.form.after), isEdit) };
}

/** What a lesson did to a call, unless it was a rewrite that did not run: another hook's may have. */
export function actedOn(all: Acted[], call: string, action: Action): Acted | undefined {
  const acted = all.findLast((one) => one.call === call);
  return acted?.to && (action.kind !== "shell" || shortHash(action.command.trim()) !== acted.to) ? undefined : acted;
}

/** Judges the lesson that acted on a call. Of a rewrite, gives the line that tells the model. */
export function afterCall(store: ProjectStore, sid: string, acted: Acted, result: Reading): Reply | undefined {
  const { memory: id, how, call, cmd, ran = "" } = acted;
  const memory = findLesson(store, id);
  const outcome =
    memory && (how === "rewrite" || how === "check") ? judgeAction(store, memory, how, result) : undefined;
  // A command that the host denied did not run at all.
  if (how !== "rewrite" || result.summary === "aborted") return undefined;
  const line = { ev: "call_rewritten", sid, call, memory: id, cmd, to: ran };
  store.evidence.add(result.started, { ...line, result: outcome === "worked" ? undefined : (outcome ?? "unknown") });
  const say = acted.say ?? memory?.content ?? "";
  return { text: rewriteText(ran, say), hint: memory && { memory, text: say }, isEcho: true };
}

/** The hint of a lesson that matched a command before it ran. One that was held back from acting speaks only if the call failed. */
export function keptHint(
  store: ProjectStore,
  acted: Acted | undefined,
  { failure, summary }: Reading,
): Hint | undefined {
  const memory = acted?.how === "hint" && summary !== "aborted" ? findLesson(store, acted.memory) : undefined;
  const isDue = memory?.state === "active" && (failure || !memory.granted || !store.settings.prevent);
  return isDue ? { memory, text: acted?.say ?? memory.content } : undefined;
}
