import { code, quoted, shorten } from "../prompt/words.ts";
import { demandsOf, type FactKind } from "./facts.ts";
import { type After, type Before, type Delivery, isFingerprint, type Lesson, listOf, type OneOrMore } from "./form.ts";
import { NAMED_TESTS } from "./named-tests/index.ts";
import { tokensOf } from "./pattern.ts";
import { isPattern } from "./text.ts";

const any = (values: OneOrMore<string> | undefined, show = code): string =>
  listOf(values)
    .map((one) => show(one))
    .join(" or ");
const text = (one: string): string => (isPattern(one) ? `text like ${code(one)}` : quoted(one));
const place = (glob: string): string =>
  glob.startsWith("!")
    ? `any place but ${place(glob.slice(1))}`
    : ({ ".": "the project's root", "**": "the project" }[glob] ?? code(glob));

/** A reader who does not know the patterns must still see how far one reaches. */
function commandPhrase(pattern: string): string {
  const kinds = tokensOf(pattern).map(({ kind }) => kind);
  if (kinds.every((kind) => kind === "word")) return `exactly ${code(pattern)}`;
  const isStart = kinds.length > 1 && kinds.slice(0, -1).every((kind) => kind === "word") && kinds.at(-1) === "rest";
  return isStart
    ? `${code(pattern.replace(/\s*\.\.\.\s*$/, ""))} with any arguments`
    : `any command like ${code(pattern)}`;
}

function conditionPhrases({ command, unless, program, words, where = {}, dir, line, test }: Before): string[] {
  return [
    command ? any(command, commandPhrase) : program ? `any use of ${any(program)}` : "any command",
    command && program && `if the program is ${any(program)}`,
    words?.length && `that holds ${words.map(code).join(" and ")}`,
    ...Object.entries(where).map(([name, wanted]) => `where <${name}> holds ${text(wanted)}`),
    dir && `in ${any(dir, place)}`,
    line && `in a line with ${text(line)}`,
    test && `where ${NAMED_TESTS.get(test)?.says ?? code(test)}`,
    unless && `but not ${any(unless)}`,
  ].flatMap((phrase) => phrase || []);
}

function failurePhrase(after: After, message: string | undefined): string {
  const { output, error, tool, path, edit } = after;
  if (edit) return `${any(edit, place)} has been edited, once until it has been followed`;
  const [first, ...others] = conditionPhrases(after);
  const who =
    tool && !after.command && !after.program ? `the tool ${any(tool)}` : first === "any command" ? "any call" : first;
  const named = (one: string): string =>
    isFingerprint(one)
      ? message
        ? `${quoted(shorten(message, 80))} (${one})`
        : `the error ${one}`
      : `an error of the kind ${quoted(one)}`;
  const errors = [error && any(error, named), output && any(output, text)].filter(Boolean).join(" and ");
  const limits = [
    ...others,
    path && `on ${any(path)}`,
    after.timeoutBelow && `with a time limit below ${after.timeoutBelow} seconds`,
    after.package && "unless it is aimed at another package",
  ].filter(Boolean);
  return `${who}${limits.length > 0 ? ` (${limits.join(", ")})` : ""} fails${errors && ` with ${errors}`}`;
}

const FACTS: Record<FactKind, (name: string, is: string) => string> = {
  file: (name, is) => `${name} ${is} there`,
  program: (name, is) => `${name} ${is} on the PATH`,
  bsd: (name, is) => `${name} ${is} BSD's`,
  package: (name, is) => `${name} ${is} a package of the workspace`,
  ref: (name, is) => `${name} ${is} a branch or a tag`,
  variable: (name, is) => `${name} ${is} set`,
  script: (name, is) => `${name} ${is} a script`,
  port: (name, is) => `port ${name} ${is} open`,
  failing: (name, is) => `a check of the kind ${name} ${is} still failing`,
  facet: (name, is) => `the facet ${name} ${is} true`,
  os: (name, is) => `the system ${is} ${name}`,
  shell: (name, is) => `the shell ${is} ${name}`,
};

/** The names that a test gives mean nothing to a reader, so the test says what becomes of them. */
function rewritePhrase({ before, becomes }: Lesson): string {
  const known = before?.test ? NAMED_TESTS.get(before.test)?.rewrite : undefined;
  const isKnown = known && before?.command === known.command && becomes === known.becomes;
  return isKnown ? known.says : `to ${any(becomes)}`;
}

/** Says where a lesson acts and what it does there. `message` is the text of the error that it names. */
export function sentenceOf(lesson: Lesson, how: Delivery, message?: string): string {
  const { after, before } = lesson;
  const facts = demandsOf(lesson.if).map(({ kind, names, wanted }) =>
    FACTS[kind](any(names), wanted ? "is" : "is not"),
  );
  const commands = before?.finish
    ? "the end of a turn"
    : before?.edit
      ? `an edit of ${any(before.edit, place)}`
      : before && conditionPhrases(before).join(", ");
  const acts = [
    commands && how === "rewrite" && `rewrites ${commands}, ${rewritePhrase(lesson)}`,
    commands && how === "stop" && `stops ${commands}, once`,
    commands && how === "refuse" && `refuses ${commands}, however often it is sent`,
    commands && how === "hint" && !after && `gives its hint with the result of ${commands}`,
    after &&
      `gives its hint when ${listOf(after)
        .map((one, at) => failurePhrase(one, at === 0 ? message : undefined))
        .join(", or when ")}`,
  ].filter(Boolean);
  if (acts.length === 0) return "It is a note for the digest, and acts on no call.";
  return `${facts.length > 0 ? `While ${facts.join(" and ")}, it` : "It"} ${acts.join("; and it ")}.`;
}
