import { describe, expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { ALLOWED, CLAUDE_CODES, trust } from "../support/hosts/drivers/claude-code.ts";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { play, repair } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { PWSH, withPwsh } from "../support/pwsh.ts";
import { CHECKOUT, repository, sandbox, writeFiles } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";

const it = (title, body, ...needs) =>
  test.skipIf(lacksHost("claude-code") || lacks("pgrep", ...needs))(title, body, 240_000);
const script = (name) => `#!/bin/sh\n[ -n "$${name}" ] || { echo "Error: ${name} is not set" >&2; exit 1; }\n`;
const FILES = { "deploy.sh": script("STAGE"), "seed.sh": script("SEED") };
const DEPLOY = { shell: "./deploy.sh" };
const WHO_IS_THE_HOST = { shell: "echo host=$PPID" };

const newBox = (home = undefined) => sandbox({ project: repository(FILES), home });
const open = (name, box, { env = {}, config = undefined } = {}) =>
  openHost(name, { plugin: { dir: CHECKOUT }, env: { HARDWON_HOME: box.home, ...env }, config });
const teach = (box, text) => box.json("teach", text, "--error", "STAGE is not set");
const results = (box) => box.json("evidence", "--ev", "tool_result");
const hostIn = ({ text }) => text.match(/host=(\d+)/)[1];
/** Among the children of the host that this test started. */
const childOf = (request, mode) =>
  Number(execFileSync("pgrep", ["-P", hostIn(request), "-f", ` ${mode}$`], { encoding: "utf8" }));

async function enter(term, line, then) {
  term.keys("-l", line);
  await term.shows(line);
  return term.answer("Enter", then);
}

async function inTerminal(host, box, args = [], env = {}) {
  const term = terminal([host.bin, ...args], box.project, { ...host.env, ...env }, { rows: 70, columns: 140 });
  await term.shows(/❯[\s\S]*(?:shortcuts|mode)/);
  return term;
}

describe.each(CLAUDE_CODES)("a session of %s", (name) => {
  it("counts each call once, in the module's child or else in the server", async () => {
    const box = newBox();
    await using host = await open(name, box);
    const { stdout } = await host.run(box.project, [
      { parallel: [DEPLOY, { read: "seed.sh" }, { read: "absent" }] },
      { shell: "./seed.sh", background: true },
      { tool: "memory_recall", args: { query: "stage" } },
      { tool: "Bash", args: { wrong: true } },
      { edit: "seed.sh", from: "absent", to: "there" },
      { shell: "sleep 2; pgrep -P $PPID -f ' pip[e]$' | wc -l | sed 's/ *//; s/^/children=/'" },
    ]);
    expect(stdout).toContain(`children=${name === "claude-code" ? 1 : 0}`);
    const calls = results(box).map(({ call }) => call);
    expect([calls.length, new Set(calls).size]).toEqual([8, 8]);
    expect(JSON.parse((await host.hardwon(box.project, ["learn", "--json"])).stdout)).toMatchObject({ calls: 0 });
  });

  it(
    "follows /cd with its evidence, digest, lessons and tools",
    async () => {
      const here = newBox();
      const there = newBox(here.home);
      teach(here, "Ask the first captain");
      teach(there, "Ask the second captain");
      there.json("memory", "add", "--type", "preference", "--scope", "tools", "Sail by night");
      await using host = await open(name, here);
      trust(host, here.project, there.project);
      const recall = { tool: "memory_recall", args: { query: "captain" } };
      const seen = host.script(here.project, [DEPLOY, { say: "One." }, DEPLOY, recall, { say: "Two." }]);
      using term = await inTerminal(host, here);
      await enter(term, "first", "One.");
      await enter(term, `/cd ${there.project}`, /Moved|moved/);
      await enter(term, "second", "Two.");
      expect(seen.toolResults).toEqual(
        ["first", "second", "second"].map((one) => expect.stringContaining(`${one} captain`)),
      );
      expect(seen.requests.at(-1).text).toContain("Sail by night");
      expect([results(here).length, results(there).length]).toEqual([1, 2]);
    },
    "tmux",
  );

  it(
    "reads PowerShell's results, and leaves its lines as typed",
    async () => {
      const box = newBox();
      box.json("teach", "--replace", "./deploy.sh", "--with", "STAGE=dev ./deploy.sh");
      const env = { ...withPwsh("/usr/bin:/bin"), CLAUDE_CODE_USE_POWERSHELL_TOOL: "1" };
      const config = { permissions: { defaultMode: "default", allow: [...ALLOWED, "PowerShell"] } };
      await using host = await open(name, box, { env, config });
      const lines = ["./deploy.sh", "$env:STAGE = 'dev'; ./deploy.sh"];
      const steps = lines.map((command) => ({ tool: "PowerShell", args: { command } }));
      const { toolResults } = await host.run(box.project, [...steps, DEPLOY]);
      expect(toolResults.map((text) => text.includes("ran as"))).toEqual([false, false, true]);
      expect(results(box)).toMatchObject([
        { tool: "PowerShell", cmd: lines[0], exit: 1, status: "FAIL", output_summary: "Error: STAGE is not set" },
        { tool: "PowerShell", cmd: lines[1], status: "PASS" },
        { tool: "Bash", status: "PASS" },
      ]);
    },
    { pwsh: PWSH },
  );
});

it(
  "/hardwon lets a person approve, undo and reject with no model call, and the next call gets its hint",
  async () => {
    const box = newBox();
    play(box, [...repair("SEED", "./seed.sh"), ...repair("STAGE")]);
    await using host = await open("claude-code", box);
    trust(host, box.project);
    const seen = host.script(box.project, [{ shell: "./deploy.sh # as typed" }, { say: "Ran." }]);
    using term = await inTerminal(host, box);
    const choose = (label, then) => term.answer(term.screen().match(new RegExp(`(\\d)\\. ${label}`))[1], then);

    await term.shows("2 drafts: /hardwon");
    const first = await enter(term, "/hardwon", "Draft 1 of 2");
    expect(first).toMatch(
      /The lesson[\s\S]*Draft 1 of 2[\s\S]*Approve: as a rewrite[\s\S]*answer[\s\S]*→ STAGE=1 \.\/deploy\.sh/,
    );
    await choose("Reject", "Draft 2 of 2");
    await choose("Undo", "Draft 1 of 2");
    await choose("Approve", "Draft 2 of 2");
    await choose("Skip", "That was the last one");
    await choose("Done", "1 draft: /hardwon");
    expect(box.json("memory", "list", "--state", "active")).toMatchObject([
      { content: expect.stringContaining("STAGE") },
    ]);
    expect(seen.requests).toEqual([]);

    await enter(term, "go", "Ran.");
    expect(seen.toolResults[0]).toMatch(/<hardwon-hint>[\s\S]*STAGE=1/);
    expect(seen.requests[0].text).not.toContain("Draft 1 of 2");
  },
  "tmux",
);

it(
  "a draft that is too long for one question can be approved only after all of it was shown",
  async () => {
    const box = newBox();
    play(box, repair("STAGE"));
    const examples = Array.from({ length: 14 }, (_, at) => ({
      run: `./deploy.sh ${"to-a-far-place-".repeat(6)}${at}`,
      prints: "Error: STAGE is not set",
    }));
    const file = join(
      writeFiles(box.user, {
        "long.yaml": JSON.stringify([
          { id: "long", say: "Ask the captain.", after: { output: "STAGE is not set" }, examples },
        ]),
      }),
      "long.yaml",
    );
    box.json("memory", "reject", box.json("memory", "list", "--state", "proposed")[0].id);
    expect(box.json("lessons", "propose", file)).toMatchObject([{ accepted: true }]);
    await using host = await open("claude-code", box);
    trust(host, box.project);
    using term = await inTerminal(host, box);
    let shown = await enter(term, "/hardwon", "Read on");
    expect(shown).not.toContain("Approve");
    while (term.screen().includes("Read on")) shown += await term.answer("1", /Read on|Approve/);
    expect(shown).toMatch(/place-0[\s\S]*place-13[\s\S]*Ask the captain/);
    await term.answer("2", "That was the last one");
    expect(box.json("memory", "list", "--state", "active")).toHaveLength(1);
  },
  "tmux",
);

it(
  "neither the model nor a terminal that an agent started can use /hardwon",
  async () => {
    const box = newBox();
    play(box, repair("STAGE"));
    const config = { permissions: { defaultMode: "default", allow: [...ALLOWED, "Skill"] } };
    await using host = await open("claude-code", box, { config });
    trust(host, box.project);
    const seen = host.script(box.project, [
      { tool: "Skill", args: { skill: "hardwon" } },
      { shell: "claude --print /hardwon 2>&1" },
      { say: "Tried." },
    ]);
    {
      using term = await inTerminal(host, box);
      expect(await enter(term, "go", "Tried.")).not.toContain("Draft 1 of 1");
      expect(seen.toolResults).toEqual([
        expect.stringContaining("tool_use_error"),
        expect.stringMatching(/available|Only a person/),
      ]);
    }
    // As the shell of another host's agent has it, and as Claude Code's own has.
    for (const env of [{}, { CLAUDE_CODE_CHILD_SESSION: "1", HARDWON_PERSONS_HOST: "1" }]) {
      using nested = await inTerminal(host, box, [], { HARDWON_AGENT: "1", ...env });
      await enter(nested, "/hardwon", "only a person may approve");
    }
    expect(box.json("memory", "list", "--state", "active")).toEqual([]);
  },
  "tmux",
);

it(
  "the module goes on after the plugins are loaded again, and after its own file has changed",
  async () => {
    const box = newBox();
    await using host = await open("claude-code", box);
    trust(host, box.project);
    host.script(box.project, [DEPLOY, { say: "One." }, DEPLOY, { say: "Two." }]);
    using term = await inTerminal(host, box);
    await enter(term, "/reload-plugins", "Reloaded");
    await enter(term, "first", "One.");
    const module = join(host.home, ".claude/skills/hardwon-mod/hooks/module.ts");
    await Bun.write(module, `${readFileSync(module, "utf8")}\n// changed\n`);
    await enter(term, "/reload-plugins", /Reloaded[\s\S]*Reloaded/);
    await enter(term, "second", "Two.");
    await enter(term, "/hardwon", "Nothing waits");
    expect(results(box)).toHaveLength(2);
  },
  "tmux",
);

it(
  "under an organization's settings the ordinary hooks serve, and /hardwon still works",
  async () => {
    const box = newBox();
    teach(box, "Ask the captain");
    box.json("memory", "add", "--type", "preference", "--scope", "tools", "Sail by night");
    await using host = await open("claude-code", box);
    trust(host, box.project);
    const seen = host.script(box.project, [DEPLOY, { say: "One." }]);
    using term = await inTerminal(host, box, ["--managed-settings", '{"permissions": {"deny": ["Bash(wipe)"]}}']);
    await enter(term, "first", "One.");
    await enter(term, "/hardwon", "Nothing waits");
    expect(seen.requests[0].text).toContain("Sail by night");
    expect(seen.toolResults[0]).toContain("Ask the captain");
    expect(results(box)).toHaveLength(1);
  },
  "tmux",
);

for (const signal of ["SIGKILL", "SIGSTOP"])
  it(`after ${signal} the module's child is replaced`, async () => {
    const box = newBox();
    teach(box, "Ask the captain");
    await using host = await open("claude-code", box);
    const { toolResults } = await host.run(box.project, [
      WHO_IS_THE_HOST,
      (request) => {
        process.kill(childOf(request, "pipe"), signal);
        return DEPLOY;
      },
    ]);
    expect(toolResults[1]).toContain("Ask the captain");
    expect(results(box)).toHaveLength(2);
  });

it("a result that was not waited for outlives a host that is killed", async () => {
  const box = newBox();
  await using host = await open("claude-code", box);
  await host.run(box.project, [
    WHO_IS_THE_HOST,
    { read: "seed.sh" },
    (request) => {
      process.kill(Number(hostIn(request)), "SIGKILL");
      return { say: "Unheard." };
    },
  ]);
  while (results(box).length < 2) await Bun.sleep(100);
  expect(results(box)[1]).toMatchObject({ tool: "Read", status: "PASS" });
});

it(
  "with modules off, a dead server gets one line, whose advice works",
  async () => {
    const box = newBox();
    teach(box, "Ask the captain");
    await using host = await open("claude-code-fallback", box);
    trust(host, box.project);
    const kill = (request) => {
      process.kill(childOf(request, "serve"), "SIGKILL");
      return DEPLOY;
    };
    const seen = host.script(box.project, [
      WHO_IS_THE_HOST,
      kill,
      { say: "One." },
      { say: "Two." },
      DEPLOY,
      { say: "Three." },
    ]);
    using term = await inTerminal(host, box);
    const [, advice] = (await enter(term, "first", "server has stopped")).match(/Run: (.*\S)/);
    await enter(term, "second", "Two.");
    await enter(term, advice, /[Rr]econnected/);
    expect((await enter(term, "third", "Three.")).match(/server has stopped/g)).toHaveLength(1);
    expect(seen.toolResults.at(-1)).toContain("Ask the captain");
  },
  "tmux",
);

it("the first release's install works after an upgrade, and status asks for a new one", async () => {
  const box = newBox();
  teach(box, "Ask the captain");
  await using host = await openHost("claude-code", { plugin: "none", env: { HARDWON_HOME: box.home } });
  const manifest = readFileSync(join(CHECKOUT, "test/fixtures/release-0.1/claude-code-plugin.json"), "utf8")
    .replaceAll("/path/to/bun", realpathSync(process.execPath))
    .replaceAll("/path/to/package", CHECKOUT);
  writeFiles(host.home, { ".claude/skills/hardwon/.claude-plugin/plugin.json": manifest });
  const status = async () => JSON.parse((await host.hardwon(box.project, ["status", "--json"])).stdout);
  const hinted = async () => (await host.run(box.project, [DEPLOY])).toolResults[0];

  expect(await hinted()).toContain("Ask the captain");
  expect(await status()).toMatchObject({ next: "hardwon install claude-code --global" });
  await host.hardwon(box.project, ["install", "claude-code", "--global"]);
  expect(await hinted()).toContain("Ask the captain");
  expect((await status()).problems).toEqual([]);
  expect(results(box)).toHaveLength(2);
});
