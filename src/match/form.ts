import { z } from "zod";
import { GATE_KINDS } from "../shell/task-names.ts";
import { DELIVERIES, MEMORY_TYPES } from "./vocabulary.ts";

export { DELIVERIES, type Delivery } from "./vocabulary.ts";

export type OneOrMore<T> = T | T[];
export const listOf = <T>(value: OneOrMore<T> | undefined): T[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];
/** The shortest way to write a list. */
export const oneOrMore = <T>(list: T[]): OneOrMore<T> | undefined => (list.length > 1 ? list : list[0]);

/** Built on first use, which most hooks never come to. */
function schemasWithin(maxList: number, maxText: number) {
  const text = z.string().min(1).max(maxText);
  const several = <T extends z.ZodType>(one: T) => z.union([one, z.array(one).min(1).max(maxList)]);
  const texts = (about: string) => several(text).optional().describe(about);

  const conditions = {
    command: texts("The words of one command of the line. `...` is any words or none, and `<name>` is one."),
    unless: texts("Commands to leave out, written as `command` is. Under `after`, any of the line's counts."),
    program: texts("The program that does the work, behind any launcher."),
    words: z.array(text).max(maxList).optional().describe("Words that the command holds, in any order."),
    where: z.record(z.string(), text).optional().describe("For a `<name>`, the text or /pattern/ that it must hold."),
    dir: texts("The directory that the command runs in, as a glob from the project's root. `!` leaves one out."),
    line: text.optional().describe("A text or /pattern/ in the whole command line, as it was typed."),
    test: text.optional().describe("The name of a test that comes with hardwon."),
  };
  const edit = texts("The file that is edited, as a glob from the project's root. `!` leaves one out.");
  const before = z.strictObject({
    ...conditions,
    edit,
    finish: z.literal(true).optional().describe("The agent is about to end its turn. Short: `before: finish`."),
  });
  const after = z.strictObject({
    output: texts("A piece of the output, whatever its case and spacing, or a /pattern/."),
    error: texts("hardwon's name for the error: its fingerprint, or its kind, such as `timeout`."),
    ...conditions,
    edit,
    package: texts("If the command is limited to packages of a workspace, one of them must be one of these."),
    timeoutBelow: z.number().positive().optional().describe("The call's own time limit is below this many seconds."),
    tool: texts("The host's tool that failed: `read`, `search`, `edit`, or its own name."),
    path: texts("The path that such a tool was given, as a glob from the project's root."),
  });

  const known = {
    file: texts("A file that exists, as a glob from the project's root."),
    program: texts("A program that is on the agent's PATH."),
    bsd: texts("A program of which the agent's PATH has BSD's version, as on macOS."),
    variable: texts("A variable that is set in the agent's shell."),
    script: texts("A script in the package.json of the command's directory."),
    package: texts("A package of the workspace, by the name in its package.json or Cargo.toml."),
    ref: texts("A branch or a tag of the repository, such as `main` or `origin/main`."),
    port: several(z.int().min(1).max(65_535)).optional().describe("A port that is open on loopback."),
    failing: several(z.enum(GATE_KINDS))
      .optional()
      .describe("A kind of check that this session has run, and that still fails."),
    os: several(z.enum(["linux", "macos", "darwin", "windows"]))
      .optional()
      .describe("The operating system is one of these."),
    shell: several(z.enum(["bash", "zsh", "sh", "fish", "powershell"]))
      .optional()
      .describe("The agent's shell is one of these."),
    facet: text
      .regex(/^\w[\w.-]{0,63}\.m?js$/, "give the name of a .js file beside this one, with no folder")
      .optional()
      .describe("A JavaScript module beside this file, whose `test` returns true."),
  };
  const facts = z.strictObject({ ...known, not: z.strictObject(known).optional().describe("None of these holds.") });

  const example = z.strictObject({
    run: text.optional().describe("A command line."),
    edit: text.optional().describe("A file that is edited, from the project's root."),
    finish: z.literal(true).optional().describe("The agent ends its turn."),
    dir: text.optional().describe("Where it starts, from the project's root."),
    prints: z.string().max(maxText).optional().describe("What it prints as it fails. Without this, it has not run."),
    exit: z.int().optional().describe("Its exit code, if that is not 1."),
    hangs: z.boolean().optional().describe("It runs into the time limit."),
    tool: text.optional().describe("The host's tool."),
    path: text.optional().describe("What a tool other than the shell was given."),
    unsandboxed: z.boolean().optional().describe("It runs outside the host's sandbox."),
    if: z.union([z.boolean(), facts]).optional().describe("`false` if the lesson's `if` does not hold, or the facts."),
    files: z
      .record(z.string(), z.string().max(maxText))
      .optional()
      .describe("The project's files, each path with its text. With these, the lesson's facet is run."),
    acts: z.boolean().optional().describe("`false` for a near miss."),
    becomes: text.optional().describe("The line that runs in its place."),
    says: text.optional().describe("A piece of what the model is told."),
  });

  const lesson = z.strictObject({
    id: z
      .string()
      .regex(/^\w[\w.-]{0,63}$/, "use up to 64 letters, digits, dots and dashes")
      .describe("Its name. Adding it again supersedes the lesson."),
    say: z
      .string()
      .regex(/\S/, "it is empty")
      .max(4000)
      .describe("All that the model is told. `<name>` is a name that the lesson found."),
    after: several(after)
      .optional()
      .describe("The failure or the edit that it answers with a hint. A list is any of them."),
    before: before.optional().describe("The command or the edit that it acts on before that happens, or `finish`."),
    if: facts.optional().describe("Facts that must all hold."),
    do: z.enum(DELIVERIES).optional().describe("The delivery that it asks for. Only a person grants one."),
    becomes: texts("What the command is rewritten to. A list has one entry for each of `command`."),
    onlyFix: z
      .boolean()
      .optional()
      .describe("Nothing but `say` mends this failure, so no other fix is drafted for it."),
    examples: z.array(example).max(maxList).optional().describe("Its own tests."),
    why: texts("The reasons, for the person who reviews it."),
    from: text.optional().describe("The id of the failed call behind it."),
    type: z.enum(MEMORY_TYPES).optional().describe("The type of the memory that it becomes."),
    scope: text.optional().describe("That memory's topic."),
    tags: z.array(text).optional().describe("Tags to find that memory by."),
  });
  return { lesson, after, before, facts, example };
}

const MAX_LIST = 50;
const MAX_TEXT = 2000;

let built: ReturnType<typeof schemasWithin> | undefined;
export function formSchemas(): ReturnType<typeof schemasWithin> {
  built ??= schemasWithin(MAX_LIST, MAX_TEXT);
  return built;
}

type Part<Name extends keyof ReturnType<typeof schemasWithin>> = z.infer<ReturnType<typeof schemasWithin>[Name]>;

/** A lesson, whoever wrote it. With neither `after` nor `before`, it is a note for the digest. */
export type Lesson = Part<"lesson">;
/** A lesson as it is stored beside its memory, whose content is what it says. Without an id of its own, it has the memory's. */
export type Form = Omit<Lesson, "id" | "say" | "type" | "scope" | "tags"> & { id?: string | undefined };
export type After = Part<"after">;
export type Before = Part<"before">;
export type Needs = Part<"facts">;
export type Example = Part<"example">;

export const isNote = ({ after, before }: Pick<Lesson, "after" | "before">): boolean => !after && !before;

/** Of the names that `error` takes, one that stands for a single error and not for a kind. */
export const isFingerprint = (name: string): boolean => /^[\da-f]{12}$/.test(name);

let unlimited: ReturnType<typeof schemasWithin> | undefined;

/**
 * Whether stored data has a lesson's keys. No text or size is judged: a purge may have put stars into any text, the id too,
 * and a merge may make a list longer than a file's.
 */
export function isForm(data: unknown): boolean {
  unlimited ??= schemasWithin(Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY);
  return data instanceof Object && unlimited.lesson.safeParse({ ...data, id: "id", say: "say" }).success;
}
