import { editCall, type FailedCall, pendingCall } from "../../match/call.ts";
import { failedCall, placeAt } from "../../match/examples.ts";
import type { Facts } from "../../match/facts.ts";
import { type Delivery, isFingerprint, type Lesson, listOf } from "../../match/form.ts";
import { type Match, matchOne } from "../../match/match.ts";
import { tokensOf } from "../../match/pattern.ts";
import { type Evidence, readSpill } from "../../store/evidence.ts";
import type { EvidenceIndex } from "../../store/evidence-index.ts";
import type { LessonStore } from "../store.ts";

/** One command of the project's history that a lesson would have touched, and how it went each time. */
export interface Touched {
  command: string;
  dir: string;
  /** What a rewrite would have run. */
  to?: string | undefined;
  passed: number;
  /** The times that it failed with the lesson's own error. */
  struck: number;
  /** The sessions in which it did. */
  sessions: string[];
  times: number;
}

/** A recorded call, and what a rewrite would have made of it. */
interface ActedOn {
  line: Evidence;
  to?: string | undefined;
}

export const callKey = ({ sid, call }: Evidence): string => `${sid} ${call}`;

export const LOOKED_AT = 3000;
/** The most calls that are taken to end at one moment. */
const SAME_MOMENT = 50;

/** A failure that is known only by its line of evidence. It keeps the name that it is filed under. */
export function callOfEvidence({ project }: LessonStore, line: Evidence): FailedCall | undefined {
  const { tool, cmd, input, dir = ".", excerpt, spill, exit, warning, output_summary: message, fingerprint } = line;
  const prints = (spill && readSpill(project.folder, String(spill))) || String(excerpt || message);
  const kind =
    /^(?:read|edit)$/i.exec(String(tool))?.[0].toLowerCase() ??
    (/^(?:grep|glob)$/i.test(String(tool)) ? "search" : String(tool));
  const example =
    cmd === undefined ? { tool: kind, path: String(input ?? "") } : { tool: String(tool), run: String(cmd) };
  const ending = warning === "timeout" ? { hangs: true } : { exit: Number(exit) || undefined };
  const call = failedCall({ ...example, ...ending, dir: String(dir), prints });
  return (
    call && { ...call, failure: { ...call.failure, fingerprint: String(fingerprint ?? call.failure.fingerprint) } }
  );
}

/** A recorded failure. Its call is read when it is first asked for. */
export interface Struck {
  line: Evidence;
  call(): FailedCall | undefined;
}

/** Reads each distinct failure once. A session keeps the output of an error's first strikes only, and the later ones go with those. */
function reader(store: LessonStore): (line: Evidence) => Struck {
  const known = new Map<string, FailedCall | undefined>();
  const read = (line: Evidence): FailedCall | undefined => {
    const sql = "WHERE sid = ? AND recorded = ? AND fields ->> 'excerpt' IS NOT NULL ORDER BY ts DESC LIMIT 1";
    const [{ excerpt = "", spill = "" } = line] = line.excerpt
      ? []
      : store.evidenceIndex.select(sql, line.sid, String(line.fingerprint));
    const key = [line.cmd, line.input, line.dir, excerpt, spill].join("\0");
    if (!known.has(key)) known.set(key, callOfEvidence(store, { ...line, excerpt, spill }));
    return known.get(key);
  };
  return (line) => {
    const calls: (FailedCall | undefined)[] = [];
    const call = (): FailedCall | undefined => {
      if (calls.length === 0) calls.push(read(line));
      return calls[0];
    };
    return { line, call };
  };
}

/** Held weakly, so that many lessons are tried on one reading and a host does not keep it. */
const READ = new WeakMap<EvidenceIndex, { state: string; failures: WeakRef<Struck[]> }>();

/** The project's recent failures, newest first. */
export function failuresIn(store: LessonStore): Struck[] {
  const { evidenceIndex } = store;
  const state = JSON.stringify(
    evidenceIndex.cache.get("SELECT max(n), count(*) FROM lines WHERE fingerprint IS NOT NULL"),
  );
  const known = READ.get(evidenceIndex);
  const clause = "WHERE fingerprint IS NOT NULL AND ev IN ('tool_result', 'command_failed') ORDER BY n DESC LIMIT ?";
  const failures =
    (known?.state === state && known.failures.deref()) || evidenceIndex.select(clause, LOOKED_AT).map(reader(store));
  READ.set(evidenceIndex, { state, failures: new WeakRef(failures) });
  return failures;
}

/** Puts a question to recorded failures, once for all that are the same call. One that cannot be read gets no answer. */
export function askOnce<T>(ask: (call: FailedCall) => T): (struck: Struck) => T | undefined {
  const known = new Map<FailedCall, T>();
  return (struck) => {
    const call = struck.call();
    if (call && !known.has(call)) known.set(call, ask(call));
    return call && known.get(call);
  };
}

/** Tells whether a lesson answers a recorded failure. One that names its errors needs no other failure to be read. */
export function isAnsweredBy(lesson: Lesson): (struck: Struck) => boolean {
  const errors = listOf(lesson.after).map(({ error }) => listOf(error));
  const isNamed = errors.every((names) => names.length > 0 && names.every(isFingerprint));
  const hintFor = askOnce((call) => matchOne(lesson, "hint", call));
  return (struck) => {
    const { fingerprint, family, rule } = struck.line;
    const mayBeIts = !isNamed || rule || errors.flat().some((name) => name === fingerprint || name === family);
    return Boolean(fingerprint && mayBeIts && hintFor(struck));
  };
}

function counted(calls: ActedOn[], struck: (line: Evidence) => boolean): Touched[] {
  const all = new Map<string, Touched>();
  for (const { line, to } of calls) {
    const [command, dir] = [String(line.cmd ?? line.input ?? line.tool), String(line.dir ?? ".")];
    const key = `${dir}\0${command}`;
    const one = all.get(key) ?? { command, dir, to, passed: 0, struck: 0, sessions: [], times: 0 };
    all.set(key, one);
    one.times++;
    if (line.status === "PASS") one.passed++;
    if (line.status !== "FAIL" || !struck(line)) continue;
    one.struck++;
    if (!one.sessions.includes(line.sid)) one.sessions.push(line.sid);
  }
  return [...all.values()];
}

/** A word that each command which a pattern fits must hold, by which the evidence is searched. */
const clueOf = (pattern: string): string =>
  tokensOf(pattern).reduce(
    (best, token) =>
      token.kind === "word" && token.value.length > best.length && token.text === token.value ? token.value : best,
    "",
  );

function editsOf(store: LessonStore, lesson: Lesson, when: "due" | "done", facts?: Facts): ActedOn[] {
  const clause = `WHERE ev = 'tool_result' AND fields ->> 'input' IS NOT NULL
    AND fields ->> 'output_summary' GLOB '[0-9]* file*' ORDER BY n DESC LIMIT ?`;
  return store.evidenceIndex
    .select(clause, LOOKED_AT)
    .filter(({ input }) => matchOne(lesson, "hint", editCall(String(input).split(", "), when), facts))
    .map((line) => ({ line }));
}

/** The recent calls, newest first, that a lesson would have acted on before they ran. Without `facts`, its `if` is taken to hold. */
export function actedOn(store: LessonStore, lesson: Lesson, how: Delivery, facts?: Facts): ActedOn[] {
  if (lesson.before?.finish) return [];
  if (lesson.before?.edit) return editsOf(store, lesson, "due", facts);
  const clues = lesson.before?.command ? listOf(lesson.before.command).map(clueOf) : [""];
  const clause = `WHERE ev = 'tool_result' AND fields ->> 'rewritten' IS NULL
    AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(fields ->> 'cmd', value)) ORDER BY n DESC LIMIT ?`;
  const known = new Map<string, Match | undefined>();
  return store.evidenceIndex.select(clause, JSON.stringify(clues), LOOKED_AT).flatMap((line) => {
    const [command, dir] = [String(line.cmd), String(line.dir ?? ".")];
    const key = `${dir}\0${command}`;
    if (!known.has(key)) known.set(key, matchOne(lesson, how, pendingCall(command, placeAt(dir)), facts));
    const found = known.get(key);
    return found ? { line, to: found.to } : [];
  });
}

/** The same, by command. */
export function touchedBefore(store: LessonStore, lesson: Lesson, how: Delivery, facts?: Facts): Touched[] {
  const [answers, read] = [isAnsweredBy(lesson), reader(store)];
  return counted(actedOn(store, lesson, how, facts), (line) => answers(read(line)));
}

/** The recorded edits and failures, newest first, that a lesson would have answered with its hint. */
export function touchedAfter(store: LessonStore, lesson: Lesson): Touched[] {
  const edits = listOf(lesson.after).some(({ edit }) => edit) ? editsOf(store, lesson, "done") : [];
  return counted([...edits, ...(lesson.after ? failuresIn(store).filter(isAnsweredBy(lesson)) : [])], () => true);
}

/** The calls of its session that followed a recorded one. */
export const callsAfter = ({ evidenceIndex }: LessonStore, { sid, ts, call }: Evidence, limit: number): Evidence[] => {
  const clause = "WHERE sid = ? AND ts >= ? AND +ev = 'tool_result' ORDER BY ts, n LIMIT ?";
  const lines = evidenceIndex.select(clause, sid, ts, limit + SAME_MOMENT);
  return lines.slice(lines.findIndex((line) => line.call === call) + 1).slice(0, limit);
};

export const sumOf = (touched: Touched[], key: "passed" | "struck" | "times"): number =>
  touched.reduce((sum, one) => sum + one[key], 0);
