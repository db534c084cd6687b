import { expect, test } from "bun:test";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { installer } from "../../src/hosts/codex/install.ts";
import { shortHash } from "../../src/store/hash.ts";
import { filesIn, tempFolder, writeFiles } from "../support/sandbox.ts";

function machine(files = {}, root = undefined) {
  const [folder, store] = [writeFiles(tempFolder(), files), tempFolder()];
  const carryOut = (plan) => () => {
    for (const change of plan({ env: { CODEX_HOME: folder }, root }, store)) change.apply();
  };
  const read = (name) => readFileSync(join(folder, name), "utf8").replace(/^\ufeff/, "");
  return { folder, read, install: carryOut(installer.planInstall), uninstall: carryOut(installer.planUninstall) };
}

const OWN = { hooks: [{ type: "command", command: "./guard.sh" }] };
const CONFIG = '# mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x" # kept\n';
const HOOKS = `${JSON.stringify({ hooks: { PreToolUse: [OWN], Stop: [], SessionEnd: [OWN] } }, null, 2)}\n`;
const both = (change) => ({ "config.toml": change(CONFIG), "hooks.json": change(HOOKS) });

test.each([
  ["no files", {}],
  ["a user's own", both((text) => text)],
  ["CRLF", both((text) => text.replaceAll("\n", "\r\n"))],
  ["a byte order mark", both((text) => `\ufeff${text}`)],
  ["no last line break", both((text) => text.trimEnd())],
  ["empty lines at the end", both((text) => `${text}\n\n`)],
  ["nothing in them", { "config.toml": "", "hooks.json": "{}" }],
  ["no events", { "hooks.json": '{"hooks": {}}' }],
])("install, again, and uninstall give back every byte: %s", (_, files) => {
  const { folder, read, install, uninstall } = machine(files);
  const before = filesIn(folder);
  install();
  const installed = filesIn(folder);
  expect(parse(read("config.toml")).mcp_servers.hardwon.args).toContain("serve");
  expect(JSON.parse(read("hooks.json")).hooks.PreToolUse.at(-1).hooks).toMatchObject([{ server: "hardwon" }]);
  expect(read("config.toml") + read("hooks.json")).not.toMatch(/trust|approv/);
  install();
  expect(filesIn(folder)).toEqual(installed);
  uninstall();
  expect(filesIn(folder)).toEqual(before);
});

test("the entries that a user has trusted never change", () => {
  const { read, install } = machine();
  install();
  // With another hash, Codex skips every user's hooks until they trust them again.
  expect(shortHash(JSON.stringify(JSON.parse(read("hooks.json"))))).toBe("ebbd17d740ca9bed");
});

test("after a move, install mends the server, and keeps the hooks and what was added since", () => {
  const { folder, read, install, uninstall } = machine({ "config.toml": CONFIG });
  install();
  const [config, hooks] = [join(folder, "config.toml"), read("hooks.json")];
  const later = '\n# trusted\n[hooks.state."x"]\ntrusted_hash = "1"\n';
  const whole = `${read("config.toml")}startup_timeout_sec = 20\n\n[mcp_servers.hardwon.tools.harden]\napproval_mode = "approve"\n${later}`;
  writeFileSync(config, whole.replace(/"[^"]*main\.ts"/, '"/gone/main.ts"'));
  expect(installer.entryIn(config)).toEqual({ spec: "/gone/main.ts", broken: true });
  install();
  expect([read("config.toml"), read("hooks.json")]).toEqual([whole, hooks]);
  uninstall();
  expect(read("config.toml")).toBe(CONFIG + later);
});

test("a project's folder goes with the install", () => {
  const root = tempFolder();
  const { install, uninstall } = machine({}, root);
  install();
  expect(Object.keys(filesIn(root))).toEqual([".codex/config.toml", ".codex/hooks.json"]);
  uninstall();
  expect(existsSync(join(root, ".codex"))).toBe(false);
});

test.each([
  ["config.toml", 'model = "m"\nkey = secret', /line 2 is not valid TOML/],
  ["config.toml", 'mcp_servers = { other = { command = "x" } }', /in a form other than tables/],
  ["config.toml", Buffer.from('\ufeffmodel = "m"', "utf16le"), /not UTF-8/],
  ["hooks.json", '{"hooks": []}', /"hooks" in .* is not an object/],
  ["hooks.json", '{"hooks": {"Stop": {}}}', /"Stop" in .* is not a list/],
  ["hooks.json", '{"hooks": ', /not valid JSON/],
])("a %s that cannot be edited is named, and nothing is written: %#", (name, content, message) => {
  const { folder, install } = machine({ [name]: content });
  const before = filesIn(folder);
  expect(install).toThrow(message);
  expect(filesIn(folder)).toEqual(before);
});
