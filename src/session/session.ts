import type { Counts, Failure, GateIdentity, Step } from "../read/index.ts";
import type { Reading } from "../read/reading.ts";

/** When a call happened, as far as telling a retry from a sibling needs. */
export interface Moment {
  call: string;
  batch?: string | undefined;
  ended: number;
  /** Its number in the session. */
  seq: number;
}

/** One step of a shell call, with what decides how it ran. */
export interface Run {
  step: Step;
  /** The steps before it on its command line. */
  before: Step[];
  gate?: (GateIdentity & { counts?: Counts | undefined }) | undefined;
  options?: Reading["options"];
}

/** A failed call, or a search that missed, that a later call may yet fix. */
export interface OpenFailure extends Moment {
  kind: Reading["kind"];
  tool?: string | undefined;
  rewritten?: boolean | undefined;
  /** How long the call took. */
  ms?: number | undefined;
  /** The command line as the agent typed it, or the path, pattern or tool. */
  subject: string;
  /** Where a shell call started. */
  dir?: string | undefined;
  failure?: Failure | undefined;
  /** The step that failed. `justWritten` is set if it runs a script that the agent had only just written. */
  shell?: (Run & { justWritten?: boolean | undefined }) | undefined;
  /** Set while it is a failing gate's latest failure: the calls from its first on that ran it or changed something. */
  chain?: string[] | undefined;
  /** No retry is looked for. It is open only until its gate passes. */
  retried?: boolean | undefined;
  /** It has been recorded as a thread. */
  threaded?: boolean | undefined;
}

export interface FailingGate extends OpenFailure {
  shell: Run & { gate: NonNullable<Run["gate"]> };
  chain: string[];
}

/** Something that changed the project or the machine while a failure was open. */
export interface Alteration {
  call: string;
  seq: number;
  /** The command, unless an edit tool did it. */
  step?: Step | undefined;
  /** Its directory as a `cd` from the root spelled it. */
  cd?: string | undefined;
  /** Set if it changed source files. */
  edit?: Reading["edit"];
}

/** The digest that a session was given, kept so that it stays the same. */
export interface FrozenDigest {
  ids: string[];
  footer: string[];
}

/** All that is known about a session. Plain, bounded data: it is checkpointed as JSON. */
export interface Session {
  id: string;
  parent?: string | undefined;
  started: number;
  turns: number;
  calls: number;
  failures: number;
  /** Searches and reads. */
  rederives: number;
  /** Whether it has read, searched, edited or run anything. */
  grounded: boolean;
  /** The number of calls at the last compaction, and at the last roll-up. */
  compactedAt: number;
  rolledUp?: string | undefined;
  /** When a recall first returned an open thread. */
  tap?: { turn: number; at: number } | undefined;
  open: OpenFailure[];
  alterations: Alteration[];
  /** The files of the latest edit. */
  lastEdited?: string[] | undefined;
  /** Gates and repairs that passed, as typed, each with the call that first did so and its quickest time. */
  working: { command: string; dir: string; seq: number; ms: number }[];
  /** How often each error has struck. */
  strikes: [error: string, count: number][];
  /** The latest failed command, and how many times running it has failed so. */
  repeat?: { mark: string; times: number; call: string; batch?: string | undefined } | undefined;
  digest?: FrozenDigest | undefined;
}

export const LIMITS = { open: 32, chain: 40, alterations: 60, working: 16, strikes: 200 } as const;

export function newSession(id: string, parent: string | undefined, at: number): Session {
  const counts = { turns: 0, calls: 0, failures: 0, rederives: 0, compactedAt: 0 };
  const lists = { open: [], alterations: [], working: [], strikes: [] };
  return { id, parent, started: at, grounded: false, ...counts, ...lists };
}

const isFailingGate = (open: OpenFailure): open is FailingGate => Boolean(open.chain);
export const failingGates = ({ open }: Session): FailingGate[] => open.filter(isFailingGate);

export const momentOf = (session: Session, { call, batch, ended }: Reading): Moment => ({
  call,
  batch,
  ended,
  seq: session.calls,
});

/** The agent had seen the earlier result when it made this call. A sibling in one reply, or in flight, had not. */
export const comesAfter = (result: Reading, earlier: Moment): boolean =>
  result.started >= earlier.ended && (result.batch === undefined || result.batch !== earlier.batch);

/** Appends, and drops the oldest beyond the limit. */
export function keep<T>(list: T[], item: T, limit: number): void {
  list.push(item);
  if (list.length > limit) list.shift();
}

export const strikesOf = (session: Session, error: string): number =>
  session.strikes.find(([one]) => one === error)?.[1] ?? 0;
