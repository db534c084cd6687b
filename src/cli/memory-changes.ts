import { type Command, Option } from "commander";
import type { Done, Origin } from "../memory/memories.ts";
import { MEMORY_TYPES, type Wording } from "../memory/memory.ts";
import type { Operation } from "../memory/operations.ts";
import { twinNotes } from "../memory/write-checks.ts";
import { commaList, count, unbroken } from "../prompt/words.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import { closeThreads } from "../runtime/threads.ts";
import { type Context, subcommand } from "./context.ts";
import { memoryIds, operationId } from "./ids.ts";
import { dim } from "./print.ts";

export type Why = Pick<Origin, "reason" | "global">;

function withFullIds(store: ProjectStore, operation: Operation): Operation {
  if (operation.action === "undo") return { ...operation, target: operationId(store, operation.target) };
  return "ids" in operation ? { ...operation, ids: memoryIds(store, operation.ids) } : operation;
}

export const undoLine = (context: Context, { op }: Pick<Done, "op">): string =>
  dim(`To undo: ${context.suggest(["memory", "undo", op])}`);

/** Carries out a person's operation, and prints what happened and how to undo it. */
export function applyAndTell(
  context: Context,
  operation: Operation,
  { reason, global }: Why,
  said: (done: Done, target: string | undefined) => string,
): void {
  using store = context.openAsPerson();
  const full = withFullIds(store, operation);
  const done = store.memories.apply(full, { actor: "person", reason, global });
  const target = "target" in full ? full.target : undefined;
  context.print(done, () => `${said(done, target)} ${undoLine(context, done)}`);
}

export const namesChanged = (ids: string[], { id }: Done): string =>
  ids.length > 1 ? count(ids.length, "memory", "memories") : (id ?? "");

const DECISIONS = [
  { action: "reject", said: "Rejected", about: "reject proposals; they are not proposed again", reason: undefined },
  { action: "delete", said: "Deleted", about: "hide memories", reason: "no longer true" },
  { action: "block", said: "Blocked", about: "hide memories, and refuse any that repeat them", reason: "bad advice" },
  {
    action: "unblock",
    said: "Unblocked",
    about: "return blocked memories to the state that they had",
    reason: "it was right",
  },
] as const;

export const reasonOption = (required: boolean): Option =>
  new Option("--reason <text>", `why, for the log${required ? " (required)" : ""}`).makeOptionMandatory(required);
export const typeOption = (): Option => new Option("--type <type>", "its type").choices(MEMORY_TYPES);

export function addChangeCommands(memory: Command, context: Context): void {
  subcommand(memory, "add <content>", "add a memory of your own, active at once", `memory add "Use pnpm, never npm"`)
    .addOption(typeOption().default("preference"))
    .option("--scope <scope>", "its topic", "general")
    .option("--tags <a,b>", "tags to find it by", commaList, [])
    .option("--global", "for every project")
    .addOption(reasonOption(false))
    .action((content: string, { type, scope, tags, ...why }: Wording & Why) => {
      using store = context.openAsPerson();
      const body = { type, scope, content, tags };
      const done = store.memories.apply({ action: "add", body }, { ...why, actor: "person" });
      const twins = twinNotes(store.memories, done.id);
      context.print({ ...done, twins }, () => [`Added ${done.id}.`, ...twins, undoLine(context, done)].join(" "));
    });

  for (const { action, said, about, reason } of DECISIONS) {
    subcommand(
      memory,
      `${action} <id...>`,
      about,
      `memory ${action} k3m9x2ab7c${reason ? ` --reason "${reason}"` : ""}`,
    )
      .addOption(reasonOption(Boolean(reason)))
      .action((ids: string[], why: Why) =>
        applyAndTell(context, { action, ids }, why, (done) => `${said} ${namesChanged(ids, done)}.`),
      );
  }

  subcommand(
    memory,
    "merge <id...>",
    "join duplicates into one memory, worded like the first",
    "memory merge k3m9x2ab7c p8w4n6de2f",
  )
    .option("--content <text>", "other wording for the joined memory")
    .addOption(reasonOption(false))
    .action((ids: string[], { content, reason }: Why & { content?: string }) =>
      applyAndTell(context, { action: "merge", ids, content }, { reason }, ({ id }) => `Merged into ${id}.`),
    );

  subcommand(
    memory,
    "close <key...>",
    "close open threads, which `memory recall` lists",
    "memory close t3f9a1c07b",
  ).action((keys: string[]) => {
    using store = context.openAsPerson();
    const closed = closeThreads(store, keys);
    context.print({ closed }, () => closed.map(({ key, text }) => `Closed ${key}: ${unbroken(text)}`));
  });
}
