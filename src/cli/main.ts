#!/usr/bin/env bun
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { messageOf } from "../store/refusal.ts";
import type { Context } from "./context.ts";
import { warn, write, writeError } from "./print.ts";

type AddCommands = (program: Command, context: Context) => void;

/** Each group of commands. Only the one that is called is loaded. */
const GROUPS: [names: string[], load: () => Promise<AddCommands>][] = [
  [["status", "repair", "install", "uninstall"], async () => (await import("./setup.ts")).addSetupCommands],
  [["learn", "backtest"], async () => (await import("./history.ts")).addHistoryCommands],
  [["unlearn"], async () => (await import("./unlearn.ts")).addUnlearnCommand],
  [["review"], async () => (await import("./review.ts")).addReviewCommand],
  [["viewer", "start"], async () => (await import("./viewer.ts")).addViewerCommands],
  [["draft"], async () => (await import("./draft.ts")).addDraftCommand],
  [["report"], async () => (await import("./report.ts")).addReportCommand],
  [["memory"], async () => (await import("./memory.ts")).addMemoryCommands],
  [["teach"], async () => (await import("./teach.ts")).addTeachCommand],
  [["lessons"], async () => (await import("./lessons.ts")).addLessonCommands],
  [["errors", "ledger", "log"], async () => (await import("./errors.ts")).addErrorCommands],
  [["skills"], async () => (await import("./skills.ts")).addSkillCommands],
  [["improve"], async () => (await import("./improve.ts")).addImproveCommands],
  [["evidence", "digest"], async () => (await import("./evidence.ts")).addEvidenceCommands],
  [["classify"], async () => (await import("./classify.ts")).addClassifyCommand],
  [["replay"], async () => (await import("./replay.ts")).addReplayCommand],
  [["purge"], async () => (await import("./purge.ts")).addPurgeCommand],
];

const program = new Command("hardwon")
  .description(manifest.description)
  .version(manifest.version)
  .option("--project <dir>", "the project (default: the current directory)")
  .option("--json", "print one JSON value, and nothing else, on stdout")
  .configureOutput({ writeOut: write, writeErr: writeError })
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Add --help for the options and an example.")
  .addHelpText(
    "after",
    "\nExample:\n  hardwon learn\n\nExit codes: 1 for a failure, a refusal or a check that does not pass; 2 for wrong usage.",
  )
  .exitOverride();

async function run(): Promise<void> {
  // This answers `--version` before any command is loaded, and finds the command behind a global option.
  const words = process.argv.slice(2);
  const { operands, unknown } = program.parseOptions(words);
  if (operands.length + unknown.length === 0) words.push("status");
  const name = operands[0] ?? (unknown.length > 0 ? "" : "status");
  const called = GROUPS.filter(([names]) => names.includes(name));
  const context = new (await import("./context.ts")).Context(program);
  for (const [, load] of called.length > 0 ? called : GROUPS) (await load())(program, context);
  if (called.length === 0) (await import("./help.ts")).addHelpCommands(program);
  await program.parseAsync(words, { from: "user" });
}

run().catch((error: unknown) => {
  // Commander has already printed its own errors, and it also throws after showing help.
  const isCommanders = error instanceof CommanderError;
  if (!isCommanders) warn(messageOf(error));
  if (!isCommanders || error.exitCode !== 0) {
    if (program.opts().json) write(`${JSON.stringify({ error: messageOf(error) })}\n`);
    process.exitCode = isCommanders || (error instanceof Error && error.name === "UsageError") ? 2 : 1;
  }
});
