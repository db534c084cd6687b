import { accessSync, constants, existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { FILE_MODE, namesIn } from "../../store/files.ts";
import { journalLock, withLock } from "../../store/lock.ts";
import { Refusal } from "../../store/refusal.ts";

const PROBE_BYTES = 64 * 1024;
const LOCK_WAIT_MS = 2000;

/** Throws, with the cause, if hardwon could not write to a folder of the store or make it. */
export function checkWritable(folder: string): void {
  let nearest = folder;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (!statSync(nearest).isDirectory()) throw new Refusal("invalid", `${nearest} is not a directory`);
  accessSync(nearest, constants.W_OK);
  if (nearest !== folder) return;
  // Only a real write shows a full disk.
  const probe = join(folder, `probe.${process.pid}.tmp`);
  try {
    writeFileSync(probe, Buffer.alloc(PROBE_BYTES), { mode: FILE_MODE });
  } finally {
    rmSync(probe, { force: true });
  }
  for (const name of namesIn(folder)) if (name.endsWith(".logfmt")) accessSync(join(folder, name), constants.W_OK);
  if (existsSync(journalLock(folder))) withLock(journalLock(folder), LOCK_WAIT_MS, () => {});
}
