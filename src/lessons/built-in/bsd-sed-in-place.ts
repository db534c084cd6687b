import type { Step } from "../../read/index.ts";
import { type BuiltIn, running } from "./built-in.ts";

const lacksSuffix = ({ argv }: Step): boolean =>
  argv.some((word, at) => word === "-i" && !/^(?:\.\w+|-e)?$/.test(argv[at + 1] ?? ""));

export const bsdSedInPlace: BuiltIn = {
  name: "bsd-sed-in-place",
  advice:
    'When `sed -i` fails with an error that quotes the file\'s name, such as "invalid command code", this is BSD ' +
    "sed, whose `-i` needs a suffix. Use `sed -i '' 's/a/b/' FILE`.",
  why: "BSD sed takes the script for the suffix of a backup, and the file's name for the script.",
  matches: (call) =>
    /^sed: (?:\d+: "|-I or -i may not|-i may not)/m.test(call.output) && running(call, "sed").some(lacksSuffix),
  changes: () => [{ kind: "replace", text: "-i ''", instead: "-i" }],
  covers: ({ text }) => /^(?:-i ?)?(?:''|"")$/.test(text),
};
