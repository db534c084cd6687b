import { type Command, InvalidArgumentError } from "commander";
import { agentVariableIn } from "../hosts/list.ts";
import { hasTeamLessons } from "../lessons/team/file.ts";
import { followBranch } from "../lessons/team/follow.ts";
import { receiveShared } from "../lessons/team/receive.ts";
import { commandLine } from "../prompt/words.ts";
import { ProjectStore } from "../runtime/project-store.ts";
import { loadSettings, type Settings } from "../runtime/settings.ts";
import { systemClock } from "../store/clock.ts";
import { storeHome } from "../store/home.ts";
import { type Project, Projects } from "../store/projects.ts";
import { messageOf, Refusal } from "../store/refusal.ts";
import { warn, write } from "./print.ts";

/** The command line itself is wrong, which is exit code 2. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}

/** What every command shares: the global options, the store, and how to print. */
export class Context {
  home = storeHome(process.env);
  readonly #program: Command;

  constructor(program: Command) {
    this.#program = program;
  }

  get json(): boolean {
    return Boolean(this.#program.opts().json);
  }

  get inAgentShell(): boolean {
    return Boolean(agentVariableIn(process.env));
  }

  /** The value of `--project`, if it was given. */
  get namedDirectory(): string | undefined {
    return this.#program.opts().project;
  }

  get directory(): string {
    return this.namedDirectory ?? process.cwd();
  }

  /** A command that only reads leaves no trace of a project that is new. */
  project(access: "read" | "write"): Project {
    const project = new Projects(this.home).open(this.directory, { create: access === "write" });
    // A teammate's lessons are stored as they arrive, whatever the command.
    return hasTeamLessons(project.root) ? new Projects(this.home).open(this.directory, { create: true }) : project;
  }

  /** Unlike the plugin, the CLI stops at a bad setting. */
  settings(root?: string): Settings {
    const { settings, problems } = loadSettings(process.env, root);
    if (problems.length > 0) throw new Refusal("invalid", problems.join("\n"));
    return settings;
  }

  /** The store, without a look at the team's lessons. */
  bareStoreOf(project: Project): ProjectStore {
    return new ProjectStore({
      home: this.home,
      project,
      settings: this.settings(project.root),
      clock: systemClock,
    });
  }

  /** For a command that opens the store in its own way, and names its faults itself. */
  follow(): void {
    try {
      using store = this.bareStoreOf(new Projects(this.home).open(this.directory, { create: false }));
      for (const { text } of followBranch(store)) warn(text);
    } catch {
      // The command goes on with the lessons as they were.
    }
  }

  storeOf(project: Project): ProjectStore {
    const store = this.bareStoreOf(project);
    try {
      for (const { text } of followBranch(store)) warn(text);
      for (const problem of receiveShared(store).problems) warnOfLines(problem.file, [problem]);
    } catch (error) {
      // The command that was asked for may well work without them.
      warn(`the team's lessons were not read: ${messageOf(error)}`);
    }
    return store;
  }

  open(access: "read" | "write" = "read"): ProjectStore {
    return this.storeOf(this.project(access));
  }

  /** Guards against an agent approving its own work by accident. It is no security boundary. */
  requirePerson(): void {
    if (!this.inAgentShell) return;
    throw new Refusal(
      "invalid",
      `Refused: this is an agent's shell (${agentVariableIn(process.env)} is set), and only a person may approve. Run it in your own terminal.`,
    );
  }

  /** Opens the store for something that only a person may do. */
  openAsPerson(): ProjectStore {
    this.requirePerson();
    return this.open("write");
  }

  /** Prints a command's result: the value with `--json`, and otherwise the lines. */
  print(value: unknown, lines: () => string | string[]): void {
    const text = this.json ? JSON.stringify(value) : [lines()].flat().join("\n");
    if (text) write(`${text}\n`);
  }

  /** A command for the user to type, for the same project. Words that hold a value come as a list. */
  suggest(words: string | string[], directory = this.namedDirectory): string {
    const all = typeof words === "string" ? words.split(" ") : words;
    return commandLine(...all, ...(directory ? ["--project", directory] : []));
  }
}

/** Adds a subcommand, with the example that its help shows. */
export function subcommand(parent: Command, usage: string, description: string, example: string): Command {
  return parent.command(usage).description(description).addHelpText("after", `\nExample:\n  hardwon ${example}`);
}

export const wholeNumber =
  (least: number, most = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      `Give a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : " up"}.`,
    );
  };

/** Names the lines of a file in `.hardwon/` that could not be read. */
export function warnOfLines(file: string, problems: { line?: number | undefined; reason: string }[]): void {
  for (const { line, reason } of problems)
    warn(`${line ? `line ${line} of ` : ""}.hardwon/${file} was not read: ${reason}`);
}

export function isoArgument(text: string): string {
  if (!/^\d{4}-\d\d-\d\d/.test(text) || Number.isNaN(Date.parse(text)))
    throw new InvalidArgumentError("Give a date such as 2026-01-31.");
  return new Date(text).toISOString();
}
