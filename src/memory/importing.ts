import { statSync } from "node:fs";
import { join } from "node:path";
import { namesIn, parseJson, readText } from "../store/files.ts";
import { Refusal } from "../store/refusal.ts";
import { readExport } from "./formats/export.ts";
import type { Imported, Remark } from "./formats/imported.ts";
import { readOtherPlugin } from "./formats/other-plugins.ts";
import type { Journal } from "./journal.ts";
import type { Memories } from "./memories.ts";
import { type Body, gistOf, isCurrent } from "./memory.ts";
import type { Operation } from "./operations.ts";
import { isRefused } from "./write-checks.ts";

interface ImportReport {
  /** Undefined if there was nothing new. */
  op: string | undefined;
  imported: number;
  duplicates: number;
  skipped: Remark[];
  unreadable: Remark[];
}

const DAY_FILE = /^\d{4}-\d\d-\d\d.*\.logfmt$/;
const MAX_FILE_MIB = 64;

function filesAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Refusal("not-found", `${path} does not exist.`);
  if (!stats.isDirectory()) return [path];
  const files = [path, join(path, "memory"), join(path, ".opencode", "memory")].flatMap((folder) =>
    statSync(folder, { throwIfNoEntry: false })?.isDirectory()
      ? namesIn(folder).flatMap((name) => (DAY_FILE.test(name) ? join(folder, name) : []))
      : [],
  );
  if (files.length === 0)
    throw new Refusal("invalid", `${path} holds no memory files, which are named like 2026-01-31.logfmt.`);
  return files;
}

export function readMemoryFiles(path: string, root: string): Imported[] {
  return filesAt(path).map((file) => {
    const text = readText(file, MAX_FILE_MIB);
    return /^\s*[{[]/.test(text) ? readExport(file, parseJson(text)) : readOtherPlugin(file, text, root);
  });
}

/** Stores what files hold, in one operation: redacted, without what is already known, and as proposals by default. */
export function importMemories(
  memories: Memories,
  files: Imported[],
  { approve, reason }: { approve: boolean; reason: string },
): ImportReport {
  const skipped = files.flatMap((file) => file.skipped);
  const unreadable = files.flatMap((file) => file.unreadable);
  const journals = memories.journals();
  const fresh = new Map<string, { body: Body; global: boolean }>();
  let duplicates = 0;
  for (const { file, line, global, body: raw } of files.flatMap(({ rows }) => rows)) {
    try {
      const body = memories.admit(raw, global);
      const twins = journals.flatMap((journal) => journal.index.same(body.content)).filter(({ forgets }) => !forgets);
      const refused = twins.find(isRefused);
      if (refused) skipped.push({ file, line, reason: `it repeats ${refused.id}, which is ${refused.state}` });
      else if (fresh.has(gistOf(body.content)) || twins.some(({ state }) => isCurrent(state) || state === "superseded"))
        duplicates++;
      else fresh.set(gistOf(body.content), { body, global });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      unreadable.push({ file, line, reason: error.message });
    }
  }
  const parts = [false, true].flatMap((global): [Journal, Operation][] => {
    const bodies = [...fresh.values()].filter((row) => row.global === global).map(({ body }) => body);
    return bodies.length > 0 ? [[memories.journal(global), { action: "import", bodies, approve }]] : [];
  });
  const op = parts.length > 0 ? memories.applyParts(parts, { actor: "import", reason }).op : undefined;
  return { op, imported: fresh.size, duplicates, skipped, unreadable };
}
