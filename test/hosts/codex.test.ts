import { afterAll, afterEach, beforeAll, describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { SUBAGENT } from "../support/hosts/differences.ts";
import { TRUST_HOOKS } from "../support/hosts/drivers/codex.ts";
import { type Host, lacksHost, openHost } from "../support/hosts/host.ts";
import { installedPackage } from "../support/hosts/package.ts";
import { DIRECT_MODEL } from "../support/hosts/responses-wire.ts";
import { play, repair } from "../support/play.ts";
import { repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const SLOW = 240_000;
const DEPLOY = '#!/bin/sh\n[ -n "$STAGE" ] || { echo "Error: STAGE is not set" >&2; exit 1; }\necho "deployed $PWD"\n';
const FILES = { "deploy.sh": DEPLOY, "site/deploy.sh": DEPLOY, "a.txt": "one\n" };
const it = (title, body) => test.skipIf(lacksHost("codex"))(title, body, SLOW);
const newBox = (home = undefined) => sandbox({ project: repository(FILES), home });
const resultsOf = (box) => box.json("evidence", "--ev", "tool_result");
const learnAgain = (box, host) => JSON.parse(box.run(["learn", "--json"], { env: { HOME: host.home } }).stdout);

describe.each([
  ["from a script", undefined],
  ["one by one", DIRECT_MODEL],
])("Codex in its sandbox, calling tools %s", (_, model) => {
  let host: Host;
  // One store for all that the host's history holds, so that `learn` finds nothing new.
  const home = join(tempFolder(), "store");
  beforeAll(async () => {
    if (!lacksHost("codex"))
      host = await openHost("codex", { plugin: "tarball", model, config: { sandbox_mode: "workspace-write" } });
  }, SLOW);
  afterAll(() => host?.close(), SLOW);
  afterEach(() => expect(host?.refused ?? []).toEqual([]));
  const run = (box, script) => host.run(box.project, script, { env: { HARDWON_HOME: box.home } });

  it("counts each call once, whether or not it has a hook after it or a record of its own", async () => {
    const box = newBox(home);
    box.json("teach", "--replace", "touch .git/a", "--with", "touch .git/b");
    const { toolResults } = await run(box, [
      { shell: "echo all is well; exit 3" },
      { shell: "echo 'Error: permission denied, they say'" },
      { shell: "git add a.txt" },
      { shell: "touch .git/a" },
      { shell: "pwd", workdir: "gone" },
      { edit: "a.txt", from: "absent", to: "two" },
      { shell: "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: b.txt\n+b\n*** End Patch\nEOF" },
      { tool: "exec_command", args: { cmd: "echo early; sleep 1; exit 4", yield_time_ms: 250, whenSlow: "wait" } },
      { edit: "a.txt", from: "last", to: "two" },
    ]);
    const statuses = resultsOf(box).map(({ status, exit = "" }) => `${status}${exit}`);
    // Only a denial that is slow has a record, with git's own exit code.
    expect(statuses.join(" ")).toMatch(/^FAIL3 PASS0 FAIL(1|128) FAIL1 FAIL-1 FAIL PASS FAIL4 FAIL$/);
    expect(toolResults[3]).toContain("ran as `touch .git/b`");
    expect(learnAgain(box, host)).toMatchObject({ calls: 0 });

    // The built-in lesson knows the sandbox, and its hint comes with the denial.
    box.json("lessons", "enable", "sandbox");
    const again = await run(box, [{ shell: "git add a.txt" }]);
    expect(again.toolResults[0]).toMatch(/Read-only file system[\s\S]*<hardwon-hint>[\s\S]*sandbox/);
  });

  it("keeps a rewritten call's directory and sandbox, and gives a subagent a session of its own", async () => {
    const box = newBox(home);
    box.json("teach", "--replace", "./deploy.sh", "--with", "env STAGE=1 ./deploy.sh");
    box.json("memory", "add", "--type", "preference", "--scope", "tools", "Personal taste");
    const delegated = model ? [] : [SUBAGENT.codex, { shell: "echo child" }, { say: "done" }];
    const { toolResults, requests, sessionId } = await run(box, [
      { shell: "./deploy.sh; touch ../.git/escaped", workdir: "site" },
      ...delegated,
    ]);
    expect(toolResults[0]).toContain(`deployed ${join(box.project, "site")}`);
    expect(existsSync(join(box.project, ".git/escaped"))).toBe(false);
    if (model) return;
    expect(requests.map(({ text }) => text.includes("Personal taste"))).toEqual([true, true, false, false, true]);
    expect(resultsOf(box).find(({ cmd }) => cmd === "echo child").sid).not.toBe(sessionId);
    expect(box.json("evidence", "--ev", "session_convergence").map(({ sid }) => sid)).toEqual([sessionId]);
    expect(learnAgain(box, host)).toMatchObject({ calls: 0 });
  });
});

it("until the user trusts the hooks none runs, and status says why", async () => {
  const box = newBox();
  await using host = await openHost("codex", { plugin: "tarball", env: { HARDWON_HOME: box.home } });
  host.script(box.project, [{ shell: "./deploy.sh" }]);
  expect((await host.exec(box.project, ["exec", "go"])).exitCode).toBe(0);
  expect(resultsOf(box)).toEqual([]);
  expect(box.run(["status"], { env: host.env }).stdout).toMatch(/codex +0\.\d+\.\d+; last loaded never[\s\S]*trust/);
});

it("a project's own install works from a folder below its root, and the agent's shell cannot approve", async () => {
  const box = newBox();
  play(box, repair("STAGE"));
  const [{ id }] = box.json("memory", "list", "--state", "proposed");
  const config = { projects: { [box.project]: { trust_level: "trusted" } } };
  await using host = await openHost("codex", { plugin: "none", config, env: { HARDWON_HOME: box.home } });
  expect(box.run(["install", "codex"], { env: host.env }).status).toBe(0);
  const { bin } = await installedPackage("tarball");
  const { sessionId } = await host.run(join(box.project, "site"), [{ shell: `${bin} memory approve ${id}` }]);
  expect(box.json("evidence", "--ev", "tool_result", "--session", sessionId)).toMatchObject([{ status: "FAIL" }]);
  expect(box.json("memory", "list", "--state", "proposed")).toMatchObject([{ id }]);
});

it("no rewrite and no `# as typed` changes what a rule asks about, and an unsaved session is left alone", async () => {
  const box = newBox();
  box.json("teach", "--replace", "uname -z", "--with", "uname -s");
  await using host = await openHost("codex", { plugin: "tarball", env: { HARDWON_HOME: box.home } });
  writeFiles(host.home, {
    ".codex/rules/default.rules": 'prefix_rule(pattern = ["uname", "-s"], decision = "prompt")',
  });
  const { toolResults } = await host.run(box.project, [{ shell: "uname -z" }, { shell: "uname -s # as typed" }]);
  expect(toolResults).toEqual([expect.stringMatching(/^uname: /), expect.stringMatching(/approval required/)]);
  expect(toolResults.join()).not.toContain("ran as");
  expect(box.json("evidence", "--ev", "call_rewritten")).toEqual([]);

  const unsaved = host.script(box.project, [{ shell: "uname -z" }]);
  await host.exec(box.project, ["exec", "--ephemeral", TRUST_HOOKS, "go"]);
  expect(unsaved.requests[0].text).toContain("- harden: ");
  expect(unsaved.toolResults[0]).toMatch(/^uname: /);
  expect(box.json("status").hosts.flatMap(({ fault }) => fault ?? [])).toEqual([]);
});
