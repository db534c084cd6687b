import { type FailedCall, pendingCall } from "../match/call.ts";
import { failedCall, placeAt } from "../match/examples.ts";
import { type Facts, stated } from "../match/facts.ts";
import { type Delivery, type Lesson, listOf } from "../match/form.ts";
import { matchOne } from "../match/match.ts";
import { tokensOf } from "../match/pattern.ts";
import { type Evidence, readSpill } from "../store/evidence.ts";
import type { EvidenceIndex } from "../store/evidence-index.ts";

export interface Recorded {
  evidenceIndex: EvidenceIndex;
  project: { folder: string };
}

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

const LOOKED_AT = 3000;

/** A failure that is known only by its line of evidence. It keeps the name that it is filed under. */
export function callOfEvidence({ project }: Recorded, line: Evidence): FailedCall | undefined {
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

/** Tells whether a lesson answers a recorded failure. A session keeps the output of an error's first strikes only, and the later ones go with those. */
function answerer(store: Recorded, lesson: Lesson): (line: Evidence) => boolean {
  const known = new Map<string, boolean>();
  const errors = listOf(lesson.after).map(({ error }) => listOf(error));
  const isNamed = errors.every((names) => names.length > 0 && names.every((name) => /^[\da-f]{12}$/.test(name)));
  const kept = (line: Evidence): Evidence => {
    const sql = "WHERE sid = ? AND recorded = ? AND fields ->> 'excerpt' IS NOT NULL ORDER BY ts DESC LIMIT 1";
    const [{ excerpt = "", spill = "" } = line] = line.excerpt
      ? []
      : store.evidenceIndex.select(sql, line.sid, String(line.fingerprint));
    return { ...line, excerpt, spill };
  };
  return (line) => {
    const { fingerprint, family, rule, cmd, input, dir } = line;
    if (!fingerprint || (isNamed && !rule && !errors.flat().some((name) => name === fingerprint || name === family)))
      return false;
    const whole = kept(line);
    const key = [cmd, input, dir, whole.excerpt, whole.spill].join("\0");
    const call = known.has(key) ? undefined : callOfEvidence(store, whole);
    if (call) known.set(key, matchOne(lesson, "hint", call, stated(lesson.if)) !== undefined);
    return known.get(key) ?? false;
  };
}

function counted(
  lines: Evidence[],
  judge: (line: Evidence) => Pick<Touched, "to"> | undefined,
  struck: (line: Evidence) => boolean,
): Touched[] {
  const all = new Map<string, Touched | undefined>();
  for (const line of lines) {
    const [command, dir] = [String(line.cmd ?? line.input ?? line.tool), String(line.dir ?? ".")];
    const key = `${dir}\0${command}`;
    if (!all.has(key)) {
      const found = judge(line);
      all.set(key, found && { command, dir, to: found.to, passed: 0, struck: 0, sessions: [], times: 0 });
    }
    const one = all.get(key);
    if (!one) continue;
    one.times++;
    if (line.status === "PASS") one.passed++;
    if (line.status !== "FAIL" || !struck(line)) continue;
    one.struck++;
    if (!one.sessions.includes(line.sid)) one.sessions.push(line.sid);
  }
  return [...all.values()].filter((one) => one !== undefined);
}

/** A word that each command which a pattern fits must hold, by which the evidence is searched. */
const clueOf = (pattern: string): string =>
  tokensOf(pattern).reduce(
    (best, token) =>
      token.kind === "word" && token.value.length > best.length && token.text === token.value ? token.value : best,
    "",
  );

/** The recent commands, newest first, that a lesson would have acted on before they ran. Without `facts`, its `if` is taken to hold. */
export function touchedBefore(
  store: Recorded,
  lesson: Lesson,
  how: Delivery,
  facts: Facts = stated(lesson.if),
): Touched[] {
  const clues = lesson.before?.command ? listOf(lesson.before.command).map(clueOf) : [""];
  const clause = `WHERE ev = 'tool_result' AND fields ->> 'rewritten' IS NULL
    AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(fields ->> 'cmd', value)) ORDER BY n DESC LIMIT ?`;
  const judge = ({ cmd, dir = "." }: Evidence) =>
    matchOne(lesson, how, pendingCall(String(cmd), placeAt(String(dir))), facts);
  return counted(store.evidenceIndex.select(clause, JSON.stringify(clues), LOOKED_AT), judge, answerer(store, lesson));
}

/** Newest first. */
export const recentFailures = ({ evidenceIndex }: Recorded): Evidence[] =>
  evidenceIndex.select(
    "WHERE fingerprint IS NOT NULL AND ev IN ('tool_result', 'command_failed') ORDER BY n DESC LIMIT ?",
    LOOKED_AT,
  );

/** The recorded failures, newest first, that a lesson would have answered with its hint. */
export function touchedAfter(store: Recorded, lesson: Lesson): Touched[] {
  if (!lesson.after) return [];
  return counted(
    recentFailures(store).filter(answerer(store, lesson)),
    () => ({}),
    () => true,
  );
}

export const sumOf = (touched: Touched[], key: "passed" | "struck" | "times"): number =>
  touched.reduce((sum, one) => sum + one[key], 0);
