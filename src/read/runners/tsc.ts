import { words } from "../../shell/words.ts";
import type { Runner } from "./runner.ts";

export const tsc: Runner = {
  name: "tsc",
  kind: "typecheck",
  commands: ["tsc", "vue-tsc", "tsgo"],
  accepts: (args) => !args.some((arg) => arg === "-w" || arg === "-v" || arg === "--clean"),
  kindFor: (args) =>
    args.some((arg) => /^(?:-b|--build|--outDir)$/.test(arg)) && !args.includes("--noEmit") ? "build" : undefined,
  flags: {
    config: words("-p --project"),
    valued: words("--outDir --target -t --module -m --moduleResolution --lib --jsx --types --rootDir"),
    ignored: words("true false"),
  },
  fail: /^Found [1-9]\d* errors? in /,
  quiet: true,
  errors: [
    { line: /^\s*(?<file>\S.*?)\((?<line>\d+),\d+\): error (?<code>TS\d+): (?<message>.+)/ },
    { line: /^\s*(?<file>\S.*?):(?<line>\d+):\d+ - error (?<code>TS\d+): (?<message>.+)/ },
    { line: /^error (?<code>TS\d+): (?<message>.+)/ },
  ],
};
