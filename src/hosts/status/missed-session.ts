import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseJson, readMarkingDamage } from "../../store/files.ts";
import { type Env, IMPROVE_SCRATCH } from "../../store/home.ts";
import { openReadOnly } from "../../store/sqlite.ts";
import type { HostHistory } from "../host.ts";
import type { HistoryReader, RecordedSession, SessionHead } from "../recorded.ts";

const MAX_LOG_MIB = 64;

function* inDatabase(path: string, readers: HistoryReader[]): Generator<RecordedSession> {
  const database = openReadOnly(path);
  try {
    for (const reader of readers) yield* reader.fromDatabase?.(database) ?? [];
  } finally {
    database.close();
  }
}

function* inFolder(folder: string, readers: HistoryReader[], since: number): Generator<RecordedSession> {
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    const path = join(folder, name);
    if (!name.endsWith(".jsonl") || statSync(path).mtimeMs <= since) continue;
    const lines = readMarkingDamage(path, MAX_LOG_MIB).split("\n").map(parseJson);
    for (const reader of readers) yield* reader.fromLines?.(lines) ?? [];
  }
}

/** A session that is empty, or only a copy of another, gave the plugin nothing to see. */
const wasPrompted = ({ started, events }: RecordedSession): boolean =>
  events(() => {}).some(({ type, at }) => type === "turn" && at >= started);

/** A session of the user's that started after the time `since`, in a directory that counts. */
export function sessionAfter(
  { paths, readers }: HostHistory,
  env: Env,
  since: number,
  counts: (directory: string) => boolean,
): SessionHead | undefined {
  for (const path of paths(env).filter((one) => existsSync(one))) {
    try {
      for (const session of statSync(path).isDirectory() ? inFolder(path, readers, since) : inDatabase(path, readers)) {
        const { started, parent, directory } = session;
        const isUsers = !parent && !directory.includes(IMPROVE_SCRATCH);
        if (started > since && isUsers && counts(directory) && wasPrompted(session)) return session;
      }
    } catch {
      // A history that cannot be read proves nothing, and `learn` names the cause.
    }
  }
  return undefined;
}
