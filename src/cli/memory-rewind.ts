import type { Command } from "commander";
import { previewRestore, restore } from "../memory/restore.ts";
import { lastUndoable, operationLog } from "../memory/versions.ts";
import { count, oneLine } from "../prompt/words.ts";
import { Refusal } from "../store/refusal.ts";
import { type Context, subcommand, wholeNumber } from "./context.ts";
import { applyAndTell, reasonOption, undoLine, type Why } from "./memory-changes.ts";
import { logLines } from "./memory-text.ts";

function lastOperation(context: Context): string {
  using store = context.open();
  const last = lastUndoable(store.memories);
  if (!last) throw new Refusal("not-found", "There is nothing to undo.");
  return last.op;
}

export function addRewindCommands(memory: Command, context: Context): void {
  subcommand(memory, "log", "list the operations, newest first", "memory log --limit 20")
    .option("--limit <n>", "at most this many", wholeNumber(1))
    .action(({ limit }: { limit?: number }) => {
      using store = context.open();
      const rows = operationLog(store.memories, limit);
      context.print(rows, () => (rows.length > 0 ? logLines(rows) : "No operations yet."));
    });

  subcommand(memory, "undo [op]", "reverse one operation; by default, your latest", "memory undo t7h2q5vw3z")
    .addOption(reasonOption(false))
    .action((op: string | undefined, why: Why) => {
      const target = op ?? lastOperation(context);
      applyAndTell(context, { action: "undo", target }, why, (_, undone) => `Undid ${undone}.`);
    });

  const GLOBAL = "of the global memories, not the project's";
  subcommand(memory, "snapshot <name>", "name the present state, to restore it later", "memory snapshot before-cleanup")
    .option("--global", GLOBAL)
    .action((target: string, why: Why) =>
      applyAndTell(context, { action: "snapshot", target }, why, () => `Saved snapshot "${target}".`),
    );

  subcommand(
    memory,
    "restore <name>",
    "return to a snapshot; later proposals stay in the queue",
    "memory restore before-cleanup",
  )
    .option("--global", GLOBAL)
    .addOption(reasonOption(false))
    .option("--take-back", "also take back what you have made global since")
    .action((target: string, { takeBack, ...why }: Why & { takeBack?: boolean }) => {
      using store = context.openAsPerson();
      const done = restore(store.memories, { target, takeBack }, { ...why, actor: "person" });
      const { globals, moved } = previewRestore(store.memories, target, why.global);
      const left = count(globals.total, "global memory", "global memories");
      const again = context.suggest(["memory", "restore", target, "--take-back"]);
      context.print({ ...done, stillGlobal: moved.map(({ id }) => id) }, () => [
        `Restored "${target}", which changed ${count(done.changed, "memory", "memories")}. ${undoLine(context, done)}`,
        ...(globals.total > 0
          ? [`It left out ${left} that changed since, which the viewer's History can restore.`]
          : []),
        ...moved.map(
          ({ id, state, content }) =>
            `${id} was made global since, and stays ${state} for every project: ${oneLine(content)}`,
        ),
        ...(moved.length > 0 ? [`To take ${moved.length > 1 ? "them" : "it"} back: ${again}`] : []),
      ]);
    });
}
