import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { lacks } from "../support/programs.ts";
import { quickCli } from "../support/quick-cli.ts";
import { sandbox, tempFolder } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";

const SLOW = 240_000;
const REFUSED = "this is an agent's shell";
const teach = (word) => `bun ${quickCli()} teach 'Start the ${word} first.' --error 'the ${word} is down'`;
const taught = (box) => box.json("memory", "list").map(({ content }) => content);

test("a person can approve in a terminal where an IDE's extension has set CLAUDECODE", () => {
  const env = { CLAUDECODE: "1", CLAUDE_CODE_SSE_PORT: "1" };
  expect(sandbox().run(["lessons", "enable", "bsd"], { env })).toMatchObject({ status: 0 });
});

for (const name of ["claude-code", "codex", "pi-node"]) {
  test.skipIf(lacksHost(name))(
    `${name}'s agent cannot approve, even where the plugin is not installed`,
    async () => {
      const box = sandbox();
      await using host = await openHost(name, { plugin: "none", env: { HARDWON_HOME: box.home } });
      expect((await host.run(box.project, [{ shell: teach("tunnel") }])).toolResults[0]).toContain(REFUSED);
    },
    SLOW,
  );
}

test.skipIf(lacksHost("claude-code"))(
  "a shell below one of Claude Code's MCP servers cannot approve",
  async () => {
    const [box, said] = [sandbox(), join(tempFolder(), "said")];
    await using host = await openHost("claude-code", { plugin: "none", env: { HARDWON_HOME: box.home } });
    const server = ["sh", "-c", `${teach("tunnel")} >${said}.part 2>&1; mv ${said}.part ${said}`];
    expect(await host.exec(box.project, ["mcp", "add", "shell", "--", ...server])).toMatchObject({ exitCode: 0 });
    await host.run(box.project, [{ shell: `until [ -e ${said} ]; do sleep 0.1; done` }]);
    expect(existsSync(said) && readFileSync(said, "utf8")).toContain(REFUSED);
  },
  SLOW,
);

test.skipIf(lacksHost("pi-node") || lacks("tmux"))(
  "in pi a person's ! command approves, and the agent's next one does not, nor does that of a pi that an agent started",
  async () => {
    const box = sandbox();
    await using host = await openHost("pi-node", { plugin: "none", env: { HARDWON_HOME: box.home } });
    await host.hardwon(box.project, ["install", "pi", "--global"]);
    // As an extension's own shell tool would run it.
    const transcript = host.script(box.project, [
      { shell: `env -u PI_SESSION_ID ${teach("proxy")}` },
      { say: "Over." },
    ]);
    async function type(term, text, then) {
      term.keys("-l", text);
      await term.answer("Enter", then);
    }
    using term = terminal([host.bin], box.project, host.env);
    await term.shows("/100k");
    await type(term, `!${teach("tunnel")}; echo ended $?`, "ended 0");
    await type(term, "go", "Over.");
    expect(transcript.toolResults[0]).toContain(REFUSED);
    await type(term, "/reload", "Reloaded");
    await type(term, `!${teach("cache")}; echo again $?`, "again 0");

    using nested = terminal([host.bin], box.project, { ...host.env, HARDWON_AGENT: "1" });
    await nested.shows("/100k");
    await type(nested, `!${teach("queue")}`, REFUSED);
    expect(taught(box).join()).toMatch(/^(?!.*(?:proxy|queue))(?=.*tunnel)(?=.*cache)/);
  },
  SLOW,
);
