#!/usr/bin/env bun
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { messageOf } from "../store/refusal.ts";
import { addClassifyCommand } from "./classify.ts";
import { Context, UsageError } from "./context.ts";
import { addErrorCommands } from "./errors.ts";
import { addEvidenceCommands } from "./evidence.ts";
import { addHistoryCommands } from "./history.ts";
import { addImproveCommands } from "./improve.ts";
import { addMemoryCommands } from "./memory.ts";
import { warn, write } from "./print.ts";
import { addPurgeCommand } from "./purge.ts";
import { addReplayCommand } from "./replay.ts";
import { addSetupCommands } from "./setup.ts";
import { addSkillCommands } from "./skills.ts";
import { addViewerCommands } from "./viewer.ts";

const GROUPS = [
  addSetupCommands,
  addHistoryCommands,
  addViewerCommands,
  addMemoryCommands,
  addErrorCommands,
  addSkillCommands,
  addImproveCommands,
  addEvidenceCommands,
  addClassifyCommand,
  addReplayCommand,
  addPurgeCommand,
];

const program = new Command("hardwon")
  .description(manifest.description)
  .version(manifest.version)
  .option("--project <dir>", "the project (default: the current directory)")
  .option("--json", "print one JSON value, and nothing else, on stdout")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Add --help for the options and an example.")
  .addHelpText("after", "\nExample:\n  hardwon learn")
  .exitOverride();
const context = new Context(program);
for (const addCommands of GROUPS) addCommands(program, context);

try {
  await program.parseAsync();
} catch (error) {
  // Commander has already printed its own errors, and it also throws after showing help.
  const isCommanders = error instanceof CommanderError;
  if (!isCommanders) warn(messageOf(error));
  if (!isCommanders || error.exitCode !== 0) {
    if (context.json) write(`${JSON.stringify({ error: messageOf(error) })}\n`);
    process.exitCode = isCommanders || error instanceof UsageError ? 2 : 1;
  }
}
