import { expect, test } from "bun:test";
import { readResult } from "../../src/read/reading.ts";
import { RecordedFacts } from "../../src/runtime/recorded-facts.ts";
import { absent, fails, read, resultOf } from "../lessons/calls.ts";

const ROOT = "/home/me/project";
const NO_PYTHON = absent("python a.py");
const NO_STAGE = fails("./deploy.sh", "Error: STAGE is not set");

function shown(calls, fact, cwd = ROOT) {
  const recorded = new RecordedFacts();
  for (const [at, call] of calls.entries())
    recorded.observe(readResult(resultOf(call, at, ROOT), ROOT, []), resultOf(call, at, ROOT));
  const [kind, name] = fact.split(" ");
  return recorded.at({ cwd, tool: "bash" })({ kind, name, dir: "." });
}

test.each([
  ["nothing", "program python", undefined, []],
  ["the directory", "os linux", true, []],
  ["the directory", "os macos", false, []],
  ["its error", "program python", false, [NO_PYTHON]],
  ["a script's error", "program python", undefined, [absent("./run.sh", "python")]],
  ["an error under another PATH", "program python", undefined, [absent("PATH=bin python a.py", "python")]],
  ["a later pass", "program python", true, [NO_PYTHON, "python b.py"]],
  ["a pass behind a launcher", "program python", false, [NO_PYTHON, "uv run python a.py"]],
  ["a pass in an environment", "program python", false, [NO_PYTHON, "source .venv/bin/activate && python a.py"]],
  ["its error", "variable STAGE", false, [NO_STAGE]],
  ["the bare command's pass", "variable STAGE", undefined, [NO_STAGE, "./deploy.sh"]],
  ["another command's pass", "variable STAGE", false, [NO_STAGE, "./deploy.sh --help"]],
  ["a pass with it in front", "variable STAGE", false, [NO_STAGE, "STAGE=dev ./deploy.sh"]],
  ["a pass after an export", "variable STAGE", false, [NO_STAGE, "export STAGE=dev && ./deploy.sh"]],
  ["a pass after a sourced file", "variable STAGE", false, [NO_STAGE, "source .env && ./deploy.sh"]],
  ["its error", "script lint", false, [fails("npm run lint", 'npm error Missing script: "lint"')]],
  ["zsh's error", "shell zsh", true, [fails("ls *.x", "zsh: no matches found: *.x")]],
  ["bash's error", "shell zsh", false, [NO_PYTHON]],
  ["its error", "bsd cat", true, [fails("cat -A a", "cat: illegal option -- A")]],
  ["a read", "file a.lock", true, [read("a.lock")]],
  ["a listing", "file a.lock", true, ["ls a.lock"]],
  [
    "a refusal, which may not last",
    "port 5432",
    undefined,
    [fails("./a.sh", "Error: connect ECONNREFUSED 127.0.0.1:5432")],
  ],
])("by %s, `%s` is %p", (_, fact, holds, calls) => expect(shown(calls, fact)).toBe(holds));

test("what one system showed says nothing of another", () => {
  expect(shown([NO_PYTHON], "program python", "/Users/me/project")).toBeUndefined();
});
