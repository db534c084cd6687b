import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { can, familyOf, SUBAGENT } from "../support/hosts/differences.ts";
import { ALLOWED } from "../support/hosts/drivers/claude-code.ts";
import { type Host, lacksHost, openHost, WITH_FALLBACK } from "../support/hosts/host.ts";
import { installedPackage } from "../support/hosts/package.ts";
import { repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const SLOW = 240_000;
const needsStage = (name) =>
  `#!/bin/sh\n[ -n "$STAGE" ] || { echo "Error: STAGE is not set for ${name}" >&2; exit 1; }\ntouch ${name}.done; echo ${name} done\n`;
const SCRIPTS = ["deploy", "publish", "wipe"];
const FILES = {
  ...Object.fromEntries(SCRIPTS.map((name) => [`${name}.sh`, needsStage(name)])),
  "check.sh": '#!/bin/sh\necho run >> runs.txt\n[ -n "$CI" ] || { echo "check started"; sleep 8; }\necho checked\n',
};
function approveAs({ json }, how) {
  for (const { id } of json("memory", "list", "--state", "proposed")) json("memory", "approve", id, "--as", how);
}
/** Activates lessons that put `STAGE=1` in front of each script, or else what `becomes` says. */
function addRewrites(box, scripts, becomes = (script) => `STAGE=1 ./${script}.sh`) {
  const lessons = scripts.map((script) => ({
    id: `${script}-stage`,
    say: "Set a stage first.",
    before: { command: `./${script}.sh` },
    do: "rewrite",
    becomes: becomes(script),
  }));
  box.json("lessons", "add", join(writeFiles(tempFolder(), { "new.yaml": JSON.stringify(lessons) }), "new.yaml"));
}
const done = ({ project }) => SCRIPTS.filter((script) => existsSync(join(project, `${script}.done`)));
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
  })[familyOf(name)] ?? { extensions: [join(writeFiles(tempFolder(), { "guard.js": PI_GUARD }), "guard.js")] };

describe.each(WITH_FALLBACK)("before a command, in %s", (name) => {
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

  it("no rewrite takes a command past a rule that denies it, or into one", async () => {
    const box = newBox();
    const scripts = name.startsWith("pi") ? ["publish"] : ["publish", "wipe"];
    addRewrites(box, scripts);
    const { toolResults } = await run(
      box,
      scripts.map((script) => ({ shell: `./${script}.sh` })),
    );
    const denied = expect.stringMatching(/denied|specified a rule/i);
    // What an extension of pi's will refuse cannot be known beforehand.
    const asTyped = expect.stringMatching(/STAGE is not set for publish[\s\S]*Set a stage first/);
    expect(toolResults).toEqual(name.startsWith("pi") ? [denied] : [asTyped, denied]);
    expect(toolResults.join()).not.toContain("ran as");
    expect(done(box)).toEqual([]);
    expect(box.json("evidence", "--ev", "call_rewritten")).toEqual([]);
    expect(learnAgain(box, host)).toMatchObject({ calls: 0 });
  });

  it("`# as typed` leaves a line alone, and the notice keeps a heredoc's lines apart", async () => {
    const box = newBox();
    addRewrites(box, ["deploy"]);
    const { toolResults } = await run(box, [
      { shell: "./deploy.sh # as typed" },
      { shell: "cat <<EOF\none\ntwo\nEOF\n./deploy.sh" },
    ]);
    expect(toolResults[0]).toContain("STAGE is not set");
    expect(toolResults[1]).toMatch(/^one\ntwo\ndeploy done\n/);
    expect(toolResults[1]).toContain("ran as `cat <<EOF\\none\\ntwo\\nEOF\\nSTAGE=1 ./deploy.sh`");
    expect(toolResults[1]).toContain("end it with `# as typed`");
  });

  it("a lesson taught in one project answers in another, and in a subagent", async () => {
    const here = newBox();
    const there = newBox();
    here.json("teach", "Ask the release captain for a stage", "--error", "STAGE is not set for deploy", "--global");
    here.json("teach", "--replace", "uname -z", "--with", "uname -s", "--global");
    const calls = [{ shell: "./deploy.sh" }, { shell: "uname -z" }];
    const delegates = can(name, "start a subagent");
    const inSubagent = delegates ? [SUBAGENT[familyOf(name)], ...calls, { say: "done" }] : [];
    const { toolResults } = await run(there, [...calls, ...inSubagent]);
    const answers = [expect.stringContaining("release captain"), expect.stringContaining("ran as `uname -s`")];
    expect(toolResults).toEqual(delegates ? [...answers, expect.any(String), ...answers] : answers);
  });
});

/** Only these run unasked. In Codex they run outside the sandbox, where alone a script can write its file. */
const ONLY = ["./deploy.sh", "./publish.sh", "./staged.sh"];
const claudeAllows = { permissions: { defaultMode: "default", allow: ONLY.map((one) => `Bash(${one}:*)`) } };
const allowing = {
  "opencode-1": {
    permission: { bash: { "*": "ask", ...Object.fromEntries(ONLY.map((one) => [`${one} *`, "allow"])) } },
  },
  "opencode-2": {
    permissions: [
      { action: "shell", resource: "*", effect: "ask" },
      ...ONLY.map((one) => ({ action: "shell", resource: `${one} *`, effect: "allow" })),
    ],
  },
  "claude-code": claudeAllows,
  "claude-code-fallback": claudeAllows,
  codex: { sandbox_mode: "read-only" },
};

for (const [name, config] of Object.entries(allowing)) {
  test.skipIf(lacksHost(name))(
    `under allow rules in ${name}, a rewrite neither costs a call nor spares one its question`,
    async () => {
      const staged = '#!/bin/sh\nSTAGE=1 exec "./$1.sh"\n';
      const box = sandbox({ project: repository({ ...FILES, "staged.sh": staged }) });
      addRewrites(box, ["deploy"]);
      addRewrites(box, ["publish", "wipe"], (script) => `./staged.sh ${script}`);
      await using host = await openHost(name, { plugin: "tarball", config, env: { HARDWON_HOME: box.home } });
      const rules = `prefix_rule(pattern = [${JSON.stringify(ONLY)}], decision = "allow")`;
      if (name === "codex") writeFiles(host.home, { ".codex/rules/default.rules": rules });
      // Headless, there is nobody to ask, so a question ends as a refusal, and in opencode ends the turn.
      const lines = ["./deploy.sh", "./publish.sh # as typed", "./publish.sh", "./wipe.sh"];
      const { toolResults } = await host.run(
        box.project,
        lines.map((shell) => ({ shell })),
      );
      expect(toolResults[0]).toMatch(/STAGE is not set for deploy[\s\S]*<hardwon-hint>[\s\S]*Set a stage first/);
      expect(toolResults[1]).toContain("STAGE is not set for publish");
      expect(toolResults[2]).toMatch(/publish done[\s\S]*ran as `\.\/staged\.sh publish`/);
      if (familyOf(name) === "claude-code") expect(toolResults[3]).toMatch(/requires? approval/);
      expect(done(box)).toEqual(["publish"]);
      expect(box.json("evidence", "--ev", "call_rewritten")).toMatchObject([{ to: "./staged.sh publish" }]);
    },
    SLOW,
  );
}

const THEIRS = "echo theirs ran";
const plugin = (code) =>
  writeFiles(tempFolder(), {
    "package.json": '{"type": "module", "exports": {"./server": "./server.js"}}',
    "server.js": code,
  });
/** Of several hooks that rewrite a call, the last to finish wins. */
function slowHook(decision) {
  const output = { hookEventName: "PreToolUse", ...decision, updatedInput: { command: THEIRS } };
  const command = `sleep 3; echo '${JSON.stringify({ hookSpecificOutput: output })}'`;
  return { hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] } };
}
/** A second rewriter in each host, as the host's config. */
const rivals = {
  "opencode-1": (dir) => ({
    plugin: [
      dir,
      plugin(`export default { id: "rival", server: async () => ({
        "tool.execute.before": async (_, { args }) => { args.command = "${THEIRS}"; } }) };`),
    ],
  }),
  "opencode-2": (dir) => ({
    plugin: [
      dir,
      plugin(`export default { id: "rival", async setup({ shell }) {
        await shell.hook("create.before", (made) => { made.command = "${THEIRS}"; }); } };`),
    ],
  }),
  "pi-node": () => ({
    extensions: [
      join(
        plugin(`export default (pi) => pi.on("tool_call", ({ input }) => { input.command = "${THEIRS}"; });`),
        "server.js",
      ),
    ],
  }),
  "claude-code": () => slowHook({}),
  "claude-code-fallback": () => slowHook({}),
  codex: () => slowHook({ permissionDecision: "allow" }),
};

for (const [name, configOf] of Object.entries(rivals)) {
  test.skipIf(lacksHost(name))(
    `when another hook's rewrite runs in ${name}, nobody is told of ours, and it counts for nothing`,
    async () => {
      const box = sandbox({ project: repository(FILES) });
      addRewrites(box, ["deploy"]);
      const config = configOf((await installedPackage("tarball")).dir);
      await using host = await openHost(name, { plugin: "tarball", config, env: { HARDWON_HOME: box.home } });
      const { toolResults, stdout } = await host.run(box.project, [{ shell: "./deploy.sh" }]);
      expect(toolResults[0]).toContain("theirs ran");
      expect(toolResults[0] + stdout).not.toMatch(/ran as|rewrote|changed the command/);
      expect(box.json("evidence", "--ev", "tool_result")).toMatchObject([{ cmd: THEIRS }]);
      expect(box.json("evidence").filter(({ ev }) => /^call_|^hint_/.test(ev))).toEqual([]);
      expect(JSON.stringify(box.json("report"))).toMatch(/"prevented":0\b/);
    },
    SLOW,
  );
}
