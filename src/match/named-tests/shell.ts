import { commandsOf } from "../call.ts";
import { type NamedTest, ofFailure } from "./named-test.ts";

const WINDOWS_PATH = /(?<=^|\s)[A-Za-z]:\\[\w.\\-]{3,}/g;

const IN_TEXT = /\b(?:gh|glab|git commit|rg|grep) [^`]{0,2000}"[^"`]{0,2000}`/;

/** A shell's code for SIGTERM, and the one that Claude Code gives when its shell is ended. */
const ENDED: unknown[] = [143, 144];

/** What BSD sed would read otherwise than GNU sed, and silently: `\s`, `\+`, `\n`, the address `0,`, or a script in a variable. */
const MAY_DIFFER = /\\[A-Za-z+?|<>`']|^0,|\$[\w{(]{2}/;

export const SHELL_TESTS: Record<string, NamedTest> = {
  "backslashes-lost": {
    says: "the output shows a Windows path of the line without its backslashes",
    run: ofFailure(({ subject }, output) =>
      [...subject.matchAll(WINDOWS_PATH)].some(([path]) => output.includes(path.replaceAll("\\", ""))),
    ),
  },
  "backticks-in-text": {
    says: "a message or a search pattern has a backtick inside double quotes",
    run: ofFailure(({ subject }) => IN_TEXT.test(subject)),
  },
  "bang-escaped": {
    says: "the output shows `\\!` for a `!` that was typed without a backslash",
    run: ofFailure(
      ({ subject }, output) =>
        !subject.includes("\\!") &&
        [...output.matchAll(/\\(!.{0,3})/g)].some(([, typed = ""]) => subject.includes(typed)),
    ),
  },
  "ended-itself": {
    says: "the shell was ended by a signal",
    run: ({ call }) => "exit" in call && ENDED.includes(call.exit),
  },
  "path-converted": {
    says: "an argument starts with <typed>",
    run: ({ call, names: { typed = "" } }) =>
      "failure" in call &&
      commandsOf(call).some(({ argv }) =>
        argv.slice(1).some((word) => word.startsWith(typed) || word.includes(`=${typed}`)),
      ),
  },
  "portable-sed": {
    says: "BSD sed reads the script as GNU sed does",
    run: ({ step }) => step?.argv.every((word) => !MAY_DIFFER.test(word)) ?? false,
  },
};
