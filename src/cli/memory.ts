import { type Command, Option } from "commander";
import { createPatch } from "diff";
import { retireTwins } from "../lessons/queue/reach.ts";
import { advise, bestFirst, describe, nearDuplicates, showLesson } from "../lessons/queue/review.ts";
import { MEMORY_TYPES, type Memory, STATES, type State, SWITCH } from "../memory/memory.ts";
import { listMemories, listScopes } from "../memory/recall.ts";
import { operationLog, versionsOf } from "../memory/versions.ts";
import { unbroken } from "../prompt/words.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import { type RecallFilter, recallActive } from "../runtime/recalling.ts";
import { openThreads } from "../runtime/threads.ts";
import { type Context, subcommand, wholeNumber } from "./context.ts";
import { memoryId, packLessonOf } from "./ids.ts";
import { addChangeCommands } from "./memory-changes.ts";
import { addChoiceCommands } from "./memory-choices.ts";
import { addRewindCommands } from "./memory-rewind.ts";
import { detailLines, historyLines, logLines, memoryLines } from "./memory-text.ts";
import { addTransferCommands } from "./memory-transfer.ts";
import { showPackLesson } from "./packs.ts";
import { bold, dim, next } from "./print.ts";

const withFilters = (command: Command): Command =>
  command
    .addOption(new Option("--type <type>", "only this type").choices(MEMORY_TYPES))
    .option("--scope <scope>", "only this scope")
    .option("--tag <tag>", "only those with this tag")
    .option("--limit <n>", "at most this many", wholeNumber(1));

function overviewLines(store: ProjectStore): string[] {
  const scopes = listScopes(store.memories).map(({ scope, count }) => `${unbroken(scope)} (${count})`);
  const threads = openThreads(store).map(
    ({ key, ts, text }) => `${bold(key)}  ${dim(ts.slice(0, 10))}  ${unbroken(text)}`,
  );
  return [
    `Scopes: ${scopes.join(", ") || "none"}`,
    threads.length > 0 ? "Open threads (unreviewed):" : "No open threads.",
    ...threads,
  ];
}

export function addMemoryCommands(program: Command, context: Context): void {
  const memory = subcommand(program, "memory", "list, review and change memories", "memory list --state proposed");

  function printList(store: ProjectStore, found: Memory[], empty: string, last: string[] = []): void {
    const rows = found.map((one) => describe(store, one));
    context.print(rows, () => (rows.length > 0 ? [...rows.flatMap(memoryLines), ...last] : empty));
  }

  withFilters(subcommand(memory, "list", "list memories; proposals come best first", "memory list --state proposed"))
    .addOption(new Option("--state <state>", "only this state").choices([...STATES, "all"]).default("active"))
    .action(({ state, limit, ...filter }: RecallFilter & { state: State | "all" }) => {
      using store = context.open();
      retireTwins(store);
      const states = state === "all" ? undefined : [state];
      if (state === "proposed") {
        const queue = bestFirst(store, listMemories(store.memories, { ...filter, states })).slice(0, limit);
        // A house rule that is approved as a hint does not do its job.
        const { do: asks, after } = queue[0]?.lesson?.form ?? {};
        const asked = !after && (asks === "refuse" || asks === "stop") && asks;
        printList(store, queue, "Nothing waits for review.", [
          next(context.suggest(["memory", "approve", queue[0]?.id ?? "ID", ...(asked ? ["--as", asked] : [])])),
        ]);
        return;
      }
      const hint =
        store.memories.project.index.total("proposed") > 0 ? next(context.suggest("memory list --state proposed")) : "";
      printList(
        store,
        listMemories(store.memories, { ...filter, states, limit }),
        `No ${states ? `${state} ` : ""}memories.${hint}`,
      );
    });

  withFilters(
    subcommand(
      memory,
      "recall [query...]",
      "search active memories; with no query, list scopes and open threads",
      "memory recall parse config",
    ),
  ).action((words: string[], filter: RecallFilter) => {
    using store = context.open();
    const query = words.join(" ");
    if (query.trim() || filter.type || filter.scope || filter.tag)
      printList(store, recallActive(store, query, filter), "Nothing matches.");
    else context.print({ scopes: listScopes(store.memories), threads: openThreads(store) }, () => overviewLines(store));
  });

  subcommand(memory, "show <id>", "show a memory with its evidence", "memory show k3m9x2ab7c").action((id: string) => {
    using store = context.open();
    const packed = packLessonOf(store, id);
    if (packed) return showPackLesson(context, store, packed);
    const found = describe(store, store.memories.get(memoryId(store, id)));
    const near = nearDuplicates(store, found);
    const advice = advise(store, found);
    const shown = showLesson(store, found, advice);
    context.print({ ...found, ...shown, advice, near: near.map((one) => one.id) }, () =>
      detailLines(found, near, advice, shown),
    );
  });

  subcommand(memory, "history <id>", "show every version of a memory, with diffs", "memory history k3m9x2ab7c").action(
    (id: string) => {
      using store = context.open();
      const packed = packLessonOf(store, id);
      if (packed) {
        const { operations } = store.memories.journals()[1] ?? {};
        const ops = [packed.pack, id].flatMap((name) => operations?.naming(SWITCH + name) ?? []).map(({ op }) => op);
        const rows = operationLog(store.memories).filter(({ op }) => ops.includes(op));
        return context.print([{ id, content: packed.lesson.say, pack: packed.pack, operations: rows }], () =>
          rows.length > 0 ? logLines(rows) : `Neither ${id} nor its pack has been switched.`,
        );
      }
      const versions = versionsOf(store.memories, memoryId(store, id));
      const rows = versions.map(({ memory, before, operations }) => {
        const diff = before === undefined ? undefined : createPatch(memory.id, `${before}\n`, `${memory.content}\n`);
        return { ...memory, diff, operations };
      });
      context.print(rows, () => historyLines(versions));
    },
  );

  addChangeCommands(memory, context);
  addChoiceCommands(memory, context);

  addRewindCommands(memory, context);
  addTransferCommands(memory, context);
}
