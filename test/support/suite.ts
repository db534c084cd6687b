/* Runs `bun test` for `npm test`, with the given arguments, in a temp folder that outlasts all of its workers. */
import { spawnSync } from "node:child_process";
import { chmodSync, mkdtempSync, readFileSync, rmSync, statfsSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { quickCli } from "./quick-cli.ts";

const MEMORY = "/dev/shm";
const ROOM_BYTES = 2 * 2 ** 30;

/** A folder in memory makes `fsync` free. In a container it is often small, or may hold no programs. */
function hasRoomInMemory() {
  if (process.platform !== "linux") return false;
  const mounts = readFileSync("/proc/mounts", "utf8").split("\n");
  const mount = mounts.findLast((line) => line.includes(` ${MEMORY} tmpfs rw`));
  if (!mount || mount.includes("noexec")) return false;
  const { bavail, bsize } = statfsSync(MEMORY);
  return bavail * bsize >= ROOM_BYTES;
}

// Built here, or else every worker would build it at once.
quickCli();

const folder = mkdtempSync(join(hasRoomInMemory() ? MEMORY : tmpdir(), "hardwon-suite-"));
// One test drops to another user, who must be able to reach its folder.
chmodSync(folder, 0o711);
// A worker often waits, for a browser or for a terminal's guard against type-ahead, and the spare ones use that time.
const workers = availableParallelism() + 2;
// Ctrl-C reaches the tests too, and this process stays to tidy up.
process.on("SIGINT", () => {});
// Few tests run long enough to repay what the last tier of the JIT costs.
const env = { BUN_JSC_useFTLJIT: "0", ...process.env, TEST_SUITE_FOLDER: folder };
const timings = `--timings=${join(import.meta.dir, "timings.json")}`;
const { status } = spawnSync(
  process.execPath,
  ["test", `--parallel=${workers}`, "--no-isolate", timings, ...process.argv.slice(2)],
  { env, stdio: "inherit" },
);
rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
process.exitCode = status ?? 1;
