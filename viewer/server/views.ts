import { z } from "zod";
import { trendsOf } from "../../src/errors/classes.ts";
import { findError, needsHardening, trackErrors } from "../../src/errors/tracker.ts";
import { lookFromHere } from "../../src/hosts/look/here.ts";
import { retireTwins } from "../../src/lessons/queue/reach.ts";
import { advise, describe, nearDuplicates, type Reviewed, reviewQueue } from "../../src/lessons/queue/review.ts";
import { DELIVERIES } from "../../src/match/form.ts";
import { packLessons } from "../../src/match/packs/index.ts";
import { type ApprovalPreview, previewApproval } from "../../src/memory/approval-preview.ts";
import { MEMORY_TYPES, type Memory, STATES } from "../../src/memory/memory.ts";
import { listMemories, recallAsTyped } from "../../src/memory/recall.ts";
import { previewRestore } from "../../src/memory/restore.ts";
import { latestOf, logLength, operationLog, subjectOf, survivorOf, versionsOf } from "../../src/memory/versions.ts";
import { buildDigest } from "../../src/runtime/digest.ts";
import { errorReport, lessonFor } from "../../src/runtime/error-report.ts";
import type { ProjectStore } from "../../src/runtime/project-store.ts";
import { reportOf } from "../../src/runtime/report/report.ts";
import { openThreads } from "../../src/runtime/threads.ts";
import { readSpill } from "../../src/store/evidence.ts";
import { listSessions, searchErrors, sessionSummary } from "./activity.ts";
import { effectOf, type MemoryWithYaml, rehearse, withYaml } from "./lessons.ts";
import { packsView, packView } from "./packs.ts";
import { errorToTeach, tryTeaching } from "./teaching.ts";
import { sessionTimeline } from "./timeline.ts";
import { convergence, failuresByDay } from "./trends.ts";

const PAGE_SIZE = 50;
const TIMELINE_PAGE_SIZE = 200;
/** A search is ranked, and nobody pages further than this into it. */
const MAX_MATCHES = 500;
/** The bars of a sparkline. */
const SPANS = 24;

const pageNumber = z.coerce.number().int().min(1).max(1_000_000);
const page = pageNumber.default(1);
const zone = z.coerce.number().int().min(-1440).max(1440).default(0);
const flag = z.stringbool().default(false);

/** A question about a project: the query that it takes, and its answer. */
function view<Query extends z.ZodRawShape, ViewData>(
  query: Query,
  answer: (store: ProjectStore, query: z.infer<z.ZodObject<Query>>) => ViewData,
) {
  return (store: ProjectStore, raw: unknown): ViewData => answer(store, z.object(query).parse(raw));
}

const slice = <T>(all: T[], number: number): T[] => all.slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE);

/** A memory as it is put to a person for a decision. */
export type Case = Reviewed & MemoryWithYaml & Omit<ApprovalPreview, "displaced"> & { displaced: MemoryWithYaml[] };

function caseOf(store: ProjectStore, memory: Memory): Case {
  const preview = previewApproval(store.memories, memory);
  return { ...withYaml(describe(store, memory)), ...preview, displaced: preview.displaced.map(withYaml) };
}

/** All that the page can ask. Each only arranges what the engine gives. */
export const VIEWS = {
  review: view({ page }, (store, { page }) => {
    retireTwins(store);
    const queue = reviewQueue(store);
    return { total: queue.length, size: PAGE_SIZE, items: slice(queue, page).map((memory) => caseOf(store, memory)) };
  }),

  memories: view(
    {
      page,
      q: z.string().default(""),
      state: z.enum([...STATES, "all"]).default("active"),
      type: z.enum(MEMORY_TYPES).optional(),
    },
    (store, { page, q, state, type }) => {
      const { memories } = store;
      const filter = { states: state === "all" ? undefined : [state], type };
      const matches = q.trim() ? recallAsTyped(memories, q, { ...filter, limit: MAX_MATCHES }) : undefined;
      const total =
        matches?.length ?? memories.journals().reduce((sum, journal) => sum + journal.index.count(filter), 0);
      const items = matches
        ? slice(matches, page)
        : listMemories(memories, { ...filter, limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE });
      return {
        total,
        size: PAGE_SIZE,
        items: items.map((memory) => describe(store, memory)),
        packed: q
          ? packLessons().flatMap(({ pack, lesson: { id } }) => (id === q.trim() ? { pack, id } : []))[0]
          : undefined,
        threads: openThreads(store),
      };
    },
  ),

  /** With `survivor`, a version that was undone gives the one before it. */
  memory: view({ id: z.string(), survivor: flag }, (store, { id, survivor }) => {
    const { memories } = store;
    const memory = caseOf(store, (survivor && survivorOf(memories, id)) || memories.get(id));
    return {
      memory,
      advice: advise(store, memory),
      near: nearDuplicates(store, memory)
        .filter((one) => !memory.displaced.some(({ id }) => id === one.id))
        .map((one) => ({ ...one, ...previewApproval(memories, one) })),
      versions: versionsOf(memories, memory.id).map(({ memory: one, operations }) => {
        const [earlier] = memories.journal(one.global).index.predecessors(one.id);
        return { memory: withYaml(one), before: earlier && withYaml(earlier), operations };
      }),
    };
  }),

  effect: view({ id: z.string(), as: z.enum(DELIVERIES), global: flag }, (store, { id, as, global }) => ({
    id,
    global,
    ...effectOf(store, store.memories.get(id), as, global),
  })),

  rehearsal: view(
    {
      yaml: z.string().default(""),
      id: z.string().optional(),
      approve: flag,
      as: z.enum(DELIVERIES).optional(),
      global: flag,
    },
    rehearse,
  ),

  latest: view({ id: z.string() }, (store, { id }) => {
    const latest = latestOf(store.memories, id);
    return { memory: latest && caseOf(store, latest) };
  }),

  packs: view({}, packsView),

  pack: view({ id: z.string() }, (store, { id }) => packView(store, id)),

  history: view({ page }, ({ memories }, { page }) => ({
    total: logLength(memories),
    size: PAGE_SIZE,
    items: operationLog(memories, PAGE_SIZE, (page - 1) * PAGE_SIZE).map((row) => {
      const { subject, stands } = subjectOf(memories, row);
      return { ...row, subject: { action: subject.action, stands } };
    }),
    snapshots: memories.journals().flatMap(({ operations }) => operations.snapshots()),
  })),

  restore: view({ name: z.string(), global: flag }, ({ memories }, { name, global }) =>
    previewRestore(memories, name, global),
  ),

  report: view({ zone }, (store, { zone }) => ({
    ...reportOf(store, lookFromHere(store.project.root)),
    days: failuresByDay(store.evidenceIndex, zone),
  })),

  sessions: view({ page, zone, q: z.string().default("") }, (store, { page, zone, q }) => ({
    ...listSessions(store, q, PAGE_SIZE, (page - 1) * PAGE_SIZE),
    isEmpty: !store.evidenceIndex.cache.get("SELECT 1 FROM lines WHERE sid != '' LIMIT 1"),
    failures: failuresByDay(store.evidenceIndex, zone),
    convergence: convergence(store.evidenceIndex),
    size: PAGE_SIZE,
  })),

  session: view(
    { id: z.string(), page: pageNumber.optional(), call: z.string().optional(), failures: flag },
    (store, query) => ({
      summary: sessionSummary(store, query.id),
      ...sessionTimeline(store.evidenceIndex, query, TIMELINE_PAGE_SIZE),
      size: TIMELINE_PAGE_SIZE,
    }),
  ),

  /** With `bare`, only those that have neither a lesson nor a draft. */
  errors: view({ page, all: flag, bare: flag, q: z.string().default("") }, (store, { page, all, bare, q }) => {
    const { errors, problems } = trackErrors(store, store.project.root);
    const shown = searchErrors(store, all ? errors : errors.filter(needsHardening), q).filter(
      (error) => !bare || !lessonFor(store, error),
    );
    const trendOf = trendsOf(store.evidenceIndex, SPANS);
    const items = slice(shown, page).map((error) => ({
      error,
      lesson: lessonFor(store, error),
      trend: trendOf(error.fingerprint),
    }));
    return { total: shown.length, size: PAGE_SIZE, items, problems };
  }),

  error: view({ id: z.string() }, (store, { id }) => {
    const error = findError(trackErrors(store, store.project.root), id);
    return { ...errorReport(store, error), trend: trendsOf(store.evidenceIndex, SPANS)(error.fingerprint) };
  }),

  teachable: view({ id: z.string() }, (store, { id }) => errorToTeach(store, id)),

  teaching: view(
    { error: z.string().optional(), replace: z.string().default(""), by: z.string().default("") },
    tryTeaching,
  ),

  output: view({ name: z.string() }, ({ project }, { name }) => ({ text: readSpill(project.folder, name) })),

  context: view({ subagent: flag }, (store, { subagent }) => buildDigest(store, { subagent })),
};

export type ViewName = keyof typeof VIEWS;
export type ViewData<Name extends ViewName> = ReturnType<(typeof VIEWS)[Name]>;
