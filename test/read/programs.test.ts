import { expect, test } from "bun:test";
import { RUNNERS } from "../../src/read/runners/index.ts";
import { parseCommandLine } from "../../src/shell/parse.ts";
import { has, namesWith, shareRow, wordsFor } from "../../src/shell/programs.ts";
import { wrapperKind, wrappersOf } from "../../src/shell/steps.ts";

const CALLS = RUNNERS.flatMap(({ commands }) => commands.map((command) => command.split(" ")));

test("the table names the programs of the runners, and no others", () => {
  expect(new Set(namesWith("judges"))).toEqual(new Set(CALLS.map(([program]) => program)));
});

test("the table names every subcommand that a runner reads", () => {
  expect(CALLS.filter(([program, verb]) => verb && !wordsFor(program, "judges")?.has(verb))).toEqual([]);
});

test("Python is known under its version", () => {
  expect(has("python3.12", "interprets")).toBe(true);
  expect(has("constructor", "interprets")).toBe(false);
});

test("programs are kin only within one row", () => {
  expect([shareRow("kin", "npm", "bun"), shareRow("kin", "bun", "node")]).toEqual([true, true]);
  expect(shareRow("kin", "npm", "node")).toBe(false);
});

test.each([
  ["timeout -k 5 60 nice -n 5 pytest", ["plain", "plain"]],
  ["/usr/bin/env A=1 nohup xargs -I {} pytest", ["plain", "plain", "plain"]],
  ["env -u HOME pytest", ["confines"]],
  ["sudo -u web uv run pytest", ["confines", "launcher"]],
  ["docker compose exec web pytest", ["confines"]],
  ["firejail --net=none -- pytest", ["confines"]],
  ["unheard-of pytest", ["launcher"]],
  ["timeout 60 bash -c pytest", ["launcher"]],
  ["timeout 60 sudo bash -c pytest", ["confines"]],
])("the wrappers of `%s` are %j", (line, kinds) => {
  const [command] = parseCommandLine(line, "/", "/").commands;
  expect<string[]>(wrappersOf(command).map(wrapperKind)).toEqual(kinds);
});
