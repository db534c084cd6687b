import type { Change, Lesson } from "../memory/lesson.ts";
import { code, oneLine, quoted, shorten } from "../prompt/words.ts";

type Subject = Pick<Lesson, "command" | "message" | "family" | "changes" | "tool">;

function advice(change: Change): string {
  switch (change.kind) {
    case "prefix":
      return `prefix it with ${code(change.text)}`;
    case "drop":
      return change.wrapper ? `drop the ${code(change.text)} wrapper` : `drop ${code(change.text)}`;
    case "replace":
      return `use ${code(change.text)} instead of ${code(change.instead)}`;
    case "flag":
      return `use ${code(change.text)}`;
    case "directory":
      return change.text === "." ? "run it from the project's root" : `run it from ${code(`${change.text}/`)}`;
    case "first":
      return change.formats ? `run the formatter first (${code(change.text)})` : `run ${code(change.text)} first`;
    case "edit":
      return `edit ${code(change.text)}`;
  }
}

/** How a draft opens: the call and its error. The error is a program's words, so it is quoted. */
export function situationOf({ command, message, family, tool }: Omit<Subject, "changes">): string {
  const call = `${tool ? `${tool} of ` : ""}${code(shorten(oneLine(command), 70))}`;
  return `When ${call} fails ${family ? "on formatting" : `with ${quoted(shorten(message, 120))}`}`;
}

/** A draft's wording: the situation, and the reusable change. */
export function lessonText(lesson: Subject): string {
  const { changes } = lesson;
  if (changes.every(({ kind }) => kind === "edit")) {
    const files = changes.map(({ text }) => code(text)).join(", ");
    return `${situationOf(lesson)}, look at ${files}: editing there has fixed this more than once.`;
  }
  return `${situationOf(lesson)}, ${changes.map(advice).join(" and ")}.`;
}
