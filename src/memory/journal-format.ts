import { z } from "zod";
import { upgradedLine } from "../migrations/journal-1.ts";
import type { FoldPosition } from "../store/catch-up.ts";
import { jsonField } from "../store/json-schemas.ts";
import { encodeLine, LESSON_VERSION, type LogRecord } from "../store/log.ts";
import type { Fields, Values } from "../store/logfmt.ts";
import type { ReadProgress } from "../store/progress.ts";
import { recordSchema } from "./lesson.ts";
import { ACTORS, type Actor, type Body, MEMORY_TYPES, STATES, type Standing, SWITCH, TRUST } from "./memory.ts";

/** What one operation does to one memory. A `body` creates it. */
export interface Effect {
  id: string;
  standing: Standing;
  body?: Body | undefined;
  /** Who wrote the body and when, if it comes from another journal. */
  written?: { author: Actor; created: string } | undefined;
}

export interface Head {
  op: string;
  ts: string;
  action: string;
  actor: Actor;
  reason?: string | undefined;
  /** Of an undo, the operation; of a snapshot or a restore, the snapshot's name. */
  target?: string | undefined;
  /** The run of `learn` that it is a part of. */
  learned?: string | undefined;
}

/** An operation as the journal holds it: by its effects, so that reading it needs no rules. */
export interface JournalEntry extends Head {
  effects: Effect[];
}

const asJson = (value: object | undefined): string | undefined =>
  value && Object.keys(value).length > 0 ? JSON.stringify(value) : undefined;

function effectFields({ id, standing, body, written }: Effect): Values {
  const { state, supersededBy, auto, note, granted, approved } = standing;
  const fields = { memory: id, state, superseded_by: supersededBy, auto: auto || undefined, note, granted, approved };
  if (!body) return fields;
  const { type, scope, content, status, replaces, forgets, tags, files, lesson, extra } = body;
  const lists = { tags: asJson(tags), files: asJson(files), lesson: asJson(lesson) };
  return {
    ...fields,
    ...written,
    type,
    scope,
    content,
    status,
    replaces,
    forgets,
    ...lists,
    also_replaces: asJson(body.alsoReplaces),
    extra: asJson(extra),
  };
}

/** One line an effect. Several are numbered `part=2/5`, and count only once the last exists. */
export function encodeEntry({ effects, ts, op, action, actor, reason, target, learned }: JournalEntry): string {
  const head = { ts, op, action, actor, reason, target, learned };
  if (effects.length === 0) return encodeLine(head);
  const part = (index: number): string | undefined =>
    effects.length > 1 ? `${index + 1}/${effects.length}` : undefined;
  const lines = effects.map((effect, index) => {
    const version =
      effect.body?.lesson || effect.standing.granted || effect.id.startsWith(SWITCH) || effect.id === TRUST
        ? LESSON_VERSION
        : undefined;
    return encodeLine({ ...head, part: part(index), ...effectFields(effect) }, version);
  });
  return lines.join("");
}

const text = z.string().optional();

/** Built with the first line that is read, which most hooks never come to. */
const lineSchema = z.lazy(() =>
  z.object({
    ts: z.string(),
    op: z.string(),
    action: z.string(),
    actor: z.enum(ACTORS),
    reason: text,
    target: text,
    learned: text,
    author: z.enum(ACTORS).optional(),
    created: text,
    part: text,
    memory: text,
    state: z.enum([...STATES, "gone", "enabled", "disabled"]).optional(),
    superseded_by: text,
    auto: text,
    note: text,
    approved: text,
    granted: z.enum(["rewrite", "stop", "refuse"]).optional().catch(undefined),
    type: z.enum(MEMORY_TYPES).optional(),
    scope: text,
    content: text,
    status: z.literal("open").optional(),
    replaces: text,
    forgets: text,
    also_replaces: jsonField(z.array(z.string())).optional(),
    tags: jsonField(z.array(z.string())).optional(),
    files: jsonField(z.array(z.string())).optional(),
    lesson: jsonField(recordSchema).optional(),
    extra: jsonField(z.record(z.string(), z.string())).optional(),
  }),
);
type JournalLine = z.infer<typeof lineSchema>;

function effectOf(line: JournalLine, fields: Fields): Effect[] {
  const { memory: id, state, type, scope, content, tags = [], status, replaces, forgets, files, lesson } = line;
  if (!id || !state) return [];
  const standing = {
    state,
    supersededBy: line.superseded_by,
    auto: line.auto ? true : undefined,
    note: line.note,
    approved: line.approved,
    granted: line.granted,
  };
  if (!type || scope === undefined || content === undefined) return [{ id, standing }];
  const unknown = Object.entries(fields).filter(([key]) => !(key in line));
  const extra = unknown.length > 0 ? { ...line.extra, ...Object.fromEntries(unknown) } : line.extra;
  const body = {
    type,
    scope,
    content,
    tags,
    status,
    replaces,
    forgets,
    files,
    lesson,
    extra,
    alsoReplaces: line.also_replaces,
  };
  const { author, created } = line;
  return [{ id, standing, body, written: author && created ? { author, created } : undefined }];
}

/** An operation of several lines that a fold stopped in. */
interface OpenOperation {
  op: string;
  /** The offset of its first line. */
  start: number;
  parts: number;
  /** All its lines have been seen, and are being applied one by one. */
  isWhole?: boolean;
}

/**
 * Applies each complete operation. One that is longer than the records given is read twice, so that no fold has to hold
 * it all: first to see that it is whole, and then to apply it. `apply` gives false for an operation that it already has.
 */
export function foldEntries(
  records: Iterable<LogRecord>,
  from: Pick<ReadProgress, "offset" | "carry">,
  apply: (entry: JournalEntry, isContinued: boolean) => boolean,
): FoldPosition {
  let open: OpenOperation | undefined = from.carry ? JSON.parse(from.carry) : undefined;
  /** Of the open operation, if this fold has seen it from its start. */
  let effects: Effect[] | undefined;
  let { offset } = from;
  let damaged = 0;
  for (const { fields: stored, end } of records) {
    const fields = stored && upgradedLine(stored);
    const start = offset;
    offset = end;
    const line = lineSchema.safeParse(fields).data;
    if (!fields || !line) {
      damaged++;
      open = undefined;
      continue;
    }
    const { ts, op, action, actor, reason, target, learned } = line;
    const head = { ts, op, action, actor, reason, target, learned };
    const [part = 1, parts = 1] = line.part?.split("/").map(Number) ?? [];
    if (open?.isWhole) {
      if (!apply({ ...head, effects: effectOf(line, fields) }, part > 1) || part === parts) open = undefined;
      continue;
    }
    if (part === 1) [open, effects] = [{ op, start, parts: 0 }, []];
    if (open?.op !== op || ++open.parts !== part) {
      open = undefined;
      continue;
    }
    effects?.push(...effectOf(line, fields));
    if (part !== parts) continue;
    if (!effects) return { offset: open.start, damaged, carry: JSON.stringify({ ...open, isWhole: true }) };
    apply({ ...head, effects }, false);
    open = undefined;
  }
  return { offset, damaged, carry: open && JSON.stringify(open) };
}
