import { z } from "zod";
import type { Database } from "../../store/sqlite.ts";
import type { SessionHead } from "../recorded.ts";

export const hasTable = (database: Database, name: string): boolean =>
  Boolean(database.prepare("SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?").get(name));

/** opencode calls every directory outside git `global`, which is no project. */
export const projectId = (id: string | null | undefined): string | undefined =>
  id && id !== "global" ? id : undefined;

const rowSchema = z.object({
  id: z.string(),
  parent_id: z.string().nullable(),
  project_id: z.string().nullable(),
  directory: z.string(),
  time_created: z.number(),
});

/** The sessions of either opencode, which share one file. It also holds credentials: no other table is ever read. */
export function sessionRows(database: Database, table: "session" | "session_v2"): SessionHead[] {
  const rows = database.prepare(`SELECT id, parent_id, project_id, directory, time_created FROM ${table}`).all();
  return rows.map((raw) => {
    const { id, parent_id, project_id, directory, time_created } = rowSchema.parse(raw);
    return { id, parent: parent_id ?? undefined, project: projectId(project_id), directory, started: time_created };
  });
}
