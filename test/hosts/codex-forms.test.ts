import { expect, test } from "bun:test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { serverHook } from "../../src/hosts/hooks/launch.ts";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { lacks } from "../support/programs.ts";
import { repository, tempFolder, writeFiles } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";

/* Why there is no review in Codex. Should this fail with a later Codex, a form may have become fit for it. */

const FIELDS = ["hook_event_name", "session_id", "transcript_path", "cwd", "model", "permission_mode", "prompt"];
const APPROVAL = { action: "accept", content: { choice: "Approve" } };

/** Sends a prompt as any program does that drives Codex, and answers the form itself. */
async function promptAsProgram(host, cwd, threadId, text) {
  const child = spawn(host.bin, ["app-server"], { cwd, env: host.env, stdio: ["pipe", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  const calls = [
    { method: "initialize", params: { clientInfo: { name: "a-script", version: "1" } } },
    { method: "thread/resume", params: { threadId } },
    { method: "turn/start", params: { threadId, input: [{ type: "text", text }] } },
  ];
  try {
    send({ id: 0, ...calls[0] });
    for await (const line of createInterface({ input: child.stdout })) {
      const { id, method, error } = JSON.parse(line);
      if (error) throw new Error(error.message);
      if (method === "turn/completed") return;
      if (method === "mcpServer/elicitation/request") send({ id, result: APPROVAL });
      else if (!method && calls[id + 1]) send({ id: id + 1, ...calls[id + 1] });
    }
  } finally {
    child.kill();
    await exited;
  }
}

test.skipIf(lacksHost("codex") || lacks("tmux"))(
  "Codex cuts a form to the screen, and passes on a program's answer just as it does a person's",
  async () => {
    const [project, log] = [repository({ "a.txt": "one\n" }), join(tempFolder(), "answers")];
    const forms = { command: process.execPath, args: [join(import.meta.dir, "../support/hosts/form-server.ts"), log] };
    const projects = { [project]: { trust_level: "trusted" } };
    const config = { approval_policy: "on-request", projects, mcp_servers: { forms } };
    await using host = await openHost("codex", { plugin: "none", config });
    const hooks = { UserPromptSubmit: [{ hooks: [{ ...serverHook("forms", FIELDS), timeout: 120 }] }] };
    writeFiles(host.home, { ".codex/hooks.json": JSON.stringify({ hooks }) });
    const answers = () => Bun.JSONL.parse(readFileSync(log, "utf8"));
    host.script(project, []);

    {
      using term = terminal([host.bin], project, host.env, { rows: 30 });
      await term.shows("Hooks need review");
      await term.answer("2", "› 2. Trust all");
      await term.answer("Enter", "Ask Codex");
      term.keys("-l", "review");
      expect(await term.answer("Enter", "line 1 of 60")).not.toContain("line 60 of 60");
      await term.answer("2", "Answered");
      term.keys("-l", "/quit");
      await term.answer("Enter", "Exit 0");
    }
    const [byPerson] = answers();
    expect(byPerson.answer).toEqual(APPROVAL);

    await promptAsProgram(host, project, byPerson.asker[2].session_id, "review");
    expect(answers()).toEqual([byPerson, byPerson]);
  },
  240_000,
);
