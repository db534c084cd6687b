import { type Command, Option } from "commander";
import {
  approve,
  type Choice,
  edit,
  edited,
  type MemoryEdit,
  type Narrowing,
  oneLesson,
} from "../lessons/queue/decisions.ts";
import { grantFor } from "../lessons/queue/grants.ts";
import { answersCalls, previewOf, yamlOf } from "../lessons/queue/review.ts";
import { DELIVERIES } from "../match/form.ts";
import { withoutPlace } from "../memory/lesson-changes.ts";
import type { Done } from "../memory/memories.ts";
import type { Memory, Wording } from "../memory/memory.ts";
import { commaList, count } from "../prompt/words.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import { previewLines } from "../runtime/review/preview.ts";
import { Refusal } from "../store/refusal.ts";
import { canAsk, confirm } from "./asking.ts";
import { type Context, subcommand, UsageError } from "./context.ts";
import { chosenEditor, inEditor } from "./editor.ts";
import { memoryId, memoryIds } from "./ids.ts";
import { namesChanged, reasonOption, typeOption, undoLine } from "./memory-changes.ts";
import { warn, write, yellow } from "./print.ts";

/** What a lesson will do once a choice is made. */
function previewOfChoice(store: ProjectStore, memory: Memory, { global }: Choice): string[] {
  if (!answersCalls(memory)) return [];
  const moved = global ? { ...memory, global, lesson: withoutPlace(memory.lesson) } : memory;
  return previewLines(previewOf(store, moved, memory.granted ?? "hint"));
}

/** In a terminal, shows what will happen and asks first. Elsewhere it acts, and gives the lines to show afterwards. */
async function agreed(context: Context, lines: string[], { as, global }: Choice): Promise<string[]> {
  if (!as || !canAsk(context)) return lines;
  write(`${lines.join("\n")}\n`);
  if (await confirm(context, `Make it a ${as}${global ? ", for every project" : ""}?`)) return [];
  throw new Refusal("invalid", "Nothing was changed.");
}

function report(context: Context, done: Done, lines: string[], said: string, { as, global }: Choice): void {
  const how = `${as ? ` as a ${as}` : ""}${global ? ", for every project" : ""}`;
  context.print(done, () => [...lines, `${said}${how}. ${undoLine(context, done)}`]);
}

const NOTHING_TO_EDIT =
  "Give at least one of --content, --type, --scope and --tags, or of --program, --words, --as and --global. With none, a lesson opens in $EDITOR.";

/** The lesson as the person saves it. In a terminal they can go back to a text that will not do, so that it is not lost. */
async function fromEditor(
  context: Context,
  old: Memory,
  choice: Choice & Pick<MemoryEdit, "approve">,
): Promise<MemoryEdit["written"]> {
  if (!answersCalls(old)) throw new UsageError(NOTHING_TO_EDIT);
  for (let text = yamlOf(old); ; ) {
    text = inEditor(text, "yaml");
    if (text.replaceAll("\r\n", "\n").trim() === yamlOf(old).trim())
      throw new Refusal("invalid", "Nothing was changed.");
    try {
      const written = oneLesson(text);
      edited(old, { wording: {}, written, approve: choice.approve }, choice.as);
      return written;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (canAsk(context)) warn(error.message);
      if (!(await confirm(context, "Edit it again?")))
        throw new Refusal("invalid", `${error.message}\nYou wrote:\n${text}`);
    }
  }
}

const withChoices = (command: Command): Command =>
  command
    .addOption(
      new Option(
        "--as <delivery>",
        "hint after a failure, or rewrite, stop once or refuse the call; more than a hint takes one id",
      ).choices(DELIVERIES),
    )
    .option("--global", "for every project");

/** The commands with which a person decides what a lesson does. */
export function addChoiceCommands(memory: Command, context: Context): void {
  withChoices(
    subcommand(
      memory,
      "approve <id...>",
      "approve proposals, so that the agent gets them",
      "memory approve k3m9x2ab7c --as rewrite",
    ),
  )
    .addOption(reasonOption(false))
    .action(async (typed: string[], choice: Choice) => {
      using store = context.openAsPerson();
      const ids = memoryIds(store, typed);
      const only = ids.length === 1 ? store.memories.get(ids[0] ?? "") : undefined;
      const granted = only && (choice.as ? grantFor(only, choice.as, only.id) : only.granted);
      const lines =
        only && !context.json
          ? await agreed(context, previewOfChoice(store, { ...only, granted }, choice), choice)
          : [];
      const done = approve(store, ids, { ...choice, seen: only && { [only.id]: only.updated } });
      report(context, done, lines, `Approved ${namesChanged(ids, done)}`, choice);
    });

  withChoices(
    subcommand(
      memory,
      "edit <id>",
      "supersede a memory with a new version; with no other flag, edit a lesson's YAML in $EDITOR",
      `memory edit k3m9x2ab7c --content "Use pnpm 10" --reason upgraded`,
    ),
  )
    .option("--content <text>", "the new wording")
    .addOption(typeOption())
    .option("--scope <scope>", "the new topic")
    .option("--tags <a,b>", "the new tags, in place of the old", commaList)
    .option("--program <name>", 'let a lesson act only on this program; "" for any')
    .option(
      "--words <words>",
      'let a lesson act only on commands that hold these words; "" for any',
      (text) => text.match(/\S+/g) ?? [],
    )
    .option("--approve", "approve the new version too")
    .addOption(reasonOption(true))
    .action(async (typed: string, flags: Partial<Wording> & Choice & Narrowing & { approve?: boolean }) => {
      const { reason, as, global, approve, program, words, ...wording } = flags;
      const when = (program ?? words) === undefined ? undefined : { program, words };
      const hasFlags = Object.keys(wording).length > 0 || when || as || global;
      if (!hasFlags && !canAsk(context) && !chosenEditor()) throw new UsageError(NOTHING_TO_EDIT);
      using store = context.openAsPerson();
      const old = store.memories.get(memoryId(store, typed));
      const change = {
        id: old.id,
        wording,
        when,
        approve,
        written: hasFlags ? undefined : await fromEditor(context, old, flags),
      };
      const next = edited(old, change, as);
      const examples = change.written?.examples?.length;
      const lines = [
        ...(next.note ? [yellow(`! ${next.note}`)] : []),
        ...(examples ? [`${count(examples, "example")} passed.`] : []),
        ...(context.json ? [] : previewOfChoice(store, next, flags)),
      ];
      const unseen = await agreed(context, lines, flags);
      const done = { ...edit(store, change, { ...flags, seen: { [old.id]: old.updated } }), note: next.note };
      report(context, done, unseen, `${done.id} supersedes ${old.id}`, flags);
    });
}
