import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { bundleBuilt, type Figure, fresh, inPairs, median, ratio } from "./measure.ts";

const CHECKOUT = resolve(import.meta.dir, "..");
/** Version 0.1.0. */
const RELEASED = "7a65438";
const PAIRS = 15;

type Timed = { load: number; ms: number };

function unpackReleased(folder: string): void {
  execFileSync("git", ["archive", "--output", `${folder}.tar`, RELEASED, "src", "viewer", "package.json"], {
    cwd: CHECKOUT,
  });
  execFileSync("tar", ["-xf", `${folder}.tar`, "-C", folder]);
  symlinkSync(join(CHECKOUT, "node_modules"), join(folder, "node_modules"));
}

export async function starting(scratch: string): Promise<Figure[]> {
  const [released = "", project = "", home = "", uncached = ""] = ["released", "project", "home", "uncached"].map(
    (name) => join(scratch, name),
  );
  for (const folder of [released, project, home, join(uncached, ".cache")]) mkdirSync(folder, { recursive: true });
  unpackReleased(released);
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  execFileSync("git", ["init", "--quiet"], { cwd: project });
  execFileSync("git", [...identity, "commit", "--quiet", "--allow-empty", "-m", "Start"], { cwd: project });
  // A file in the place of the cache keeps every start in this home on the source.
  writeFileSync(join(uncached, ".cache/hardwon"), "");

  const call = (entry: string, where: string) => (): Timed =>
    JSON.parse(fresh("one-call.ts", [entry, project], where).stdout);
  const entry = join(CHECKOUT, "src/hosts/opencode/server.ts");
  const [today, fromSource, before] = [
    call(entry, home),
    call(entry, uncached),
    call(join(released, "src/hosts/server.ts"), released),
  ];
  for (const warmUp of [today, fromSource, before]) warmUp();
  await bundleBuilt(home);
  const calls = await inPairs(PAIRS, today, before);
  const firstCalls = await inPairs(PAIRS, fromSource, before);
  const versions = await inPairs(
    PAIRS,
    () => fresh("../bin/hardwon.cjs", ["--version"], home, "node"),
    () => fresh(join(released, "src/cli/main.ts"), ["--version"], released),
  );
  const times = (pairs: [{ ms: number }, { ms: number }][]): [number, number][] => pairs.map(([a, b]) => [a.ms, b.ms]);
  return [
    ratio("loading the plugin and one passing call, in a fresh process / version 0.1.0", times(calls), "ms", {
      atMost: 0.33,
    }),
    ratio("the same on a first start, with no bundle yet", times(firstCalls), "ms", {}),
    { measure: "the plugin's load time", value: median(calls.map(([{ load }]) => load)), unit: "ms", detail: "in Bun" },
    ratio("`hardwon --version` / version 0.1.0", times(versions), "ms", { atMost: 0.5 }),
  ];
}
