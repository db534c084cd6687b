import { words } from "../../shell/words.ts";
import type { Runner } from "./runner.ts";

export const black: Runner = {
  name: "black",
  kind: "lint",
  commands: ["black"],
  accepts: (args) => args.includes("--check"),
  flags: { filter: words("--exclude --extend-exclude"), valued: words("-l --line-length --config") },
  pass: /^\d+ files? would be left unchanged\.$/,
  fail: /^\d+ files? would (?:be reformatted|fail to reformat).*\.$/,
  conclusive: true,
  errors: [{ line: /^would reformat (?<file>.+)/, formatter: "black" }],
};
