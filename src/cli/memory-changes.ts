import { type Command, Option } from "commander";
import { approve, type Choice, edit, type Narrowing } from "../lessons/decisions.ts";
import { adviseDelivery } from "../lessons/prevent/choice.ts";
import type { Done, Origin } from "../memory/memories.ts";
import { MEMORY_TYPES, type Wording } from "../memory/memory.ts";
import type { Operation } from "../memory/operations.ts";
import { DELIVERIES } from "../memory/prevention.ts";
import { commaList, count } from "../prompt/words.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import { type Context, subcommand, UsageError } from "./context.ts";
import { memoryId, memoryIds, operationId } from "./ids.ts";
import { previewLines } from "./memory-text.ts";
import { dim } from "./print.ts";

export type Why = Pick<Origin, "reason" | "global">;

function withFullIds(store: ProjectStore, operation: Operation): Operation {
  if (operation.action === "undo") return { ...operation, target: operationId(store, operation.target) };
  return "ids" in operation ? { ...operation, ids: memoryIds(store, operation.ids) } : operation;
}

/** Carries out a person's operation, and prints what happened and how to undo it. */
export function act(
  context: Context,
  operation: Operation,
  { reason, global }: Why,
  said: (done: Done, target: string | undefined, store: ProjectStore) => string,
): void {
  using store = context.openAsPerson();
  const full = withFullIds(store, operation);
  const done = store.memories.apply(full, { actor: "person", reason, global });
  const target = "target" in full ? full.target : undefined;
  context.print(
    done,
    () => `${said(done, target, store)} ${dim(`To undo: ${context.suggest(["memory", "undo", done.op])}`)}`,
  );
}

/** The same for an approval or an edit, which also shows what a rewrite or a stop that it chose will do. */
function choose(
  context: Context,
  { as, global }: Choice,
  decide: (store: ProjectStore) => Done,
  said: (done: Done) => string,
): void {
  using store = context.openAsPerson();
  const done = decide(store);
  context.print(done, () => [
    ...(as && as !== "hint" ? previewLines(adviseDelivery(store, store.memories.get(done.id ?? ""))) : []),
    `${said(done)}${as ? ` as a ${as}` : ""}${global ? ", for every project" : ""}. ${dim(`To undo: ${context.suggest(["memory", "undo", done.op])}`)}`,
  ]);
}

const withChoices = (command: Command): Command =>
  command
    .addOption(new Option("--as <delivery>", "how a lesson is delivered").choices(DELIVERIES))
    .option("--global", "for every project");

const named = (ids: string[], { id }: Done): string =>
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

const reasonOption = (required: boolean): Option =>
  new Option("--reason <text>", "why, for the log").makeOptionMandatory(required);
const typeOption = (): Option => new Option("--type <type>", "its type").choices(MEMORY_TYPES);

export function addChangeCommands(memory: Command, context: Context): void {
  subcommand(memory, "add <content>", "add a memory of your own, active at once", `memory add "Use pnpm, never npm"`)
    .addOption(typeOption().default("preference"))
    .option("--scope <scope>", "its topic", "general")
    .option("--tags <a,b>", "tags to find it by", commaList, [])
    .option("--global", "for every project")
    .addOption(reasonOption(false))
    .action((content: string, { type, scope, tags, ...why }: Wording & Why) =>
      act(context, { action: "add", body: { type, scope, content, tags } }, why, ({ id }) => `Added ${id}.`),
    );

  withChoices(
    subcommand(
      memory,
      "approve <id...>",
      "approve proposals, so that the agent gets them",
      "memory approve k3m9x2ab7c --as rewrite",
    ),
  )
    .addOption(reasonOption(false))
    .action((ids: string[], choice: Choice) =>
      choose(
        context,
        choice,
        (store) => approve(store, memoryIds(store, ids), choice),
        (done) => `Approved ${named(ids, done)}`,
      ),
    );

  for (const { action, said, about, reason } of DECISIONS) {
    subcommand(
      memory,
      `${action} <id...>`,
      about,
      `memory ${action} k3m9x2ab7c${reason ? ` --reason "${reason}"` : ""}`,
    )
      .addOption(reasonOption(Boolean(reason)))
      .action((ids: string[], why: Why) =>
        act(context, { action, ids }, why, (done) => `${said} ${named(ids, done)}.`),
      );
  }

  withChoices(
    subcommand(
      memory,
      "edit <id>",
      "supersede a memory with a new version",
      `memory edit k3m9x2ab7c --content "Use pnpm 10" --reason upgraded`,
    ),
  )
    .option("--content <text>", "the new wording")
    .addOption(typeOption())
    .option("--scope <scope>", "the new topic")
    .option("--tags <a,b>", "the new tags", commaList)
    .option("--program <name>", 'let a lesson answer only this program; "" for any')
    .option(
      "--words <words>",
      'let a lesson answer only commands that hold these words; "" for any',
      (text) => text.match(/\S+/g) ?? [],
    )
    .option("--approve", "approve the new version too")
    .addOption(reasonOption(true))
    .action((typed: string, flags: Partial<Wording> & Choice & Narrowing & { approve?: boolean }) => {
      const { reason, as, global, approve, program, words, ...wording } = flags;
      const when = (program ?? words) === undefined ? undefined : { program, words };
      if (Object.keys(wording).length === 0 && !when && !as && !global)
        throw new UsageError(
          "Give at least one of --content, --type, --scope and --tags, or of --program, --words, --as and --global.",
        );
      let id = typed;
      choose(
        context,
        flags,
        (store) => {
          id = memoryId(store, typed);
          return edit(store, { id, wording, when, approve }, flags);
        },
        (done) => `${done.id} supersedes ${id}`,
      );
    });

  subcommand(
    memory,
    "merge <id...>",
    "join duplicates into one memory, worded like the first",
    "memory merge k3m9x2ab7c p8w4n6de2f",
  )
    .option("--content <text>", "other wording for the joined memory")
    .addOption(reasonOption(false))
    .action((ids: string[], { content, reason }: Why & { content?: string }) =>
      act(context, { action: "merge", ids, content }, { reason }, ({ id }) => `Merged into ${id}.`),
    );
}
