import { expect, test } from "bun:test";
import { join, relative } from "node:path";
import { historyPaths } from "../../src/hosts/list.ts";
import { opencode } from "../../src/hosts/opencode/host.ts";
import { resultOf } from "../../src/hosts/pi/calls.ts";
import { readStatus } from "../../src/hosts/status/read.ts";
import { CHECKOUT, tempFolder, writeFiles } from "../support/sandbox.ts";

const LIST = '{ "plugin": ["other"] }';
const OURS = JSON.stringify({ plugin: [CHECKOUT] });
const pathWith = (name, version) => writeFiles(tempFolder(), { [name]: `#!/bin/sh\necho ${version}\n` });

test.each([
  ["1.19.5", {}, "opencode.json"],
  ["1.19.5", { "opencode.jsonc": "{}" }, "opencode.jsonc"],
  ["1.19.5", { "opencode.json": LIST, "opencode.jsonc": "{}" }, "opencode.json"],
  ["1.19.5", { "opencode.json": OURS, "opencode.jsonc": LIST }, "opencode.jsonc"],
  ["1.19.5", { "config.json": LIST, "opencode.json": "{}", "opencode.jsonc": "{}" }, "config.json"],
  ["1.19.5", { "config.json": "{}" }, "opencode.json"],
  ["2.2.5", { "config.json": LIST, "opencode.json": "{}" }, "opencode.json"],
])("for opencode %s with %j, a global install edits %s", (version, files, expected) => {
  const env = { XDG_CONFIG_HOME: tempFolder(), PATH: pathWith("opencode", version) };
  const folder = writeFiles(join(env.XDG_CONFIG_HOME, "opencode"), files);
  expect(opencode.installer.planInstall({ env }, tempFolder()).map(({ path }) => relative(folder, path))).toEqual([
    expected,
    ...(version.startsWith("1.") ? ["tui.json"] : []),
  ]);
});

test("an entry in the file that OPENCODE_CONFIG names is not added again", () => {
  const HOME = writeFiles(tempFolder(), { "mine.json": OURS });
  const [change] = opencode.installer.planInstall(
    { env: { HOME, OPENCODE_CONFIG: join(HOME, "mine.json") } },
    tempFolder(),
  );
  expect(change).toMatchObject({ path: join(HOME, "mine.json"), before: OURS, after: OURS });
});

test.each([
  ["as pi writes it", '{"sessionDir": "~/my logs"}'],
  ["with a byte order mark and CRLF", '\ufeff{\r\n"sessionDir": "~/my logs"\r\n}\r\n'],
])("pi's sessionDir is read %s, beside the default folder", (_, settings) => {
  const files = { ".pi/agent/settings.json": settings, "my logs/a.jsonl": "", ".pi/agent/sessions/b.jsonl": "" };
  const HOME = writeFiles(tempFolder(), files);
  expect(historyPaths({ HOME })).toEqual([join(HOME, "my logs"), join(HOME, ".pi/agent/sessions")]);
});

test.each([
  ["opencode", "1.9.40", "1.18.33"],
  ["opencode", "1.18.33", undefined],
  ["opencode", "0.0.0-dev-1", undefined],
  ["opencode", "2.1.2", "2.2.5"],
  ["pi", "0.74.0", "0.99.1"],
  ["pi", "1.10.0", undefined],
])("%s %s needs an upgrade to %p", (name, version, needs) => {
  const env = { HOME: tempFolder(), PATH: pathWith(name, version) };
  expect(readStatus(env, tempFolder(), { thorough: true }).problems).toEqual(
    needs ? [expect.stringContaining(`too old: hardwon needs ${needs}`)] : [],
  );
});

test("pi's powershell tool is a shell call, with its exit code", () => {
  const call = { call: "1", tool: "powershell", started: 1, ended: 2, cwd: "C:\\work" };
  const result = { input: { command: "npm test" }, content: "failed\n\nCommand exited with code 2", isError: true };
  expect(resultOf(call, result)).toMatchObject({
    status: "done",
    action: { kind: "shell", command: "npm test", exit: 2 },
  });
});
