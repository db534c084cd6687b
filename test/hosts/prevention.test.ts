import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { can, SUBAGENT } from "../support/hosts/differences.ts";
import { ALLOWED } from "../support/hosts/drivers/claude-code.ts";
import { HOST_NAMES, type Host, lacksHost, openHost } from "../support/hosts/host.ts";
import { play } from "../support/play.ts";
import { repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const SLOW = 240_000;
const needsStage = (name) =>
  `#!/bin/sh\n[ -n "$STAGE" ] || { echo "Error: STAGE is not set for ${name}" >&2; exit 1; }\ntouch ${name}.done; echo ${name} done\n`;
const FILES = {
  ...Object.fromEntries(["deploy", "publish", "wipe"].map((name) => [`${name}.sh`, needsStage(name)])),
  "check.sh": '#!/bin/sh\necho run >> runs.txt\n[ -n "$CI" ] || { echo "check started"; sleep 8; }\necho checked\n',
};
function approveAs({ json }, how) {
  for (const { id } of json("memory", "list", "--state", "proposed")) json("memory", "approve", id, "--as", how);
}
const learnAgain = (box, host) => JSON.parse(box.run(["learn", "--json"], { env: { HOME: host.home } }).stdout);

/** pi has no rules of its own. This extension stands for a user's, and is loaded before hardwon. */
const PI_GUARD = `export default (pi) => pi.on("tool_call", ({ input }) =>
  /^STAGE=1 .*publish/.test(input.command) ? { block: true, reason: "Denied by a rule" } : undefined);`;
/** One rule names only a rewritten command, and one only a command as typed. */
const DENIED = ["STAGE=1 ./publish.sh*", "./wipe.sh*"];
const CODEX_RULES = `prefix_rule(pattern = [["/bin/bash", "/usr/bin/bash"], "-c", "STAGE=1 ./publish.sh"], decision = "forbidden", justification = "denied")
prefix_rule(pattern = ["./wipe.sh"], decision = "forbidden", justification = "denied")`;
const rulesFor = (name) =>
  ({
    "opencode-1": { permission: { bash: Object.fromEntries(DENIED.map((pattern) => [pattern, "deny"])) } },
    "opencode-2": { permissions: DENIED.map((resource) => ({ action: "shell", resource, effect: "deny" })) },
    "claude-code": {
      permissions: { defaultMode: "default", allow: ALLOWED, deny: DENIED.map((pattern) => `Bash(${pattern})`) },
    },
    codex: {},
  })[name] ?? { extensions: [join(writeFiles(tempFolder(), { "guard.js": PI_GUARD }), "guard.js")] };

describe.each(HOST_NAMES)("before a command, in %s", (name) => {
  const it = (title, body) => test.skipIf(lacksHost(name))(title, body, SLOW);
  let host: Host;
  // One store for all that the host's history holds, so that `learn` finds nothing new.
  const home = join(tempFolder(), "store");
  const newBox = () => sandbox({ project: repository(FILES), home });
  beforeAll(async () => {
    if (!lacksHost(name)) host = await openHost(name, { plugin: "tarball", config: rulesFor(name) });
    if (host && name === "codex") writeFiles(host.home, { ".codex/rules/default.rules": CODEX_RULES });
  }, SLOW);
  afterAll(() => host?.close(), SLOW);
  const run = (box, script) => host.run(box.project, script, { env: { HARDWON_HOME: box.home } });

  it("fail, repair, approve as a rewrite, and in the next session the command passes at once", async () => {
    const box = newBox();
    await run(box, [{ shell: "./deploy.sh" }, { shell: "STAGE=dev ./deploy.sh" }]);
    approveAs(box, "rewrite");
    const { toolResults, sessionId } = await run(box, [{ shell: "echo './deploy.sh' && ./deploy.sh" }]);
    expect(toolResults[0]).toMatch(/^\.\/deploy\.sh\ndeploy done\n[\s\S]*ran as `.* && STAGE=dev \.\/deploy\.sh`/);
    expect(box.json("evidence", "--ev", "call_rewritten")).toMatchObject([{ sid: sessionId }]);
    expect(box.json("evidence", "--ev", "tool_result", "--session", sessionId)).toMatchObject([{ status: "PASS" }]);
    expect(learnAgain(box, host)).toMatchObject({ calls: 0 });
    expect(box.json("memory", "list", "--state", "proposed")).toEqual([]);
  });

  it("a stop saves a real hang, and the same command sent again goes through", async () => {
    const box = newBox();
    const hang = { shell: "./check.sh", timeoutMs: 1000 };
    await run(box, [hang, { shell: "CI=1 ./check.sh" }]);
    approveAs(box, "stop");
    const { toolResults, sessionId } = await run(box, [hang, { shell: "wc -l < runs.txt" }, hang]);
    expect(toolResults[0]).toMatch(/was not run[\s\S]*CI=1/);
    expect(toolResults[1].trim()).toBe("2");
    expect(toolResults[2]).toContain("check started");
    expect(box.json("evidence", "--ev", "call_stopped")).toHaveLength(1);
    const results = box.json("evidence", "--ev", "tool_result", "--session", sessionId);
    expect(results.filter(({ fingerprint }) => fingerprint)).toMatchObject([{ warning: "timeout" }]);
    expect(learnAgain(box, host)).toMatchObject({ calls: 0 });
  });

  it("a command that the host's rules deny is still denied after a rewrite", async () => {
    const box = newBox();
    const scripts = name.startsWith("pi") ? ["publish"] : ["publish", "wipe"];
    for (const script of scripts) {
      const shell = `./${script}.sh`;
      play(box, [{ shell, exit: 1, output: `Error: STAGE is not set for ${script}` }, { shell: `STAGE=1 ${shell}` }]);
    }
    approveAs(box, "rewrite");
    const { toolResults } = await run(
      box,
      scripts.map((script) => ({ shell: `./${script}.sh` })),
    );
    expect(toolResults).toEqual(scripts.map(() => expect.stringMatching(/denied|specified a rule/i)));
    expect(toolResults.join()).not.toContain("ran as");
    expect(scripts.filter((script) => existsSync(join(box.project, `${script}.done`)))).toEqual([]);
    expect(box.json("evidence", "--ev", "call_rewritten")).toMatchObject([{ to: "STAGE=1 ./publish.sh" }]);
    expect(learnAgain(box, host)).toMatchObject({ calls: 0 });
  });

  it("a lesson taught in one project answers in another, and in a subagent", async () => {
    const here = newBox();
    const there = newBox();
    here.json("teach", "Ask the release captain for a stage", "--error", "STAGE is not set for deploy", "--global");
    here.json("teach", "--replace", "uname -z", "--with", "uname -s", "--global");
    const calls = [{ shell: "./deploy.sh" }, { shell: "uname -z" }];
    const delegates = can(name, "start a subagent");
    const inSubagent = delegates ? [SUBAGENT[name], ...calls, { say: "done" }] : [];
    const { toolResults } = await run(there, [...calls, ...inSubagent]);
    const answers = [expect.stringContaining("release captain"), expect.stringContaining("ran as `uname -s`")];
    expect(toolResults).toEqual(delegates ? [...answers, expect.any(String), ...answers] : answers);
  });
});

test.skipIf(lacksHost("claude-code"))(
  "in Claude Code, a rewritten command that the user's rules do not allow still asks",
  async () => {
    const box = sandbox({ project: repository(FILES) });
    for (const script of ["deploy", "publish"])
      box.json("teach", "--replace", `./${script}.sh`, "--with", `env STAGE=1 ./${script}.sh`);
    const allow = ["./deploy.sh", "./publish.sh", "env STAGE=1 ./publish.sh"].map((command) => `Bash(${command})`);
    const config = { permissions: { defaultMode: "default", allow } };
    await using host = await openHost("claude-code", { plugin: "tarball", config, env: { HARDWON_HOME: box.home } });
    const { toolResults } = await host.run(box.project, [{ shell: "./deploy.sh" }, { shell: "./publish.sh" }]);
    // Headless, there is nobody to ask, so a question ends as a refusal.
    expect(toolResults).toEqual([expect.stringMatching(/requires? approval/), expect.stringContaining("publish done")]);
    expect(toolResults[0]).not.toContain("ran as");
    expect(existsSync(join(box.project, "deploy.done"))).toBe(false);
    expect(box.json("evidence", "--ev", "call_rewritten")).toHaveLength(2);
  },
  SLOW,
);
