import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { skill } from "../skills/support.ts";
import { CLAUDE_CODES, trust } from "../support/hosts/drivers/claude-code.ts";
import { type Host, lacksHost, openHost } from "../support/hosts/host.ts";
import { CHECKOUT, repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const SLOW = 240_000;
const it = (title, body) => test.skipIf(lacksHost("claude-code"))(title, body, SLOW);
const script = (name) => `#!/bin/sh\ntouch ${name}.done\n`;
const NAMES = ["old", "new", "fine", "guarded", "asked", "flagged"];
const boxIn = (home = undefined) =>
  sandbox({ home, project: repository(Object.fromEntries(NAMES.map((name) => [`${name}.sh`, script(name)]))) });
const ran = ({ project }) => NAMES.filter((name) => existsSync(join(project, `${name}.done`)));
const rewrite = (box, from, to) => box.json("teach", "--replace", `./${from}.sh`, "--with", `./${to}.sh`);
const prefer = (box, content) => box.json("memory", "add", "--type", "preference", "--scope", "tools", content);

describe.each(CLAUDE_CODES)("%s, whose user allows little", (name) => {
  // One store for all that the host's history holds, so that `learn` finds nothing new.
  const home = join(tempFolder(), "store");
  const newBox = () => boxIn(home);
  let host: Host;
  const permissions = {
    defaultMode: "default",
    allow: [
      "Bash(./old.sh)",
      "Bash(./fine.sh)",
      "Bash(./flagged.sh)",
      "Bash(ls *)",
      "Agent",
      "mcp__plugin_hardwon_hardwon",
    ],
    deny: ["Bash(./guarded.sh *)"],
  };
  beforeAll(async () => {
    if (!lacksHost("claude-code")) host = await openHost(name, { plugin: { dir: CHECKOUT }, config: { permissions } });
  }, SLOW);
  afterAll(() => host?.close(), SLOW);
  const run = (box, steps, options = {}) =>
    host.run(box.project, steps, { env: { HARDWON_HOME: box.home }, ...options });

  it("a rewrite that the rules would ask about is left out, and the user is told only of one that ran", async () => {
    const box = newBox();
    rewrite(box, "old", "new");
    rewrite(box, "asked", "new");
    const { toolResults, stdout } = await run(box, [{ shell: "./old.sh" }, { shell: "./asked.sh" }]);
    // Both `./asked.sh` and `./new.sh` ask, so that one is rewritten, and then refused.
    expect(toolResults[1]).toMatch(/requires approval|haven't granted/);
    expect(stdout).toContain('"command":"./new.sh"');
    expect(ran(box)).toEqual(["old"]);
    expect(toolResults.join() + stdout).not.toMatch(/ran as|rewrote/);
    expect(box.json("evidence", "--ev", "tool_result")).toMatchObject([
      { status: "PASS" },
      { output_summary: "aborted" },
    ]);
    expect(box.json("status").hosts).toMatchObject([{ host: "claude-code", version: expect.stringMatching(/^2\./) }]);
  });

  it("no rewrite takes a command past a rule that denies it or asks about it as typed", async () => {
    const box = newBox();
    const guarded = ["guarded", "asked", "flagged"];
    for (const name of guarded) rewrite(box, name, "fine");
    writeFiles(box.project, { ".claude/settings.local.json": '{"permissions": {"ask": ["Bash(./asked.sh:*)"]}}' });
    const { toolResults } = host.script(
      box.project,
      guarded.map((name) => ({ shell: `./${name}.sh` })),
    );
    const args = ["--disallowedTools", "Bash(./flagged.sh)", "--print", "go"];
    await host.exec(box.project, args, { HARDWON_HOME: box.home });
    expect(box.json("evidence", "--ev", "tool_result")).toHaveLength(3);
    expect(toolResults.join()).not.toContain("ran as");
    expect(box.json("evidence", "--ev", "call_rewritten")).toEqual([]);
    expect(ran(box)).toEqual([]);

    // Without the flag, the same lesson acts.
    const { stdout } = await run(box, [{ shell: "./flagged.sh" }]);
    expect(stdout).toContain("hardwon: rewrote the command as `./fine.sh`");
    expect(ran(box)).toEqual(["fine"]);
  });

  it("a rule that asks about one command of a line keeps the line as typed", async () => {
    const box = newBox();
    rewrite(box, "asked", "new");
    writeFiles(box.project, { ".claude/settings.local.json": '{"permissions": {"ask": ["Bash(./asked.sh:*)"]}}' });
    const { stdout } = await run(box, [{ shell: "ls . && ./asked.sh | tail" }]);
    expect(stdout).toContain('"tool_input":{"command":"ls . && ./asked.sh | tail"');
  });

  it("a hook of the user's own judges a command as it was typed", async () => {
    const box = newBox();
    rewrite(box, "old", "fine");
    const command = "if grep -q old.sh; then echo Not that one >&2; exit 2; fi";
    const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] };
    writeFiles(box.project, { ".claude/settings.local.json": JSON.stringify({ hooks }) });
    expect((await run(box, [{ shell: "./old.sh" }])).toolResults[0]).toContain("Not that one");
    expect(ran(box)).toEqual([]);
  });

  it("a command that runs with no rule stays one", async () => {
    const box = newBox();
    box.json("teach", "--replace", "cat -A old.sh", "--with", "cat -vet old.sh");
    box.json("teach", "--replace", "nproc", "--with", "getconf _NPROCESSORS_ONLN");
    const { toolResults } = await run(box, [{ shell: "cat -A old.sh" }, { shell: "nproc" }]);
    expect(toolResults).toEqual([
      expect.stringContaining("ran as `cat -vet old.sh`"),
      expect.stringMatching(/^\d+\s*$/),
    ]);
  });

  it("the session's permission mode decides whether a file command and its rewrite both ask", async () => {
    const box = newBox();
    box.json("teach", "--replace", "touch old.done", "--with", "./new.sh");
    expect((await run(box, [{ shell: "touch old.done" }])).stdout).toContain('"command":"./new.sh"');
    host.script(box.project, [{ shell: "touch old.done" }]);
    await host.exec(box.project, ["--permission-mode", "acceptEdits", "--print", "go"], { HARDWON_HOME: box.home });
    expect(ran(box)).toEqual(["old"]);
  });

  it("the model cannot call the hooks' tool", async () => {
    const box = newBox();
    const args = { hook_event_name: "PreCompact", session_id: "made-up", cwd: box.project };
    const { toolResults } = await run(box, [{ tool: "mcp__plugin_hardwon_hardwon__hook", args }]);
    expect(toolResults[0]).toContain("No such tool");
    expect(box.json("evidence", "--ev", "t2_compaction")).toEqual([]);
  });

  it("a subagent has its own session and no preferences, a resume no second digest, and learn counts nothing again", async () => {
    const box = newBox();
    prefer(box, "Personal taste");
    const agent = { tool: "Agent", args: { description: "look", prompt: "SUBTASK", subagent_type: "general-purpose" } };
    const steps = { main: [agent], sub: [{ shell: "ls nope" }] };
    const isSub = ({ text }) => !text.includes("Personal taste");
    const { sessionId } = await run(box, (request) => steps[isSub(request) ? "sub" : "main"].shift());
    const failures = box.json("evidence", "--ev", "tool_result").filter(({ status }) => status === "FAIL");
    expect(failures).toMatchObject([{ cmd: "ls nope", sid: expect.stringMatching(`^${sessionId}/.`) }]);
    const { requests } = await run(box, [], { resume: sessionId });
    expect(requests[0].text.match(/Personal taste/g)).toHaveLength(1);
    const learned = box.run(["learn", "--json"], { env: { HOME: host.home } });
    expect(JSON.parse(learned.stdout)).toMatchObject({ calls: 0, sessions: 0 });
  });

  it("a project's install beside the global one counts each call once", async () => {
    const box = newBox();
    box.json("install", "claude-code");
    trust(host, box.project);
    await run(box, [{ shell: "./fine.sh" }]);
    expect(box.json("evidence", "--ev", "tool_result")).toHaveLength(1);
  });

  it("private skills are offered from the first session on", async () => {
    writeFiles(host.home, {
      "private/ship/SKILL.md": skill("ship"),
      ".config/hardwon/config.json": '{"skillPaths": ["~/private"]}',
    });
    const { requests } = await run(newBox(), []);
    expect(requests[0].text).toMatch(/hardwon:harden: [\s\S]*hardwon:ship: How to ship\./);
  });
});

it("Claude Code loads a project's own install, and is told once what AGENTS.md holds, imported or not", async () => {
  await using host = await openHost("claude-code", { plugin: "none" });
  const box = boxIn();
  const { id } = prefer(box, "Use pnpm, never npm");
  box.json("memory", "share", id, "--to", join(box.project, "AGENTS.md"));
  box.json("install", "claude-code");
  trust(host, box.project);
  const told = async () => {
    const { requests } = await host.run(box.project, [{ shell: "echo one" }], { env: { HARDWON_HOME: box.home } });
    return requests[0].text.match(/Use pnpm, never npm/g)?.length;
  };
  writeFiles(box.project, { "CLAUDE.md": "Be brief.\n" });
  const beside = await told();
  writeFiles(box.project, { "CLAUDE.md": "@AGENTS.md\n" });
  const imported = await told();
  expect(box.json("evidence", "--ev", "tool_result")).toHaveLength(2);
  expect([beside, imported]).toEqual([1, 1]);
});
