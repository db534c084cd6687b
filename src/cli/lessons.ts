import type { Command } from "commander";
import { type Context, subcommand } from "./context.ts";
import { addTestCommand } from "./lessons-test.ts";

export function addLessonCommands(program: Command, context: Context): void {
  const lessons = subcommand(program, "lessons", "work with lessons that are written as YAML", "lessons test");
  addTestCommand(lessons, context);
}
