import { type NamedTest, ofFailure } from "./named-test.ts";

export const bangEscaped: NamedTest = {
  says: "the output shows `\\!` for a `!` that was typed without a backslash",
  run: ofFailure(
    ({ subject }, output) =>
      !subject.includes("\\!") &&
      [...output.matchAll(/\\(!.{0,3})/g)].some(([, typed = ""]) => subject.includes(typed)),
  ),
};
