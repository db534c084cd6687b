import tab from "@bomb.sh/tab/commander";
import type { Command } from "commander";
import { packLessons, packNames } from "../match/packs/index.ts";
import { subcommand } from "./context.ts";

/** The top-level help, with the commands of daily use first. One that is not named here comes last. */
const HEADINGS: Record<string, string[]> = {
  "Commands:": ["review", "report", "teach", "learn", "draft", "viewer", "status"],
  "Setting up:": ["install", "uninstall", "start", "completion", "repair", "help"],
  "What it knows:": ["memory", "lessons", "errors", "ledger", "evidence", "digest", "unlearn", "purge"],
};
const REST = "Going further:";
const ORDER = Object.values(HEADINGS).flat();

const rankOf = (command: Command): number =>
  ORDER.includes(command.name()) ? ORDER.indexOf(command.name()) : ORDER.length;

/** Adds the commands that are about all the others, which must have been added by now. */
export function addHelpCommands(program: Command): void {
  subcommand(program, "help [command...]", "show a command's options and an example", "help memory approve").action(
    (path: string[]) => void program.parse([...path, "--help"], { from: "user" }),
  );
  const { commands } = tab(program, { completionCommandName: "completion" });
  for (const name of ["packs", "enable", "disable"])
    commands.get(`lessons ${name}`)?.argument(
      "name",
      (complete) => {
        for (const pack of packNames()) complete(pack, "a pack");
        for (const { pack, lesson } of packLessons()) complete(lesson.id, `a lesson of ${pack}`);
      },
      true,
    );
  program.commands
    .find((command) => command.name() === "completion")
    ?.description("print the script that makes Tab complete hardwon's commands in a shell")
    .addHelpText(
      "after",
      "\nExample:\n  hardwon completion fish > ~/.config/fish/completions/hardwon.fish\n  source <(hardwon completion zsh)",
    );

  // Without their arguments, the names leave room for what they do.
  program.configureHelp({ ...program.configureHelp(), subcommandTerm: (command) => command.name() });
  (program.commands as Command[]).sort((a, b) => rankOf(a) - rankOf(b));
  for (const command of program.commands)
    command.helpGroup(Object.keys(HEADINGS).find((heading) => HEADINGS[heading]?.includes(command.name())) ?? REST);
}
