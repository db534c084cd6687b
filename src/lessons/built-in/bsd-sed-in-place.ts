import type { Change } from "../../memory/lesson.ts";
import type { Step } from "../../read/index.ts";
import { argumentsFor, type BuiltIn, running } from "./built-in.ts";

const lacksSuffix = ({ argv }: Step): boolean =>
  argv.some((word, at) => word === "-i" && !/^(?:\.\w+|-e)?$/.test(argv[at + 1] ?? ""));

const FIX: Change = { kind: "replace", text: "-i ''", instead: "-i" };

/** What BSD sed would read otherwise than GNU sed, and silently: `\s`, `\+`, `\n`, the address `0,`, or a script in a variable. */
const MAY_DIFFER = /\\[A-Za-z+?|<>`']|^0,|\$[\w{(]{2}/;

function onlyLacksSuffix(args: string[]): boolean {
  const next = args.includes("-i") ? (args[args.indexOf("-i") + 1] ?? "") : "";
  return /^(?:-E$|s[/|#@,:]|\/.+\/|\d[\d,$]*[ds])/.test(next) && !args.some((word) => MAY_DIFFER.test(word));
}

export const bsdSedInPlace: BuiltIn = {
  name: "bsd-sed-in-place",
  advice:
    'When `sed -i` fails with an error that quotes the file\'s name, such as "invalid command code", this is BSD ' +
    "sed, whose `-i` needs a suffix. Use `sed -i '' 's/a/b/' FILE`.",
  why: "BSD sed takes the script for the suffix of a backup, and the file's name for the script.",
  matches: (call) =>
    /^sed: (?:\d+: "|-I or -i may not|-i may not)/m.test(call.output) && running(call, "sed").some(lacksSuffix),
  changes: () => [FIX],
  before: (step) => (onlyLacksSuffix(argumentsFor(step, "sed") ?? []) ? [FIX] : undefined),
  covers: ({ text }) => /^(?:-i ?)?(?:''|"")$/.test(text),
};
