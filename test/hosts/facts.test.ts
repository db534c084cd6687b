import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { parseRecord } from "../../src/store/logfmt.ts";
import { HOST_NAMES, type HostName, lacksHost, openHost } from "../support/hosts/host.ts";
import { filesIn, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const SLOW = 240_000;
const VALUE = "walrus-on-a-bicycle";
const PROGRAM = "#!/bin/sh\necho as typed\n";

/** Asks each fact, such as `not variable STAGE`, by a command that a lesson rewrites if it holds. Gives what the log has, in order. */
async function ask(name: HostName, facts: string[], { home = {}, serve = false, ...options } = {}) {
  const box = sandbox();
  const lessons = facts.map((fact, at) => {
    const [named, kind, not] = fact.split(" ").reverse();
    const needs = { [kind]: named };
    const rewrite = { before: { command: `uname -${"snrvmpio"[at]}` }, do: "rewrite", becomes: "echo rewritten" };
    return { id: `fact-${at}`, say: `It is so that ${fact}.`, if: not ? { not: needs } : needs, ...rewrite };
  });
  box.json("lessons", "add", join(writeFiles(tempFolder(), { "all.yaml": JSON.stringify(lessons) }), "all.yaml"));
  const env = { HARDWON_HOME: box.home, SHLVL: "1", ...options.env };
  await using host = await openHost(name, { plugin: "tarball", ...options, env });
  writeFiles(host.home, home);
  if (serve) await host.serve();
  const script = lessons.map(({ before }) => ({ shell: before.command }));
  const { toolResults } = await host.run(box.project, script, { env: { OF_CLIENT: VALUE } });
  const stored = Object.values(filesIn(box.home)).join("\n");
  expect(stored).not.toContain(VALUE);
  const logged = stored.split("\n").filter((line) => /entry=.*"facts/.test(line));
  const found = Object.assign({}, ...logged.reverse().map((line) => JSON.parse(parseRecord(line).entry).facts));
  const answers = facts.map((fact) => found[fact.replace(/^not /, "")]);
  expect(toolResults.map((text) => text.includes("ran as `echo rewritten`"))).toEqual(
    facts.map((fact, at) => answers[at] === !fact.startsWith("not ")),
  );
  return answers;
}

/** `null` is a fact that is not known. */
const holds = (name: HostName, title: string, facts: Record<string, boolean | null>, options = {}) =>
  test.skipIf(lacksHost(name))(
    title,
    async () => expect(await ask(name, Object.keys(facts), options)).toEqual(Object.values(facts)),
    SLOW,
  );

describe.each(HOST_NAMES)("facts in %s", (name) => {
  holds(
    name,
    "a rewrite acts when its fact holds, and stays out when the variable is set or the program is there",
    {
      "not program absent-tool": false,
      "not variable ABSENT": false,
      "not variable STAGE": true,
      "not program own-tool": true,
      "shell bash": true,
    },
    {
      env: { STAGE: VALUE },
      home: { "bin/own-tool": PROGRAM, ".bash_profile": 'export PATH="$HOME/bin:$PATH"' },
      config: name === "codex" ? { allow_login_shell: true } : {},
    },
  );
});

describe("the real shell of codex", () => {
  const home = {
    ".bash_profile": `export PATH="$HOME/extra:$PATH" STAGE=${VALUE} DROPPED=1`,
    "extra/own-tool": PROGRAM,
  };
  holds(
    "codex",
    "has what the login profile and the policy add",
    {
      "not program own-tool": true,
      "not variable STAGE": true,
      "not variable OF_POLICY": true,
      "not program apply_patch": null,
    },
    { home, config: { allow_login_shell: true, shell_environment_policy: { set: { OF_POLICY: VALUE } } } },
  );
  holds(
    "codex",
    "lacks the profile's programs without a login shell",
    { "not program own-tool": false, "variable STAGE": null, "not variable ABSENT": false },
    { home },
  );
});

describe("the real shell of claude-code", () => {
  const writing = (line: string) => ({
    SessionStart: [{ hooks: [{ type: "command", command: `echo '${line}' >> "$CLAUDE_ENV_FILE"` }] }],
  });
  for (const shell of ["bash", "zsh"].filter((one) => Bun.which(one)))
    holds(
      "claude-code",
      `has the aliases and functions of ${shell}, and the variables of settings and hooks`,
      {
        "not program before-the-snapshot": null,
        "not program aliased": true,
        "not program defined": true,
        "not program absent-tool": false,
        "not variable OF_SETTINGS": true,
        "not variable OF_HOOK": true,
        [`shell ${shell}`]: true,
      },
      {
        env: { SHELL: Bun.which(shell) },
        home: { [`.${shell}rc`]: "alias aliased='echo hi'\ndefined() { echo hi; }\n" },
        config: { env: { OF_SETTINGS: VALUE }, hooks: writing(`export OF_HOOK=${VALUE}`) },
      },
    );
  holds(
    "claude-code",
    "is unknown once a hook has it source a file",
    { "not variable ABSENT": null, "not program absent-tool": null },
    { config: { hooks: writing("source /dev/null") } },
  );
});

describe("the real shell of opencode", () => {
  const facts = { "not variable ABSENT": null, "not variable OF_PLUGIN": true, "not variable ALSO_ABSENT": false };
  const plugin = `export default { id: "env",
    server: async () => ({ "shell.env": async (_, { env }) => { env.OF_PLUGIN = "${VALUE}"; } }),
    setup: async ({ shell }) => { await shell?.hook("create.before", ({ env }) => { env.OF_PLUGIN = "${VALUE}"; }); } };`;
  for (const name of ["opencode-1", "opencode-2"] as const)
    holds(
      name,
      `${name} has what another plugin adds, known from the second command on, and the configured shell`,
      { ...facts, "shell sh": true },
      { home: { ".config/opencode/plugins/env.js": plugin }, config: { shell: "/bin/sh" } },
    );
  holds(
    "opencode-2",
    "opencode-2 is not its shared server's",
    { "not variable ABSENT": null, "not variable ALSO_ABSENT": false },
    { serve: true },
  );
});

describe("the real shell of pi", () => {
  holds(
    "pi-bun",
    "has its own tools, its prefix and its configured shell",
    { "not program own-tool": true, "not variable STAGE": true, "not variable ABSENT": false, "shell sh": true },
    {
      home: { ".pi/agent/bin/own-tool": PROGRAM },
      config: { shellPath: "/bin/sh", shellCommandPrefix: `export STAGE=${VALUE}` },
    },
  );
});
