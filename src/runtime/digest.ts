import { classOfSample } from "../errors/classes.ts";
import { type LedgerEntry, readLedger } from "../errors/ledger.ts";
import { itemOf } from "../lessons/team/block.ts";
import { standingItems } from "../lessons/team/instructions.ts";
import type { Journal } from "../memory/journal.ts";
import { type LessonRecord, namesOf } from "../memory/lesson.ts";
import type { Memory } from "../memory/memory.ts";
import { shrunkToFit } from "../prompt/budget.ts";
import { convergenceLine, type DigestItem, digestText, moreLine, threadsLine } from "../prompt/digest.ts";
import { handoffText } from "../prompt/handoff.ts";
import { DETECTOR_VERSION } from "../read/index.ts";
import { TRACKED_SESSIONS } from "../session/convergence.ts";
import { type FrozenDigest, failingGates, type Session } from "../session/session.ts";
import type { EventOf } from "./events.ts";
import type { ProjectStore } from "./project-store.ts";
import type { SessionLog } from "./session-log.ts";
import { openThreads } from "./threads.ts";

interface Digest extends FrozenDigest {
  text: string;
  budget: number;
  /** The memories that were next in line and did not fit. */
  dropped: DigestItem[];
  /** All the active memories that it leaves out. */
  more: number;
}

/** Bounds the work of a hook: few memories are so short that more would fit in 1,000 characters of budget. */
const CANDIDATES_PER_1000 = 20;

function candidates(journals: Journal[], subagent: boolean, limit: number): DigestItem[] {
  const items: DigestItem[] = [];
  for (const tier of subagent ? (["lesson"] as const) : (["preference", "lesson", "other"] as const)) {
    for (const { index } of journals)
      if (items.length < limit) items.push(...index.mostUseful(tier, limit - items.length));
  }
  return items;
}

/** A ledger that cannot be read must not cost the digest. `hardwon errors` names the cause. */
function ledgerEntries(root: string): LedgerEntry[] {
  try {
    return readLedger(root).entries;
  } catch {
    return [];
  }
}

/** The lessons whose errors the ledger marks as fixed, and that have not struck since. */
function fixedLessons(store: ProjectStore, journals: Journal[]): Set<string> {
  const latest = new Map(
    ledgerEntries(store.project.root).map((entry) => {
      const { sample, errorClass } = entry;
      return [(sample && sample.detector !== DETECTOR_VERSION && classOfSample(sample)) || errorClass, entry];
    }),
  );
  const isFixed = (error: string): boolean => {
    const entry = latest.get(error);
    return entry?.status === "fixed" && (store.strikes(error).last ?? "") <= entry.ts;
  };
  const answering = latest.size > 0 ? journals.flatMap(({ index }) => index.filedUnder([...latest.keys()])) : [];
  const errorsOf = (lesson: LessonRecord): string[] =>
    namesOf(lesson).filter((name) => ![lesson, ...(lesson.merged ?? [])].some(({ formerly }) => formerly === name));
  return new Set(answering.filter(({ lesson }) => lesson && errorsOf(lesson).every(isFixed)).map(({ id }) => id));
}

/** The digest that a session would get if it started now. A subagent's holds lessons only. */
export function buildDigest(store: ProjectStore, { subagent = false, session = "", reads = "AGENTS.md" } = {}): Digest {
  const { memories, settings } = store;
  const budget = settings.budgets.digest;
  const journals = memories.journals();
  const [standing, fixed] = [standingItems(store.project.root, reads), fixedLessons(store, journals)];
  const limit = Math.ceil((budget * CANDIDATES_PER_1000) / 1000) + standing.size + fixed.size;
  const best = candidates(journals, subagent, limit);
  const items = best.filter(({ id, content }) => !fixed.has(id) && !standing.has(itemOf(content)));
  const active = journals.reduce((sum, journal) => sum + journal.index.total("active", { lessonsOnly: subagent }), 0);
  const status = subagent
    ? []
    : [threadsLine(openThreads(store).length), convergenceLine(memories.project.tally.taps(TRACKED_SESSIONS, session))];
  const more = (dropped: number): number => active - best.length + dropped;
  const footer = (dropped: number): string[] => (subagent ? [] : [moreLine(more(dropped)), ...status].filter(Boolean));
  const left = new Set(
    shrunkToFit(budget, store.fits, (room) => digestText(items, footer, room)).dropped.map(({ id }) => id),
  );
  const kept = items.filter(({ id }) => !left.has(id));
  const lines = footer(left.size);
  return {
    // Made from what is kept, as on every later request of a session.
    text: digestText(kept, () => lines, budget).text,
    budget,
    ids: kept.map(({ id }) => id),
    footer: lines,
    dropped: items.filter(({ id }) => left.has(id)),
    more: more(left.size),
  };
}

/** A memory stays in a session's digest when it is edited or goes stale, but not once a person has withdrawn it, or their approval. */
function stillAllowed(journals: Journal[], id: string): DigestItem | undefined {
  const find = (one: string): Memory | undefined => journals.map((journal) => journal.index.get(one)).find(Boolean);
  const memory = find(id);
  if (memory?.auto && memory.lesson) return undefined;
  let latest = memory;
  while (latest?.supersededBy) latest = find(latest.supersededBy);
  return latest?.state === "active" || latest?.state === "stale" ? memory : undefined;
}

/** A session's digest: the same bytes on every request, so that the provider's prompt cache holds. */
function sessionDigest(store: ProjectStore, { ids, footer }: FrozenDigest): string {
  const journals = ids.length > 0 ? store.memories.journals() : [];
  const items = ids.flatMap((id) => stillAllowed(journals, id) ?? []);
  return shrunkToFit(store.settings.budgets.digest, store.fits, (room) => digestText(items, () => footer, room)).text;
}

/** Of two processes that build a session's digest at once, both give the one that reached the log first. */
export function digestFor(store: ProjectStore, log: SessionLog, { at, reads }: EventOf<"digest">): string {
  const { id, parent, digest } = log.catchUp();
  if (digest) return sessionDigest(store, digest);
  // A session keeps its digest, so it gets none until every memory can be in it.
  if (!store.memories.isReady()) return "";
  const { ids, footer } = buildDigest(store, { subagent: Boolean(parent), session: id, reads });
  return sessionDigest(store, log.append({ type: "digest", at, digest: { ids, footer } }));
}

export function handoff({ settings, fits }: ProjectStore, session: Session): string {
  const failing = new Map(failingGates(session).map(({ subject: command, dir = "." }) => [command, { command, dir }]));
  const commands = [[...failing.values()].toReversed(), session.working.toReversed()] as const;
  return shrunkToFit(settings.budgets.handoff, fits, (room) => ({ text: handoffText(...commands, room) })).text;
}
