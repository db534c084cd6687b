import { code, oneLine, quoted, shorten } from "../../prompt/words.ts";
import { REDACTED } from "../../redact/secrets.ts";
import type { Change, FailedSample, Fix } from "./fix.ts";

/** `program` is set if the lesson is about that program alone. */
type About = Pick<FailedSample, "head"> & { program: string | undefined };

const SECRET_VARIABLE = /(?<![\w-])([A-Za-z_]\w*)=(["']?)\[REDACTED\]\2(?= |$)/g;

/** Advice that would have `[REDACTED]` typed says what to set instead. */
function withoutSecrets(change: Change, about: About): string {
  if (change.kind === "drop" || !change.text.includes(REDACTED)) return advice(change, about);
  const names = [...change.text.matchAll(SECRET_VARIABLE)].map(([, name = ""]) => code(name));
  const rest = change.text.replace(SECRET_VARIABLE, "").trim();
  if (names.length > 0 && !rest.includes(REDACTED)) {
    const set = `set ${names.join(" and ")} (${names.length > 1 ? "secrets" : "a secret"}, not stored here)`;
    if (/^(?:export|env)?[\s&;]*$/.test(rest)) return set;
    if (change.kind === "prefix" && !/^export\b|&&|;/.test(rest))
      return `${set} and ${advice({ ...change, text: rest }, about)}`;
  }
  const [, name, value = ""] = /^(?:export )?([A-Za-z_]\w*)=(\S+)(?: &&)?$/.exec(change.text) ?? [];
  return `${name ? `set ${code(name)} to ${code(value)}` : advice(change, about)}, with the secret in place of ${REDACTED}`;
}

function advice(change: Change, { program: owner, head = "" }: About): string {
  switch (change.kind) {
    case "prefix":
      return `prefix it with ${code(change.text)}`;
    case "drop":
      return change.wrapper ? `drop the ${code(change.text)} wrapper` : `drop ${code(change.text)}`;
    case "replace": {
      // A short flag means nothing without its program.
      const program =
        owner && /^-\w/.test(change.instead)
          ? `${[owner, ...(head.split(`${owner} `)[1]?.match(/^[a-z][a-z ]*[a-z](?= |$)/) ?? [])].join(" ")} `
          : "";
      return `use ${code(program + change.text)} instead of ${code(program + change.instead)}`;
    }
    case "quote":
      return `quote that word, as in ${code(change.text)}`;
    case "flag":
      return `use ${code(change.text)}`;
    case "directory":
      return change.text === "." ? "run it from the project's root" : `run it from ${code(`${change.text}/`)}`;
    case "first": {
      const step = change.formats ? `run the formatter first (${code(change.text)})` : `run ${code(change.text)} first`;
      return change.atRoot ? `${step}, from the project's root` : step;
    }
    case "edit":
      return `edit ${code(change.text)}`;
    case "option":
      return change.name === "timeout"
        ? `give the call a timeout of ${change.text} seconds`
        : "ask to run it outside the sandbox";
    case "shell":
      return `do it in the shell with ${code(change.text)}`;
  }
}

/** How a draft opens: the call and its error. The error is a program's words, so it is quoted. */
function situationOf({ command, head = command, message, formatting, tool }: FailedSample): string {
  const name = code(shorten(oneLine(head), 70));
  const call = !tool ? name : /^(?:read|search|edit)$/.test(tool) ? `${tool} of ${name}` : `the ${code(tool)} tool`;
  return `When ${call} fails ${formatting ? "on formatting" : `with ${quoted(shorten(message, 120))}`}`;
}

/** A draft's wording: the situation, and the reusable change. */
export function lessonText(fix: Fix, program: string | undefined): string {
  const { changes, head } = fix;
  if (changes.every(({ kind }) => kind === "edit")) {
    const files = changes.map(({ text }) => code(text)).join(", ");
    return `${situationOf(fix)}, look at ${files}: editing there has fixed this more than once.`;
  }
  return `${situationOf(fix)}, ${changes.map((change) => withoutSecrets(change, { head, program })).join(" and ")}.`;
}

/** What a lesson advises, without the opening that a draft has. */
export function adviceIn(content: string, failed: FailedSample): string {
  const situation = failed.command || failed.tool ? situationOf(failed) : undefined;
  return situation && content.startsWith(situation) ? content.slice(situation.length) : content;
}
