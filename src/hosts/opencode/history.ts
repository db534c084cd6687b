import { z } from "zod";
import type { SessionEvent } from "../../read/call.ts";
import type { Database } from "../../store/sqlite.ts";
import type { HistoryReader, RecordedSession } from "../recorded.ts";

export const created = z.object({ created: z.number() });
const headSchema = z.object({
  id: z.string(),
  parentID: z.string().nullish(),
  projectID: z.string().nullish(),
});
const exportSchema = z.object({ info: headSchema.extend({ time: created }).loose(), messages: z.array(z.unknown()) });
const rowSchema = headSchema.extend({ directory: z.string(), started: z.number() });
const COLUMNS = "id, parent_id AS parentID, project_id AS projectID, directory, time_created AS started";

/** Where the histories of the two opencodes differ. */
interface Version {
  /** Reads the directory from an export's `info`, and so tells whose export it is. */
  directory: z.ZodType<string>;
  /** The first holds the sessions. The file also holds credentials: no other table is ever read. */
  tables: [string, ...string[]];
  /** Gives the function that reads a session's messages, in the form of an export's. */
  messagesIn(database: Database): (session: string) => Iterable<unknown>;
  eventsOf(messages: Iterable<unknown>, directory: string, damaged: () => void): Iterable<SessionEvent>;
}

export function opencodeHistory(version: Version): HistoryReader {
  const sessionOf = (
    { id, parentID, projectID, directory, started }: z.infer<typeof rowSchema>,
    messages: (session: string) => Iterable<unknown>,
  ): RecordedSession => ({
    id,
    parent: parentID ?? undefined,
    // opencode calls every directory outside git `global`, which is no project.
    project: projectID && projectID !== "global" ? projectID : undefined,
    directory,
    started,
    events: (damaged) => [...version.eventsOf(messages(id), directory, damaged)],
  });
  return {
    fromExport(document) {
      const { info, messages = [] } = exportSchema.safeParse(document).data ?? {};
      const directory = version.directory.safeParse(info).data;
      if (!info || directory === undefined) return undefined;
      return sessionOf({ ...info, directory, started: info.time.created }, () => messages);
    },
    fromDatabase(database) {
      const table = database.prepare("SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?");
      if (!version.tables.every((name) => table.get(name))) return undefined;
      const messages = version.messagesIn(database);
      const rows = database.prepare(`SELECT ${COLUMNS} FROM ${version.tables[0]}`).all();
      return rows.map((row) => sessionOf(rowSchema.parse(row), messages));
    },
  };
}
