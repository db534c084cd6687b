import type { TypedWord } from "../../../shell/sites.ts";
import { isFlag, onlyTimes, sameWords } from "../../../shell/steps.ts";
import { findTask, PACKAGE_MANAGERS } from "../../../shell/tasks.ts";
import { isAssignment, splitFlag } from "../../../shell/words.ts";
import { type Layer, layoutOf, placesOf, spliced } from "./layout.ts";

// Each function gives the words with a change made, the same words if they have it already, or undefined if it does not fit.
type Words = TypedWord[];

const valuesOf = (words: Words): string[] => words.map(({ value }) => value);
const nameOf = (word = ""): string => splitFlag(word)[0];

/** What it starts sees neither this shell's variables nor its programs. */
const isolates = ({ program, argv }: Layer): boolean =>
  /^(?:sudo|docker(?:-compose)?)$/.test(program) || (program === "env" && argv.length > 1);

function withVariable(words: Words, variable: TypedWord, exported: string[]): Words | undefined {
  const { env, wrappers } = layoutOf(words);
  const had = [...exported, ...env].findLast((word) => nameOf(word) === nameOf(variable.value));
  if (had !== undefined) return had === variable.value ? words : undefined;
  return wrappers.some(isolates) ? undefined : spliced(words, 0, 0, [variable]);
}

function withWrapper(words: Words, wrapper: Words): Words | undefined {
  const { wrappers, own } = layoutOf(words);
  const added = valuesOf(wrapper);
  if (placesOf(words, wrapper).some((at) => at <= own.at)) return words;
  if (wrappers.some(({ argv }) => argv[0] === added[0])) return onlyTimes(added) ? words : undefined;
  if (wrappers.some(isolates)) return undefined;
  const inner = wrappers.find(({ argv, program }) => !onlyTimes(argv) && !/^(?:env|nohup|xargs)$/.test(program));
  // These start a package or a module, which another wrapper is not.
  const needsName =
    added.at(-1) === "-m" || /^(?:p?npx|bunx|uvx)$/.test(added[0] ?? "") || PACKAGE_MANAGERS.has(added[0] ?? "");
  return inner && needsName ? undefined : spliced(words, (inner ?? own).at, 0, wrapper);
}

/** Variables go before the command's own, and a wrapper after them. `exported` are those that the line has set before. */
export function withPrefix(words: Words, prefix: Words, exported: string[]): Words | undefined {
  const start = prefix.findIndex(({ text }) => !isAssignment(text));
  const variables = start === -1 ? prefix : prefix.slice(0, start);
  return variables.reduceRight(
    (all, variable) => all && withVariable(all, variable, exported),
    start === -1 ? words : withWrapper(words, prefix.slice(start)),
  );
}

/** Whether a run of words that starts here is the command's own: a name counts only where a program stands. */
function isOwn(words: Words, at: number): boolean {
  const { wrappers, own } = layoutOf(words);
  const text = words[at]?.text ?? "";
  if ([...wrappers, own].some((layer) => layer.at === at)) return true;
  if (/^[\w-]+$/.test(text) && !isFlag(text)) return false;
  const isPastOptions = own.argv.slice(0, Math.max(at - own.at, 0)).includes("--");
  return !isFlag(text) || !isPastOptions || own.program === "cargo" || findTask(own.argv) !== undefined;
}

export function withReplaced(words: Words, old: Words, fresh: Words): Words | undefined {
  const done = placesOf(words, fresh);
  const isDone = (at: number): boolean => done.some((from) => from <= at && at + old.length <= from + fresh.length);
  const [at, ...others] = placesOf(words, old).filter((place) => isOwn(words, place) && !isDone(place));
  if (at === undefined) return done.length > 0 ? words : undefined;
  return others.length > 0 ? undefined : spliced(words, at, old.length, fresh);
}

export function withQuoted(words: Words, [old, ...more]: Words, [fresh, ...others]: Words): Words | undefined {
  if (!old || !fresh || more.length + others.length > 0) return undefined;
  if (!words.some(({ text, value }) => text === old.text || value === fresh.value)) return undefined;
  return words.map((word) => (word.text === old.text ? { ...fresh, gap: word.gap } : word));
}

/** A time limit, a flag or a variable goes whatever its value is. */
export function withDropped(words: Words, dropped: Words): Words | undefined {
  const { wrappers, own } = layoutOf(words);
  const gone = valuesOf(dropped);
  const [first = ""] = gone;
  if (!isFlag(first) && !isAssignment(first)) {
    const layer = wrappers.find(({ argv }) => argv[0] === first);
    if (!layer) return words.some(({ text }) => text === first) ? undefined : words;
    const rest = words[layer.at + layer.argv.length]?.text ?? "";
    const isWhole = onlyTimes(gone) || sameWords(layer.argv, gone);
    // Behind another wrapper, a variable would be taken for the program.
    return isWhole && !(isAssignment(rest) && layer !== wrappers[0])
      ? spliced(words, layer.at, layer.argv.length, [])
      : undefined;
  }
  const [at, ...others] = [...words.keys()].filter(
    (place) => nameOf(words[place]?.text) === nameOf(first) && isOwn(words, place),
  );
  if (at === undefined) return words;
  const found = valuesOf(words.slice(at, at + gone.length));
  const isAlike =
    found.length === gone.length && found[0]?.includes("=") === first.includes("=") && !found.slice(1).some(isFlag);
  const takesProgram = at < own.at && at + gone.length > own.at;
  return isAlike && !takesProgram && others.length === 0 ? spliced(words, at, gone.length, []) : undefined;
}
