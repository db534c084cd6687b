import { cuesOfLesson } from "../match/cues.ts";
import { withTodaysErrorNames } from "../migrations/detector.ts";
import type { Cache } from "../store/cache.ts";
import type { Effect, JournalEntry } from "./journal-format.ts";
import { namesOf, obstacleTo } from "./lesson.ts";
import { type Body, gistOf, type Standing } from "./memory.ts";
import { indexText } from "./terms.ts";

export const JOURNAL_SCHEMA = `
  CREATE TABLE operations (
    seq INTEGER PRIMARY KEY, op TEXT UNIQUE, ts, action, actor, reason, target, learned, undone DEFAULT 0
  );
  CREATE TABLE effects (seq INTEGER, memory TEXT, before, after);
  CREATE INDEX effects_by_operation ON effects (seq);
  CREATE INDEX effects_by_memory ON effects (memory, seq);
  CREATE TABLE memories (
    n INTEGER PRIMARY KEY, id TEXT UNIQUE, state TEXT, type TEXT, scope TEXT, gist TEXT, status TEXT, tier INTEGER,
    strikes INTEGER DEFAULT 0, author, created, updated, standing, successor TEXT, name TEXT, ahead INTEGER, body
  );
  CREATE INDEX memories_by_use ON memories (state, tier, strikes DESC, n DESC);
  CREATE INDEX memories_ahead ON memories (ahead) WHERE ahead;
  CREATE INDEX memories_by_gist ON memories (gist);
  CREATE INDEX memories_by_successor ON memories (successor) WHERE successor IS NOT NULL;
  CREATE INDEX memories_by_name ON memories (name) WHERE name IS NOT NULL;
  CREATE INDEX memories_conventions ON memories (state) WHERE body ->> '$.lesson.convention' IS NOT NULL;
  CREATE INDEX memories_noted ON memories (state) WHERE standing ->> 'note' IS NOT NULL;
  CREATE INDEX memories_open ON memories (created) WHERE status = 'open';
  CREATE TABLE totals (state TEXT, tier INTEGER, total INTEGER, PRIMARY KEY (state, tier)) WITHOUT ROWID;
  CREATE TABLE answers (error TEXT, memory TEXT, key TEXT, plain TEXT);
  CREATE INDEX answers_by_error ON answers (error);
  CREATE INDEX answers_by_memory ON answers (memory);
  CREATE INDEX answers_by_plain ON answers (plain);
  CREATE VIRTUAL TABLE words USING fts5(
    content, labels, content = '', tokenize = "porter unicode61 remove_diacritics 2 tokenchars '+#'"
  )`;

/** The digest's order: preferences, lessons, then the rest. */
export const TIERS = { preference: 0, lesson: 1, other: 2 } as const;

function tierOf(body: Body): number {
  if (body.lesson) return TIERS.lesson;
  return body.type === "preference" ? TIERS.preference : TIERS.other;
}

/** Keeps a count on each memory of how often its errors struck, so that the digest needs no sort. */
const COUNT_STRIKES = `UPDATE memories SET strikes = (
  SELECT total(count) FROM strikes WHERE error IN (SELECT error FROM answers WHERE memory = memories.id)
)`;

/** Counts again for the memories that answer an error. */
export function countStrikes(cache: Cache, error: string): void {
  cache.run(`${COUNT_STRIKES} WHERE id IN (SELECT memory FROM answers WHERE error = ?)`, error);
}

function create(cache: Cache, { actor, ts }: JournalEntry, { id, written }: Effect, stored: Body): void {
  const lesson = stored.lesson && withTodaysErrorNames(stored.lesson);
  const body = { ...stored, lesson };
  const n = cache.run(
    `INSERT INTO memories (id, state, standing, type, scope, gist, status, tier, author, created, name, body)
     VALUES (?, 'gone', '{"state":"gone"}', ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[id, body.type, body.scope, gistOf(body.content), body.status ?? null, tierOf(body)],
    ...[
      written?.author ?? actor,
      written?.created ?? ts,
      body.extra?.team ?? lesson?.form.id ?? null,
      JSON.stringify(body),
    ],
  );
  const labels = indexText([body.scope, ...body.tags].join(" "));
  cache.run("INSERT INTO words (rowid, content, labels) VALUES (?, ?, ?)", n, indexText(body.content), labels);
  if (!lesson) return;
  for (const { error = "", key, plain = null } of [lesson, ...(lesson.merged ?? [])])
    cache.run("INSERT INTO answers VALUES (?, ?, ?, ?)", error, id, key, plain);
  for (const cue of new Set([...namesOf(lesson), ...cuesOfLesson(lesson.form)]))
    if (cue !== lesson.error) cache.run("INSERT INTO answers (error, memory) VALUES (?, ?)", cue, id);
  cache.run(`${COUNT_STRIKES} WHERE id = ?`, id);
}

/** What a person granted holds only while the lesson can do it: a purge or a migration may have taken that away. */
function effective(standing: Standing, body: Body): Standing {
  const obstacle = standing.granted && obstacleTo(standing.granted, body);
  return obstacle
    ? { ...standing, granted: undefined, note: `${obstacle}, so it has gone back to being a hint` }
    : standing;
}

function applyEffect(cache: Cache, entry: JournalEntry, seq: number, effect: Effect): void {
  const { id, standing, body } = effect;
  type Row = { state: string; tier: number; standing: string; body: string };
  const find = (): Row | undefined => cache.get("SELECT state, tier, standing, body FROM memories WHERE id = ?", id);
  if (body && !find()) create(cache, entry, effect, body);
  const before = find();
  // The line that created it is damaged, and has been counted as such.
  if (!before) return;
  const known: Body = JSON.parse(before.body);
  const { state, supersededBy, auto, note, granted, approved } = effective(standing, known);
  const after = JSON.stringify({ state, supersededBy, auto, note, granted, approved });
  const form = known.lesson?.form;
  const ahead = Number(state === "active" && Boolean(form?.before && (granted || !form.after)));
  const update = "UPDATE memories SET state = ?, standing = ?, successor = ?, ahead = ?, updated = ? WHERE id = ?";
  cache.run(update, state, after, supersededBy ?? null, ahead, entry.ts, id);
  cache.run("INSERT INTO effects VALUES (?, ?, ?, ?)", seq, id, before.standing, after);
  const addToTotal = "INSERT INTO totals VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET total = total + ?3";
  cache.run(addToTotal, before.state, before.tier, -1);
  cache.run(addToTotal, state, before.tier, 1);
}

/** Undoing an undo brings its target back, and so on down the chain. */
function markUndone(cache: Cache, op: string | undefined, undone: boolean): void {
  if (!op) return;
  cache.run("UPDATE operations SET undone = ? WHERE op = ?", Number(undone), op);
  const next = cache.get<{ target: string }>("SELECT target FROM operations WHERE op = ? AND action = 'undo'", op);
  markUndone(cache, next?.target, !undone);
}

/** The one fold: every state that a memory has comes from applying the journal's entries here, in order. */
export function applyEntry(cache: Cache, entry: JournalEntry, isContinued: boolean): boolean {
  const { op, ts, action, actor, reason = null, target, learned = null } = entry;
  const known = cache.get<{ seq: number }>("SELECT seq FROM operations WHERE op = ?", op);
  if (known && !isContinued) return false;
  const insert = "INSERT INTO operations (op, ts, action, actor, reason, target, learned) VALUES (?, ?, ?, ?, ?, ?, ?)";
  const seq = known?.seq ?? cache.run(insert, op, ts, action, actor, reason, target ?? null, learned);
  for (const effect of entry.effects) applyEffect(cache, entry, seq, effect);
  if (action === "undo" && !known) markUndone(cache, target, true);
  return true;
}
