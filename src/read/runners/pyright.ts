import { words } from "../../shell/words.ts";
import type { Runner } from "./runner.ts";

export const pyright: Runner = {
  name: "pyright",
  kind: "typecheck",
  commands: ["pyright", "basedpyright"],
  flags: { config: words("-p --project"), valued: words("--pythonversion --pythonpath --level") },
  pass: /^0 errors, \d+ warnings?, \d+ (?:informations?|notes?)/,
  fail: /^[1-9]\d* errors?, \d+ warnings?, \d+ (?:informations?|notes?)/,
  conclusive: true,
  errors: [{ line: /^ +(?<file>\S.*?\.pyi?):(?<line>\d+):\d+ - error: (?<message>.+?)(?: \((?<code>report\w+)\))?$/ }],
};
