import { words } from "../../shell/words.ts";
import { needs, type Runner } from "./runner.ts";

export const cc: Runner = {
  name: "cc",
  kind: "build",
  commands: ["gcc", "g++", "cc", "c++", "clang", "clang++"],
  accepts: (args) => args.some((arg) => /\.(?:c|cc|cpp|cxx|m|mm|o|s)$/i.test(arg)) && !args.includes("-E"),
  flags: { valued: words("-o -I -L -l -D -x -include -isystem -MF -framework") },
  fail: /^collect2: error: |^compilation terminated\.$|^\d+ errors? generated\.$|: error: linker command failed/,
  quiet: true,
  errors: [
    {
      line: /^(?<file>\S.*?\.(?:c|cc|cpp|cxx|h|hh|hpp|m|mm)):(?<line>\d+):(?:\d+:)? (?:fatal )?error: (?<message>.+?)(?: \[(?<code>-W[\w=,+-]+)\])?$/,
    },
    { line: /: (?<message>(?:undefined reference to|multiple definition of) [`'‘][^'’]+['’])/ },
    { line: /^Undefined symbols for architecture/, clues: [needs(/^ +(?<message>".+"), referenced from/, 1)] },
    { line: /^\S*\bld(?:\.\w+)?: (?:error: )?(?<message>(?:cannot find|undefined symbol|library not found).+)/ },
  ],
};
