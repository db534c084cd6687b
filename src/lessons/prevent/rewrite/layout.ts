import type { Step } from "../../../read/types.ts";
import { programName } from "../../../shell/paths.ts";
import type { TypedWord } from "../../../shell/sites.ts";
import { wrappersOf } from "../../../shell/steps.ts";
import { unwrap } from "../../../shell/unwrap.ts";
import { isAssignment } from "../../../shell/words.ts";

/** The words of a wrapper or of the program, unquoted, and the index of the first. */
export interface Layer {
  at: number;
  argv: string[];
  program: string;
}

export const stepOf = (call: Pick<Step, "env" | "wrapper" | "argv">): Step => ({
  text: "",
  dir: ".",
  verdict: "UNKNOWN",
  ...call,
});

/** Says which of a command's words are whose. */
export function layoutOf(words: TypedWord[]): { env: string[]; wrappers: Layer[]; own: Layer } {
  const values = words.map(({ value }) => value);
  let at = 0;
  const next = (argv: string[]): Layer => {
    while (isAssignment(values[at] ?? "")) at++;
    at += argv.length;
    return { at: at - argv.length, argv, program: programName(argv[0]) };
  };
  const start = next([]).at;
  const call = unwrap(values.slice(0, start), values.slice(start));
  return { env: call.env, wrappers: wrappersOf(stepOf(call)).map(next), own: next(call.argv) };
}

/** Every index at which `run` stands, typed the same way. */
export const placesOf = (words: TypedWord[], run: TypedWord[]): number[] =>
  [...words.keys()].filter((at) => run.every(({ text }, offset) => words[at + offset]?.text === text));

const isBlank = ({ gap }: TypedWord): boolean => /^(?:[ \t]|\\\n)*$/.test(gap);

/** Puts words in the place of `count` others. Undefined if a redirection stands among those. */
export function spliced(words: TypedWord[], at: number, count: number, put: TypedWord[]): TypedWord[] | undefined {
  const gone = words.slice(at, at + count);
  if (!gone.slice(put.length > 0 ? 1 : 0).every(isBlank)) return undefined;
  const fresh = put.map((word, offset) => ({ ...word, gap: (offset === 0 && gone[0]?.gap) || " " }));
  const all = words.toSpliced(at, count, ...fresh);
  return all.map((word, index) => ({ ...word, gap: index === 0 && isBlank(word) ? "" : word.gap || " " }));
}
