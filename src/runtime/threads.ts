import type { Memories } from "../memory/memories.ts";
import type { Thread } from "../memory/tally.ts";
import { code, oneLine, shorten } from "../prompt/words.ts";
import { covers, type GateIdentity, gateKey } from "../read/index.ts";
import { failingGates, type Session } from "../session/session.ts";
import { withoutRoot } from "../shell/paths.ts";
import { type Clock, DAY_MS, isoTime } from "../store/clock.ts";
import type { EvidenceLog } from "../store/evidence.ts";
import { parseJson } from "../store/files.ts";
import { shortHash } from "../store/hash.ts";
import { Refusal } from "../store/refusal.ts";

interface Store {
  memories: Memories;
  clock: Clock;
}

export const THREAD_DAYS = 14;

const oldest = (now: number): string => isoTime(now - THREAD_DAYS * DAY_MS);
export const threadKey = (subject: string): string => `t${shortHash(subject).slice(0, 9)}`;

/** Gates left failing and notes left open, newest first. */
export function openThreads({ memories, clock }: Store): Thread[] {
  const { tally, index } = memories.project;
  const since = oldest(clock.now());
  const imported = index
    .openSince(since)
    .filter(({ id }) => !tally.isSettled(id))
    .map(({ id, created, content, scope }) => ({ key: id, ts: created, text: content, scope, gate: null }));
  return [...tally.threads(since), ...imported].sort((a, b) => b.ts.localeCompare(a.ts));
}

/** By its key, or the start of it. */
function namedThread(open: Thread[], name: string): Thread {
  const [thread, other] = open.filter(({ key }) => name !== "" && key.startsWith(name));
  if (thread && !other) return thread;
  const problem = thread ? `More than one open thread starts with ${name}.` : `There is no open thread ${name}.`;
  throw new Refusal("not-found", `${problem} \`hardwon memory recall\` lists them.`);
}

/** A person closes threads: all that are named, or none. */
export function closeThreads(store: Store & { evidence: EvidenceLog }, names: string[]): Thread[] {
  const { memories, evidence, clock } = store;
  const open = openThreads(store);
  const threads = [...new Set(names.map((name) => namedThread(open, name)))];
  for (const { key, ts } of threads) {
    // The later mark wins, so one from a clock that ran ahead would otherwise stay open.
    memories.project.tally.add(Math.max(clock.now(), Date.parse(ts)), { ev: "settled", key });
    evidence.add(clock.now(), { ev: "thread_closed", sid: "", key });
  }
  memories.project.tally.flush();
  evidence.flush();
  return threads;
}

/** At the end of a turn, each gate that is still failing becomes a thread. */
export function threadFailingGates({ memories }: Store, session: Session, root: string): void {
  for (const open of failingGates(session).filter(({ threaded }) => !threaded)) {
    const { shell, subject: command, dir = ".", failure, ended } = open;
    const { counts, ...gate } = shell.gate;
    const where = dir === "." ? "" : ` in ${dir}/`;
    const text = `${code(shorten(oneLine(withoutRoot(command, root)), 200))}${where} was left failing: ${failure?.message ?? ""}`;
    // Dated by the failure, so that a pass that another session has seen since then still wins.
    const thread = { key: threadKey(gateKey(gate)), text, scope: gate.kind, gate: JSON.stringify(gate) };
    memories.project.tally.add(ended, { ev: "thread", ...thread });
    open.threaded = true;
  }
}

/** Closes the threads of the gates that have passed, whichever session left them. */
export function settlePassedGates({ memories }: Store, passed: GateIdentity[], at: number): void {
  const { tally } = memories.project;
  for (const { key, gate, ts } of tally.threads(oldest(at))) {
    const failing = gate && ts <= isoTime(at) ? (parseJson(gate) as GateIdentity | undefined) : undefined;
    if (failing && passed.some((one) => covers(one, failing))) tally.add(at, { ev: "settled", key });
  }
}
