import { closeSync, fsyncSync, openSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { discardDatabase } from "./discard.ts";
import { evidenceFiles, spillPath } from "./evidence.ts";
import { ifPresent, namesIn } from "./files.ts";
import { EVIDENCE_INDEX, JOURNAL_INDEX, SEEN_FILE, TALLY_FILE } from "./home.ts";
import { tallyLock, withLock } from "./lock.ts";
import { readRecords } from "./log.ts";

const LOCK_WAIT_MS = 10_000;

const logsIn = (folder: string): string[] =>
  namesIn(folder).flatMap((name) => (name.endsWith(".logfmt") ? join(folder, name) : []));

/** Spaces take a line's place, so that hooks can go on appending and every offset stays valid. */
function blankLines(path: string, field: string, run: string): void {
  const file = ifPresent(() => openSync(path, "r+"));
  if (file === undefined) return;
  try {
    let isChanged = false;
    for (const { fields, text, end } of readRecords(path)) {
      if (fields?.[field] !== run) continue;
      const length = Buffer.byteLength(text);
      writeSync(file, " ".repeat(length), end - length - 1);
      isChanged = true;
    }
    if (isChanged) fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** Equal outputs share a file, which stays if any other line names it. */
function removeSpills(folder: string, evidence: string[], run: string): void {
  const [own, others] = [new Set<string>(), new Set<string>()];
  for (const path of evidence)
    for (const { fields } of readRecords(path))
      if (fields?.spill) (fields.learned === run ? own : others).add(fields.spill);
  for (const name of own) {
    const path = spillPath(folder, name);
    if (path && !others.has(name)) rmSync(path, { force: true });
  }
}

/** Removes what a run of `learn` appended to a project's logs, other than the journal. It can be repeated after a kill. */
export function removeLearnedLines(folder: string, run: string): void {
  const evidence = evidenceFiles(folder).map(({ path }) => path);
  removeSpills(folder, evidence, run);
  for (const path of [...evidence, join(folder, SEEN_FILE)]) blankLines(path, "learned", run);
  for (const path of logsIn(join(folder, "sessions"))) blankLines(path, "by", run);
  withLock(tallyLock(folder), LOCK_WAIT_MS, () => {
    for (const path of [...logsIn(join(folder, "tally")), join(folder, TALLY_FILE)]) blankLines(path, "learned", run);
  });
  for (const name of [JOURNAL_INDEX, EVIDENCE_INDEX]) discardDatabase(join(folder, name));
}
