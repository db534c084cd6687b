import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { bundleBuilt, type Figure, fresh, median } from "./measure.ts";

const ENTRY = resolve(import.meta.dir, "../src/hosts/opencode/server.ts");
const RUNS = 15;

const timed = (measure: string, detail: string, run: () => number): Figure => ({
  measure,
  value: median(Array.from({ length: RUNS }, run)),
  unit: "ms",
  detail,
});

/** A fresh Bun starts the plugin as opencode 1 does, and handles one passing call. */
export async function starting(scratch: string): Promise<Figure[]> {
  const [project = "", home = "", uncached = ""] = ["project", "home", "uncached"].map((name) => join(scratch, name));
  for (const folder of [project, home, join(uncached, ".cache")]) mkdirSync(folder, { recursive: true });
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  execFileSync("git", ["init", "--quiet"], { cwd: project });
  execFileSync("git", [...identity, "commit", "--quiet", "--allow-empty", "-m", "Start"], { cwd: project });
  // A file in the place of the cache keeps every start in this home on the source.
  writeFileSync(join(uncached, ".cache/hardwon"), "");

  const callIn = (where: string) => (): number => Number(fresh("one-call.ts", [ENTRY, project], where).stdout);
  for (const where of [home, uncached]) callIn(where)();
  await bundleBuilt(home);
  return [
    timed("loading the plugin, and one passing call", "timed inside the process", callIn(home)),
    timed("the same with no bundle", "timed inside the process", callIn(uncached)),
    timed(
      "`hardwon --version`",
      "through the launcher on Node",
      () => fresh("../bin/hardwon.cjs", ["--version"], home, "node").ms,
    ),
  ];
}
