import type { Command } from "commander";
import { teach } from "../lessons/queue/decisions.ts";
import { previewOf } from "../lessons/queue/review.ts";
import type { LessonStore } from "../lessons/store.ts";
import { sumOf } from "../lessons/trial/recorded.ts";
import { ruleLesson } from "../lessons/write/rules.ts";
import { adviceLesson, replacementLesson, type Taught } from "../lessons/write/teach.ts";
import { RULE_KINDS, type RuleKind } from "../match/vocabulary.ts";
import type { LessonMemory } from "../memory/memory.ts";
import { previewLines } from "../runtime/review/preview.ts";
import { type Context, subcommand, UsageError } from "./context.ts";
import { undoLine } from "./memory-changes.ts";
import { indent } from "./print.ts";

interface Flags extends Partial<Record<RuleKind, string>> {
  dir?: string;
  error?: string;
  replace?: string;
  with?: string;
  global?: boolean;
}

function lessonFrom(advice: string | undefined, flags: Flags): (store: LessonStore) => Taught {
  const { error, replace, with: by, dir } = flags;
  const [about, ...others] = ([...RULE_KINDS, "error"] as const).filter((flag) => flags[flag] !== undefined);
  if (advice !== undefined && about && others.length === 0 && (replace ?? by ?? dir) === undefined)
    return (store) =>
      about === "error" ? adviceLesson(store, advice, error ?? "") : ruleLesson(about, flags[about] ?? "", advice);
  if (replace !== undefined && by !== undefined && (advice ?? about) === undefined)
    return () => replacementLesson(replace, by, dir);
  throw new UsageError(
    "Give either ADVICE with --error, or --replace with --with, or ADVICE with one of --refuse, --protect, --after-edit and --before-finish.",
  );
}

export function addTeachCommand(program: Command, context: Context): void {
  subcommand(
    program,
    "teach [advice]",
    "teach the fix for an error, a command to run in another's place, or a house rule",
    `teach "Run npm run codegen first" --error "Cannot find module './generated'"\n  hardwon teach --replace "npm install" --with "pnpm install"`,
  )
    .addHelpText(
      "after",
      "\nGive ADVICE with one of --error, --refuse, --protect, --after-edit and --before-finish, or --replace with --with.",
    )
    .option("--error <fingerprint|text>", "the error: its fingerprint, or a piece of its text")
    .option("--replace <words>", "the start of a command to rewrite before it runs")
    .option("--with <words>", "what to run in the place of those words")
    .option("--dir <folder>", "with --replace: only in this folder")
    .option("--refuse <command>", "never run this command; its flags may stand anywhere")
    .option("--protect <glob>", "never edit these files")
    .option("--after-edit <glob>", "give the advice after an edit of these files")
    .option("--before-finish <check>", "hold back the end of a turn, once, while this check fails: test, lint, …")
    .option("--global", "for every project")
    .action((advice: string | undefined, flags: Flags) => {
      const make = lessonFrom(advice, flags);
      using store = context.openAsPerson();
      const done = teach(store, make(store), { global: flags.global });
      const memory = store.memories.get(done.id ?? "") as LessonMemory;
      const preview = previewOf(store, memory, memory.granted ?? "hint");
      const matches = flags.error === undefined ? undefined : sumOf(preview.touched, "times");
      context.print({ ...done, matches, overlaps: preview.overlaps }, () => [
        `Taught ${memory.id}${flags.global ? ", for every project" : ""}${done.replaced ? `, in the place of ${done.replaced}` : ""}:`,
        indent(memory.content),
        ...previewLines(preview),
        undoLine(context, done),
      ]);
    });
}
