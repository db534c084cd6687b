import { words } from "../../shell/words.ts";
import type { Runner } from "./runner.ts";

export const mypy: Runner = {
  name: "mypy",
  kind: "typecheck",
  commands: ["mypy"],
  flags: {
    workspace: words("-p --package -m --module"),
    filter: words("--exclude --disable-error-code"),
    valued: words("--config-file --python-version --cache-dir --follow-imports"),
  },
  pass: /^Success: no issues found in /,
  fail: /^Found [1-9]\d* errors? in \d+ files? \(/,
  conclusive: true,
  errors: [
    { line: /^(?<file>\S.*?\.pyi?):(?<line>\d+)(?::\d+)?: error: (?<message>.+?)(?: {2}\[(?<code>[\w-]+)\])?$/ },
  ],
};
