import { existsSync, statSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import type { Command } from "commander";
import { readScenario, withExpectations } from "../history/scenario/format.ts";
import { recordScenario } from "../history/scenario/record.ts";
import { replay, type ScenarioResult, scenarioFiles } from "../history/scenario/replay.ts";
import { readText } from "../store/files.ts";
import { Refusal } from "../store/refusal.ts";
import { type Context, subcommand, UsageError } from "./context.ts";
import { green, indent, red } from "./print.ts";

function filesAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  const files = stats?.isDirectory() ? scenarioFiles(path) : stats ? [path] : [];
  if (files.length === 0) throw new Refusal("not-found", `There is no scenario at ${path}.`);
  return files;
}

interface Checked extends Omit<ScenarioResult, "observed"> {
  file: string;
  ok: boolean;
  updated: boolean;
}

function run(file: string, update: boolean): Checked {
  const { observed, faults, diff, hash } = replay(readScenario(file), file);
  // What must never appear is the author's own word, which an update cannot overrule.
  const updated = update && diff !== "" && faults.length === 0;
  if (updated) writeFileSync(file, withExpectations(readText(file, 64), observed));
  return {
    file: relative(process.cwd(), file),
    ok: faults.length === 0 && (updated || !diff),
    updated,
    faults,
    diff: updated ? "" : diff,
    hash,
  };
}

export function addReplayCommand(program: Command, context: Context): void {
  subcommand(
    program,
    "replay [file...]",
    "run scenarios through the engine; by default, the bundled ones",
    "replay --from session.json > report.yaml",
  )
    .addHelpText(
      "after",
      "\nThe package's src/history/scenario/format.ts describes each kind of step, and its scenarios/ has examples.",
    )
    .option("--update", "rewrite each scenario's expectations to what happened")
    .option("--from <export>", "turn a real session into a redacted scenario, on stdout or in the one file given")
    .action((paths: string[], { update = false, from }: { update?: boolean; from?: string }) => {
      if (from !== undefined) {
        if (update || paths.length > 1)
          throw new UsageError("--from takes at most one file to write, and no --update.");
        const [file] = paths;
        if (file && existsSync(file)) throw new Refusal("invalid", `${file} exists already. Name a new file.`);
        const scenario = recordScenario(from, context.settings(context.project("read").root).gates);
        if (file) writeFileSync(file, scenario, { flag: "wx" });
        context.print({ scenario, file }, () =>
          file ? `Wrote ${file}. Read it before you share it.` : scenario.trimEnd(),
        );
        return;
      }
      const results = (paths.length > 0 ? paths.flatMap(filesAt) : scenarioFiles()).map((file) => run(file, update));
      const failed = results.filter(({ ok }) => !ok).length;
      context.print({ passed: results.length - failed, failed, scenarios: results }, () => [
        ...results.flatMap(({ file, ok, updated, faults, diff }) => [
          `${ok ? green(updated ? "updated" : "ok") : red("FAILED")} ${file}`,
          ...[...faults, diff].filter(Boolean).map((text) => indent(text)),
        ]),
        `${results.length - failed} passed, ${failed} failed`,
      ]);
      if (failed > 0) process.exitCode = 1;
    });
}
