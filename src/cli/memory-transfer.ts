import { realpathSync, writeFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type Command, Option } from "commander";
import { shareInto } from "../lessons/team/instructions.ts";
import { shareMemories } from "../lessons/team/share.ts";
import { exportDocument } from "../memory/formats/export.ts";
import type { Remark } from "../memory/formats/imported.ts";
import { importMemories, readMemoryFiles } from "../memory/importing.ts";
import { listMemories } from "../memory/recall.ts";
import { count, shorten } from "../prompt/words.ts";
import { privateWords } from "../skills/scan.ts";
import { FILE_MODE } from "../store/files.ts";
import { type Context, subcommand } from "./context.ts";
import { memoryIds } from "./ids.ts";
import { next } from "./print.ts";
import { findingLines } from "./skills.ts";

const remarkLines = (label: string, remarks: Remark[]): string[] =>
  remarks.map(({ file, line, reason }) => `  ${label} ${file}:${line}: ${reason}`);

export function addTransferCommands(memory: Command, context: Context): void {
  subcommand(
    memory,
    "share <id...>",
    "write memories to the repository's .hardwon/lessons/, after a scan",
    "memory share k3m9x2ab7c",
  )
    .option("--to <file>", "keep them in a marked block of this file instead, such as AGENTS.md")
    .action((typed: string[], { to }: { to?: string }) => {
      using store = context.openAsPerson();
      const ids = memoryIds(store, typed);
      const { root } = store.project;
      const words = privateWords(store.settings.privateTerms, [root]);
      const into = to === undefined ? undefined : resolve(realpathSync(context.directory), to);
      const report = into ? { ...shareInto(store, ids, into, words), file: into } : shareMemories(store, ids, words);
      const { shared, unchanged, findings, file, removed = [] } = report;
      context.print(report, () =>
        findings.length > 0
          ? [
              ...findingLines(findings),
              "Nothing was shared. Take these out with `hardwon memory edit`, and share the new version.",
            ]
          : [
              `Shared ${count(shared.length, "memory", "memories")} in ${file}; ${unchanged.length} already there.`,
              ...(removed.length > 0 ? [`Took out what you have withdrawn: ${removed.join(", ")}.`] : []),
              next(to === undefined ? "git add .hardwon" : "git diff"),
            ],
      );
      if (findings.length > 0) process.exitCode = 1;
    });

  subcommand(memory, "export [file]", "write memories as JSON, to a file or to stdout", "memory export memories.json")
    .addOption(new Option("--state <state>", "which memories").choices(["active", "proposed"]).default("active"))
    .action((file: string | undefined, { state }: { state: "active" | "proposed" }) => {
      using store = context.open();
      const found = listMemories(store.memories, { states: [state] }).filter(({ forgets }) => !forgets);
      const document = exportDocument(found.toReversed());
      const text = JSON.stringify(document, null, 2);
      if (!file) return context.print(document, () => text);
      // Written in place, not renamed into it: the name may be a link or a pipe.
      writeFileSync(file, `${text}\n`, { mode: FILE_MODE });
      context.print(
        { exported: found.length, file },
        () => `Wrote ${count(found.length, "memory", "memories")} to ${file}.`,
      );
    });

  subcommand(
    memory,
    "import <path>",
    "import an export, or another memory plugin's folder, as proposals",
    "memory import .opencode/memory",
  )
    .option("--approve", "make them active at once")
    .action((path: string, { approve = false }: { approve?: boolean }) => {
      using store = context.openAsPerson();
      const files = readMemoryFiles(path, store.project.root);
      const report = importMemories(store.memories, files, {
        approve,
        reason: `from ${shorten(basename(resolve(path)), 200)}`,
      });
      const { imported, duplicates, skipped, unreadable, op } = report;
      const counts = { op, imported, duplicates, skipped: skipped.length, unreadable: unreadable.length };
      const added = approve ? count(imported, "active memory", "active memories") : count(imported, "proposal");
      context.print({ ...counts, skippedLines: skipped, unreadableLines: unreadable }, () => [
        `Imported ${added}; ${duplicates} already known, ${skipped.length} skipped, ${unreadable.length} unreadable.`,
        ...remarkLines("skipped", skipped),
        ...remarkLines("unreadable", unreadable),
        ...(op ? [next(context.suggest(approve ? "memory list" : "memory list --state proposed"))] : []),
      ]);
      if (unreadable.length > 0 && imported + duplicates + skipped.length === 0) process.exitCode = 1;
    });
}
