import { Database } from "bun:sqlite";
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { askHost } from "../../src/hosts/ask.ts";
import { type FoundHost, findHeadless } from "../../src/hosts/find-headless.ts";
import { type Host, lacksHost, openHost } from "../support/hosts/host.ts";
import { sandbox, tempFolder } from "../support/sandbox.ts";

const PROMPT = "Name a colour.";
const HOSTS = {
  "opencode-1": "opencode",
  "opencode-2": "opencode",
  "pi-node": "pi",
  "claude-code": "claude-code",
  codex: "codex",
};
/** These are offered whatever the host is told, and they then do nothing. */
const INERT = { "opencode-2": ["skill"], codex: ["exec", "wait", "send_message_to_user_async"] };

/** What a host has kept of its sessions. */
function historyOf(name, host) {
  if (name.startsWith("opencode")) {
    using database = new Database(join(host.home, ".local/share/opencode/opencode.db"), { readonly: true });
    return database.query(`select id from ${name === "opencode-2" ? "session_v2" : "session"}`).all();
  }
  return [
    ...new Bun.Glob("{.claude/projects,.codex/sessions,.pi/agent/sessions}/**/*.jsonl").scanSync({
      cwd: host.home,
      dot: true,
    }),
  ];
}

for (const [name, typed] of Object.entries(HOSTS)) {
  describe.skipIf(lacksHost(name))(`asking ${name}`, () => {
    let host: Host;
    let found: FoundHost;
    const { home: store } = sandbox();
    beforeAll(async () => {
      host = await openHost(name, { plugin: "tarball", env: { HARDWON_HOME: store } });
      found = findHeadless(typed, host.env);
    }, 300_000);
    afterAll(() => host.close());
    const ask = (options = {}) =>
      askHost(found, PROMPT, { env: host.env, abort: new AbortController().signal, ...options });
    const stored = () => (existsSync(store) ? readdirSync(store, { recursive: true }) : []);

    test("gives the answer, offers no tools and leaves nothing behind", async () => {
      const before = stored();
      const target = join(tempFolder(), "written");
      let left: string[];
      const { requests } = host.script(host.home, [
        { parallel: [{ write: target, content: "x" }, { shell: `touch ${target}` }] },
        () => {
          left = [...new Bun.Glob("hardwon-improve-*/**").scanSync({ cwd: tmpdir(), dot: true })];
          return { say: "Teal." };
        },
      ]);
      const { answer, usd } = await ask();
      expect(answer).toBe("Teal.");
      expect(usd === undefined).toBe(name === "codex");
      expect(requests[0].text).toContain(PROMPT);
      expect(requests[0].text).not.toMatch(/<hardwon|memory_remember/);
      expect(requests[0].tools).toEqual(INERT[name] ?? []);
      expect([existsSync(target), left, stored()]).toEqual([false, [], before]);
      expect(readdirSync(tmpdir()).filter((one) => one.startsWith("hardwon-improve-"))).toEqual([]);
      expect(historyOf(name, host)).toEqual([]);
    });

    if (name === "opencode-2")
      test("loads no skill", async () => {
        await Bun.write(
          join(host.home, ".config/opencode/skills/demo/SKILL.md"),
          "---\nname: demo\ndescription: A demo.\n---\nHello.\n",
        );
        const transcript = host.script(host.home, [{ tool: "skill", args: { id: "demo" } }]);
        await ask();
        expect(transcript.toolResults).toEqual([expect.stringContaining("Permission denied")]);
      });

    test("says so when the model says nothing", async () => {
      host.script(host.home, () => ({ say: " " }));
      await expect(ask()).rejects.toThrow(/without an answer|failed \(/);
    });

    test("says how to log in after a 401", async () => {
      host.script(host.home, () => ({ status: 401, error: "Invalid API key" }));
      await expect(ask()).rejects.toThrow(/is not logged in.*To log in/);
    });

    // opencode 2 retries without a word.
    test.skipIf(name === "opencode-2")("names a rate limit without waiting it out", async () => {
      host.script(host.home, () => ({ status: 429, error: "Rate limit reached" }));
      await expect(ask()).rejects.toThrow("has reached a rate or usage limit");
    });

    test("stops a host that hangs, at the time limit or when told to", async () => {
      const controller = new AbortController();
      host.script(host.home, () => {
        controller.abort(new Error("Interrupted."));
        return { say: "Late.", delayMs: 30_000 };
      });
      await expect(ask({ abort: controller.signal })).rejects.toThrow("Interrupted.");
      await expect(ask({ timeoutMs: 2000 })).rejects.toThrow("did not answer within 2 s");
    });
  });
}

test("a host that is missing, or is none, is named", () => {
  expect(() => findHeadless("codex", { PATH: tempFolder() })).toThrow("codex is not on the PATH");
  expect(() => findHeadless("claude", {})).toThrow("Name one of opencode, pi, claude-code, codex.");
});
