import { spawnSync } from "node:child_process";
import { cpus, totalmem } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { scratchFolder } from "../src/history/scratch.ts";
import { inHost } from "./in-host.ts";
import { learning, reporting } from "./learning.ts";
import { looks } from "./looks.ts";
import { type Figure, rowOf } from "./measure.ts";
import { packHooks } from "./pack-hooks.ts";
import { preventing } from "./preventing.ts";
import { stalls } from "./stalls.ts";
import { starting } from "./starting.ts";
import { heap, hooks, recalling } from "./stores.ts";
import { walls } from "./walls.ts";

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string" }, hosts: { type: "string" }, pairs: { type: "string" }, rows: { type: "string" } },
});
const history = positionals[0] && resolve(positionals[0]);

const PARTS: Record<string, (scratch: string) => Figure[] | Promise<Figure[]>> = {
  start: starting,
  host: (scratch) => inHost(scratch, values.hosts?.split(","), Number(values.pairs) || undefined),
  hooks,
  prevent: preventing,
  recall: recalling,
  learn: (scratch) => learning(scratch, history),
  report: (scratch) => reporting(scratch, history),
  heap,
  stalls,
  walls,
  packs: packHooks,
  looks,
};

const chosen = values.only?.split(",") ?? Object.keys(PARTS);
if (chosen.some((name) => !PARTS[name])) throw new Error(`--only takes some of ${Object.keys(PARTS).join(",")}.`);

if (values.rows) {
  using scratch = scratchFolder();
  // The hosts' homes and the packed tarball go there too.
  process.env.TMPDIR = scratch.path;
  for (const figure of (await PARTS[values.rows]?.(scratch.path)) ?? []) console.log(rowOf(figure));
} else {
  console.log(
    `${cpus().length} x ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform}, Bun ${Bun.version}\n`,
  );
  console.log("| measure | result | target | from |\n|---|---|---|---|");
  // Each part has a process of its own, because a child's peak memory is never reported below its parent's.
  for (const name of chosen) {
    const args = [import.meta.path, "--rows", name, ...process.argv.slice(2)];
    if (spawnSync(process.execPath, args, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
  }
}
