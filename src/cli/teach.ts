import type { Command } from "commander";
import { teach } from "../lessons/decisions.ts";
import { previewOf } from "../lessons/review.ts";
import { adviceLesson, replacementLesson, type Taught, type Teachable } from "../lessons/teach.ts";
import { sumOf } from "../lessons/touched.ts";
import type { LessonMemory } from "../memory/memory.ts";
import { previewLines } from "../runtime/review/preview.ts";
import { type Context, subcommand, UsageError } from "./context.ts";
import { undoLine } from "./memory-changes.ts";
import { indent } from "./print.ts";

interface Flags {
  error?: string;
  replace?: string;
  with?: string;
  global?: boolean;
}

function lessonFrom(advice: string | undefined, { error, replace, with: by }: Flags): (store: Teachable) => Taught {
  if (advice !== undefined && error !== undefined && (replace ?? by) === undefined)
    return (store) => adviceLesson(store, advice, error);
  if (replace !== undefined && by !== undefined && (advice ?? error) === undefined)
    return () => replacementLesson(replace, by);
  throw new UsageError("Give either ADVICE with --error, or --replace with --with.");
}

export function addTeachCommand(program: Command, context: Context): void {
  subcommand(
    program,
    "teach [advice]",
    "teach the fix for an error, or a command to run in another's place",
    `teach "Run npm run codegen first" --error "Cannot find module './generated'"\n  hardwon teach --replace "npm install" --with "pnpm install"`,
  )
    .option("--error <fingerprint|text>", "the error: its fingerprint, or a piece of its text")
    .option("--replace <words>", "the start of a command to rewrite before it runs")
    .option("--with <words>", "what to run in the place of those words")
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
