import { follows } from "../lessons/outcome/following.ts";
import { ignoredHints, outcomes, type ShownHint, type Watch, watchHint } from "../lessons/outcome/outcomes.ts";
import type { Delivery } from "../match/form.ts";
import { upgradedCheckpoint, upgradedHint } from "../migrations/session-1.ts";
import type { Reading } from "../read/reading.ts";
import { noteFirstRecall, rollUp } from "../session/convergence.ts";
import { observe, ranSlowly } from "../session/observe.ts";
import { type FrozenDigest, failingGates, keep, newSession, type Session } from "../session/session.ts";
import { DAY_MS } from "../store/clock.ts";

interface Running {
  call: string;
  batch?: string | undefined;
  at: number;
}

/** What a lesson did to a call before it ran. */
export interface Acted {
  call: string;
  memory: string;
  /** A `check` let it run as typed, and `again` is a stopped line that was sent again. */
  how: Delivery | "check" | "again";
  /** A hash of the line as typed. */
  line: string;
  /** Of a rewrite: a hash of the new line, and the start of each. */
  to?: string | undefined;
  /** What the lesson said, if it put names into that. */
  say?: string | undefined;
  cmd?: string | undefined;
  ran?: string | undefined;
}

/** What a session's log folds to. */
export interface SessionState extends Session, Watch {
  /** Calls that have started and have no result yet. */
  running: Running[];
  acted: Acted[];
  /** The reminders that were given after an edit, and have not been followed. */
  reminded: { memory: string; advice: string }[];
  /** The number of calls when the end of a turn was last held back or, no longer open, let through after that. */
  held?: { seq: number; isOpen: boolean } | undefined;
  /** The model's replies, where the host gives them no ids. */
  batches: number;
  /** When the user was last told of each topic. */
  told: Record<string, number>;
  /** The runs of `learn` that have added to it. */
  learned?: string[];
}

const MAX_RUNNING = 256;
const MAX_ACTED = 32;

/** The state in a checkpoint, whichever version wrote it. What it lacks starts empty. */
export function resumed(stored: Pick<Session, "id" | "started"> & Partial<SessionState>): SessionState {
  return {
    ...newSession(stored.id, undefined, stored.started),
    running: [],
    acted: [],
    reminded: [],
    batches: 0,
    told: {},
    ...upgradedCheckpoint(stored),
    hints: (stored.hints ?? []).map(upgradedHint),
  };
}

function takeRunning({ running }: SessionState, call: string): Running | undefined {
  const index = running.findIndex((one) => one.call === call);
  return index === -1 ? undefined : running.splice(index, 1)[0];
}

/**
 * One step for each type of entry. A step changes the state and nothing else, since every process runs it. What it
 * returns is for the process that wrote the entry to act on.
 */
const STEPS = {
  start(state: SessionState, { call, batch, at }: Running) {
    takeRunning(state, call);
    keep(state.running, { call, at, batch: batch ?? (state.batches ? `#${state.batches}` : undefined) }, MAX_RUNNING);
  },

  result(state: SessionState, entry: { reading: Omit<Reading, "output" | "doubts">; ifStarted?: boolean | undefined }) {
    const start = takeRunning(state, entry.reading.call);
    if (entry.ifStarted && !start) return undefined;
    const reading = start
      ? { ...entry.reading, started: start.at, batch: entry.reading.batch ?? start.batch }
      : entry.reading;
    const slow = ranSlowly(state, reading);
    const findings = observe(state, reading);
    if (reading.kind === "shell" && !reading.failure)
      state.reminded = state.reminded.filter(({ advice }) => !follows(reading, { advice, typed: [] }, false));
    return { reading, slow, findings, settled: outcomes(state, reading, findings) };
  },

  acted: (state: SessionState, { acted }: { acted: Acted }) => keep(state.acted, acted, MAX_ACTED),

  reminded: (state: SessionState, { memory, advice }: SessionState["reminded"][number]) =>
    keep(state.reminded, { memory, advice }, MAX_ACTED),

  held(state: SessionState, { isOpen }: { isOpen: boolean }) {
    state.held = { seq: state.calls, isOpen };
  },

  /** What a look at the machine found for a call. Nothing later depends on it. */
  facts: (_: SessionState, __: { call: string; facts: Record<string, boolean | string[] | null> }) => undefined,

  hint: (state: SessionState, { shown }: { shown: ShownHint }) => watchHint(state, upgradedHint(shown)),

  batch: (state: SessionState, _: object) => void state.batches++,

  turn: (state: SessionState, _: object) => void state.turns++,

  idle(state: SessionState, _: object) {
    const before = { ...state, open: state.open.map((one) => ({ ...one })) };
    for (const gate of failingGates(state)) gate.threaded = true;
    return { before, ignored: ignoredHints(state), summary: rollUp(state) };
  },

  /** The session carries on; only its digest starts afresh, since the prompt's cache is lost anyway. */
  compaction(state: SessionState, _: object) {
    const before = { ...state };
    state.compactedAt = state.calls;
    state.digest = undefined;
    state.reminded = [];
    return before;
  },

  digest(state: SessionState, { digest }: { digest: FrozenDigest }) {
    state.digest ??= digest;
    return state.digest;
  },

  tap: (state: SessionState, { at }: { at: number }) => noteFirstRecall(state, at),

  parent(state: SessionState, { parent }: { parent: string }) {
    state.parent ??= parent;
  },

  told(state: SessionState, { topic, at }: { topic: string; at: number }) {
    if (wasTold(state, topic, at)) return false;
    state.told[topic] = at;
    return true;
  },
};

export const wasTold = ({ told }: SessionState, topic: string, at: number): boolean =>
  at - (told[topic] ?? Number.NEGATIVE_INFINITY) < DAY_MS;

type Steps = typeof STEPS;

/** A line of a session's log. Every text in it is redacted and bounded. */
export type SessionEntry = {
  [Type in keyof Steps]: { type: Type; at: number } & Parameters<Steps[Type]>[1];
}[keyof Steps];

export type Folded<One extends SessionEntry> = ReturnType<Steps[One["type"]]>;

/** Advances a session by one entry. */
export function fold<One extends SessionEntry>(state: SessionState, entry: One): Folded<One> {
  state.started = Math.min(state.started, entry.at);
  const step = STEPS[entry.type] as (state: SessionState, entry: SessionEntry) => Folded<One>;
  return step(state, entry);
}
