import { code } from "../prompt/words.ts";
import { type After, type Before, type Delivery, type Lesson, listOf } from "./form.ts";
import { NAMED_TESTS } from "./named-tests/index.ts";
import { narrownessOf, patternOf, type Token } from "./pattern.ts";
import { patternProblem } from "./text.ts";

/** What is wrong with a lesson that has the right keys. `path` leads to the key. */
export interface Problem {
  path: (string | number)[];
  message: string;
}

type Path = Problem["path"];

/** Each text of a key, with its path. */
const entriesOf = (value: string | string[] | undefined, path: Path): [string, Path][] =>
  listOf(value).map((text, at) => [text, Array.isArray(value) ? [...path, at] : path]);

const rests = (tokens: Token[]): number => tokens.filter(({ kind }) => kind === "rest").length;
const namesIn = (tokens: Token[]): string[] => tokens.flatMap((token) => (token.kind === "name" ? token.name : []));

/** Pasted from a web page, it looks like a gap between two words and is none. */
function* spaceProblems(entries: [string, Path][]): Generator<Problem> {
  for (const [text, path] of entries)
    if (/^[^'"]*\u00a0/.test(text)) yield { path, message: "it has a no-break space. Use a plain one" };
}

function* conditionProblems(conditions: After | Before, path: Path): Generator<Problem> {
  const { command, unless, program, where = {}, line, test, output }: After = conditions;
  const commands = [...entriesOf(command, [...path, "command"]), ...entriesOf(unless, [...path, "unless"])];
  yield* spaceProblems(commands);
  for (const [text, at] of commands) {
    if (patternOf(text)?.setup.length !== 0)
      yield { path: at, message: "give the words of one command, with no pipe, list or redirection" };
  }
  const patterns = [
    ...entriesOf(output, [...path, "output"]),
    ...entriesOf(line, [...path, "line"]),
    ...Object.entries(where).flatMap(([name, text]) => entriesOf(text, [...path, "where", name])),
  ];
  for (const [text, at] of patterns) {
    const problem = text.trim() ? patternProblem(text) : "it is empty";
    if (problem) yield { path: at, message: `the pattern cannot be used: ${problem}` };
  }
  const written = [command, output].flatMap(listOf).join(" ");
  for (const name of Object.keys(where).filter((one) => !written.includes(`<${one}>`)))
    yield { path: [...path, "where", name], message: `no <${name}> stands in \`command\` or \`output\`` };
  for (const [, at] of entriesOf(program, [...path, "program"]).filter(([name]) => /[\s/]/.test(name)))
    yield { path: at, message: "give the program by its name alone, such as npm" };
  if (test && !NAMED_TESTS.has(test))
    yield {
      path: [...path, "test"],
      message: `there is no such test. There are: ${[...NAMED_TESTS.keys()].join(", ")}`,
    };
}

function* becomesProblems({ before = {}, becomes }: Lesson): Generator<Problem> {
  const commands = listOf(before.command);
  yield* spaceProblems(entriesOf(becomes, ["becomes"]));
  if (commands.length === 0) return yield { path: ["becomes"], message: "it needs a `command` under `before`" };
  if (Array.isArray(becomes) && becomes.length !== commands.length)
    return yield { path: ["becomes"], message: "give one for all of `command`, or one for each" };
  for (const [at, command] of commands.entries()) {
    const [text, path] = entriesOf(becomes, ["becomes"]).at(Array.isArray(becomes) ? at : 0) ?? ["", []];
    const [from = [], to] = [patternOf(command)?.tokens, patternOf(text)];
    const unknown = namesIn(to?.tokens ?? []).find((name) => !before.test && !namesIn(from).includes(name));
    if (!to) yield { path, message: "give one command. Others may stand before it, joined with &&" };
    else if (to.setup.some((step) => /^(?:cd|pushd|popd)\b/.test(step)))
      yield { path, message: "a `cd` would move the rest of the line too" };
    else if (rests(to.tokens) !== rests(from) || to.setup.some((step) => step.split(" ").includes("...")))
      yield {
        path,
        message: `its last command needs as many \`...\` as ${code(command)} has, so that no word is lost`,
      };
    else if (unknown) yield { path, message: `${code(command)} has no <${unknown}>` };
    else if (text.trim() === command.trim()) yield { path, message: "it is the same as the command" };
  }
}

function* aloneProblems(conditions: After | Before, own: string, path: Path): Generator<Problem> {
  const other = Object.keys(conditions).find((key) => key !== own);
  if (other) yield { path: [...path, other], message: `it cannot stand beside ${code(own)}. Write a lesson for each` };
}

/** What the schema cannot say. */
export function* problemsOf(lesson: Lesson): Generator<Problem> {
  const { after, before, becomes, examples = [] } = lesson;
  for (const [at, one] of listOf(after).entries()) {
    const path = Array.isArray(after) ? ["after", at] : ["after"];
    if (one.edit) yield* aloneProblems(one, "edit", path);
    else if (!(one.output ?? one.error ?? one.command ?? one.program ?? one.test ?? one.tool))
      yield { path, message: "it would answer every failure. Give `output`, `error` or `command`" };
    yield* conditionProblems(one, path);
  }
  if (before?.edit || before?.finish) {
    yield* aloneProblems(before, before.edit ? "edit" : "finish", ["before"]);
    if (before.finish && lesson.do !== "stop")
      yield { path: ["do"], message: "the end of a turn can only be held back, once. Write `do: stop`" };
  } else if (before) {
    const isOpen = (text: string): boolean =>
      narrownessOf(patternOf(text)?.tokens ?? [{ kind: "word", text, value: text }]) === 0;
    if (!(before.program ?? before.test) && listOf(before.command ?? "...").some(isOpen))
      yield { path: ["before"], message: "it would act on every command. Give a `command`" };
    yield* conditionProblems(before, ["before"]);
  }
  if (becomes) yield* becomesProblems(lesson);
  const lack = lackFor(lesson.do ?? "hint", lesson);
  if (lack) yield { path: ["do"], message: `a ${lesson.do} needs ${lack}` };
  if (lesson.if && !after && !before) yield { path: ["if"], message: "it needs an `after` or a `before` beside it" };
  for (const [at, { run, edit, finish, tool, prints, acts, becomes: result }] of examples.entries()) {
    if (!(run ?? edit ?? finish) && !(tool && prints))
      yield { path: ["examples", at], message: "give the command as `run`, or the file as `edit`" };
    if (result && acts === false) yield { path: ["examples", at], message: "it has both `becomes` and `acts: false`" };
  }
}

/** The key that a lesson lacks for a delivery, if any. */
export function lackFor(how: Delivery, { before, becomes }: Pick<Lesson, "before" | "becomes">): string | undefined {
  if (how !== "hint" && !before) return "`before`";
  if (how === "refuse" && before?.finish) return "a command or an edit under `before`";
  return how === "rewrite" && !becomes ? "`becomes`" : undefined;
}
