import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { offerSkills } from "../../src/hosts/claude-code/skills.ts";
import { skill } from "../skills/support.ts";
import { filesIn, git, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const FOLDER = ".claude/skills/hardwon";
const MANIFEST = `${FOLDER}/.claude-plugin/plugin.json`;

test("install and uninstall leave the user's settings, hooks and skills as they were", () => {
  const box = sandbox();
  const own = { "settings.json": '{ "hooks": {"Stop": []} }\r\n', "skills/mine/SKILL.md": skill("mine") };
  const claude = writeFiles(join(box.user, ".claude"), own);
  const privateFolder = writeFiles(tempFolder(), { "ship/SKILL.md": skill("ship") });
  expect(box.json("install", "claude-code", "--global").changed).toBe(true);
  expect(box.json("install", "claude-code", "--global").changed).toBe(false);
  offerSkills(join(box.user, FOLDER), [join(privateFolder, "ship")]);
  box.json("uninstall", "claude-code", "--global");
  expect(filesIn(claude)).toEqual(own);
  expect(readdirSync(join(claude, "skills"))).toEqual(["mine"]);
  expect(filesIn(privateFolder)).toEqual({ "ship/SKILL.md": skill("ship") });
});

test("a project's install stays out of git, and status names a copy that is gone", () => {
  const box = sandbox();
  box.json("install", "claude-code");
  expect(git(box.project, "status", "--porcelain")).toBe("");
  const manifest = join(box.project, MANIFEST);
  writeFileSync(manifest, readFileSync(manifest, "utf8").replaceAll("/src/", "/moved/"));
  expect(box.json("status")).toMatchObject({ next: "hardwon install claude-code" });
  box.json("install", "claude-code");
  expect(box.json("status")).toMatchObject({
    problems: [],
    hosts: expect.arrayContaining([expect.objectContaining({ config: manifest })]),
  });
  box.json("uninstall", "claude-code");
  expect(existsSync(join(box.project, ".claude"))).toBe(false);
});

test("status asks for a new install where the hooks are those of another version", () => {
  const box = sandbox();
  box.json("install", "claude-code");
  const manifest = join(box.project, MANIFEST);
  writeFileSync(manifest, readFileSync(manifest, "utf8").replace("Edit|MultiEdit|Write|NotebookEdit|", ""));
  expect(box.json("status")).toMatchObject({
    problems: [expect.stringContaining("hooks of another version")],
    next: "hardwon install claude-code",
  });
  box.json("install", "claude-code");
  expect(box.json("status").problems).toEqual([]);
});

test("a skill of the user's own by that name is refused, and kept", () => {
  const box = sandbox();
  const own = { "SKILL.md": skill("hardwon"), ".gitignore": "notes\n" };
  const folder = writeFiles(join(box.project, FOLDER), own);
  expect(box.run(["install", "claude-code"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("did not write"),
  });
  box.json("uninstall", "claude-code");
  expect(filesIn(folder)).toEqual(own);
});

test("a session's start renews the skill after an upgrade, and drops the link to a skill that is no longer listed", () => {
  const folder = writeFiles(tempFolder(), { "skills/harden/SKILL.md": "of an older version" });
  const ship = writeFiles(join(tempFolder(), "ship"), { "SKILL.md": skill("ship") });
  expect([[ship], [ship], []].map((skills) => offerSkills(folder, skills))).toEqual([true, false, true]);
  expect(readdirSync(join(folder, "skills"))).toEqual(["harden"]);
  expect(filesIn(folder)["skills/harden/SKILL.md"]).toContain("name: harden");
});

test("the installed server needs no PATH, lists no hook tool, and takes no event from the model", async () => {
  const box = sandbox();
  box.json("install", "claude-code");
  const { mcpServers, hooks } = JSON.parse(readFileSync(join(box.project, MANIFEST), "utf8"));
  const { command, args } = mcpServers.hardwon;
  // A cache that cannot be written keeps a bundle from being built.
  const env = { ...box.env, PATH: "", XDG_CACHE_HOME: join(box.project, MANIFEST) };
  const server = Bun.spawn([command, ...args], { cwd: box.project, env, stdin: "pipe" });
  const lines = createInterface({ input: Readable.fromWeb(server.stdout) })[Symbol.asyncIterator]();
  async function ask(method, params) {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: crypto.randomUUID(), method, params })}\n`);
    await server.stdin.flush();
    return JSON.parse((await lines.next()).value).result;
  }
  const compact = (session_id, _meta, rest = {}) =>
    ask("tools/call", {
      name: "hook",
      arguments: { hook_event_name: "PreCompact", session_id, cwd: box.project, ...rest },
      _meta,
    });
  try {
    await ask("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "test", version: "9.9.9" },
    });
    expect((await ask("tools/list", {})).tools.map(({ name }) => name)).not.toContain("hook");
    expect(await compact("model", { "claudecode/toolUseId": "toolu_1" })).toMatchObject({ isError: true });
    await compact("host", {}, { unread: "x".repeat(11 << 20) });
  } finally {
    server.stdin.end();
  }
  expect(await server.exited).toBe(0);
  expect(box.json("evidence", "--ev", "t2_compaction")).toMatchObject([{ sid: "host" }]);

  const start = (input) =>
    spawnSync(hooks.SessionStart[0].hooks[0].command, hooks.SessionStart[0].hooks[0].args, {
      cwd: box.project,
      env,
      input,
      encoding: "utf8",
    });
  expect(start(JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: box.project }))).toMatchObject({
    status: 0,
    stdout: "{}\n",
  });
  expect(start("not JSON").status).toBe(1);
});
