import { z } from "zod";
import { upgradedBody } from "../../migrations/journal-1.ts";
import { checkVersion, FORMAT_VERSION, LESSON_VERSION } from "../../store/log.ts";
import { Refusal } from "../../store/refusal.ts";
import { recordSchema } from "../lesson.ts";
import { bodyOf, isCurrent, type Memory, STATES, wordingSchema } from "../memory.ts";
import type { Imported } from "./imported.ts";

const FORMAT = "hardwon-memories";

export function exportDocument(memories: Memory[]): object {
  const rows = memories.map((memory) => ({
    id: memory.id,
    state: memory.state,
    global: memory.global,
    created: memory.created,
    ...bodyOf(memory),
  }));
  const version = memories.some(({ lesson }) => lesson) ? LESSON_VERSION : FORMAT_VERSION;
  return { format: FORMAT, version, exported: rows.length, memories: rows };
}

const documentSchema = z.object({ format: z.literal(FORMAT), version: z.int(), memories: z.array(z.unknown()) });
const rowSchema = wordingSchema.extend({
  tags: wordingSchema.shape.tags.default([]),
  state: z.enum(STATES).default("active"),
  global: z.boolean().default(false),
  status: z.literal("open").optional(),
  lesson: recordSchema.optional(),
  extra: z.record(z.string(), z.string()).optional(),
});

/** An export names these for its reader. An import gives a memory its own. */
const NOT_IMPORTED = ["id", "created", "files"];

/** The fields of a later release, kept as text. */
function unknownFields(item: object): Record<string, string> {
  const unknown = Object.entries(item).filter(([key]) => !(key in rowSchema.shape || NOT_IMPORTED.includes(key)));
  return Object.fromEntries(
    unknown.map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)]),
  );
}

export function readExport(file: string, document: unknown): Imported {
  const { data } = documentSchema.safeParse(document);
  if (!data) throw new Refusal("invalid", `${file} is not a complete file from \`hardwon memory export\`.`);
  checkVersion(data.version, file, LESSON_VERSION);
  const imported: Imported = { rows: [], skipped: [], unreadable: [] };
  for (const [index, stored] of data.memories.entries()) {
    const item = upgradedBody(stored);
    const place = { file, line: index + 1 };
    const { data: row, error } = rowSchema.safeParse(item);
    if (!row) imported.unreadable.push({ ...place, reason: z.prettifyError(error).replace(/\s+/g, " ") });
    else if (!isCurrent(row.state)) imported.skipped.push({ ...place, reason: `it is ${row.state}` });
    else {
      const extra = { ...row.extra, ...unknownFields(item as object) };
      imported.rows.push({ ...place, global: row.global, body: { ...bodyOf(row), extra } });
    }
  }
  return imported;
}
