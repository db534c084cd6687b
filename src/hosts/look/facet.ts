import { join } from "node:path";
import type { FactAnswer, Question } from "../../match/facts.ts";
import { clip } from "../../read/output.ts";
import { shortHash } from "../../store/hash.ts";
import { type FacetJob, runJob } from "./facet-run.ts";
import { TOO_LONG } from "./quickjs.ts";

/** A facet's own time, and enough for a busy machine to start Bun. */
const MAX_PROCESS_MS = 2000;

/** Bun cannot stop WebAssembly in the middle of a step, as Node can, but it can end a process. */
function runApart(job: FacetJob): FactAnswer {
  const { status, signal, stdout } = process
    .getBuiltinModule("node:child_process")
    .spawnSync(
      process.execPath,
      [
        `--config=${join(import.meta.dirname, "../../../bin/bunfig.toml")}`,
        join(import.meta.dirname, "facet-process.ts"),
      ],
      {
        input: JSON.stringify(job),
        // In the project, Bun would load its bunfig.toml.
        cwd: import.meta.dirname,
        env: { BUN_BE_BUN: "1", BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0", SystemRoot: process.env.SystemRoot },
        encoding: "utf8",
        timeout: MAX_PROCESS_MS,
        killSignal: "SIGKILL",
        windowsHide: true,
      },
    );
  return status === 0 ? JSON.parse(stdout).answer : { fault: signal ? TOO_LONG : "its sandbox could not be started" };
}

/** Answers a question about a facet, if that brings the source. */
export function askFacet({ kind, run }: Question, within: FacetJob["within"]): FactAnswer {
  if (!run) return undefined;
  const { source, hash } = run.facet;
  if (shortHash(source) !== hash) return { fault: "its stored source has been altered, as by a purge" };
  const call = { ...run.call, output: run.call.output && clip(run.call.output) };
  return (process.versions.bun ? runApart : runJob)({
    source,
    entry: kind === "facet" ? "test" : "read",
    call,
    within,
  });
}
