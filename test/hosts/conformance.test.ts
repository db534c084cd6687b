import { afterAll, afterEach, beforeAll, describe, expect, test } from "bun:test";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { skill } from "../skills/support.ts";
import { can, familyOf, SUBAGENT } from "../support/hosts/differences.ts";
import { type Host, lacksHost, openHost, WITH_FALLBACK } from "../support/hosts/host.ts";
import { play, repair } from "../support/play.ts";
import { repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const SLOW = 240_000;
const FILES = {
  "deploy.sh": '#!/bin/sh\n[ -n "$STAGE" ] || { echo "Error: STAGE is not set" >&2; exit 1; }\necho deployed\n',
  Makefile: "test:\n\t@grep -q fixed state.txt\n",
  "state.txt": "broken\n",
  "site/docs/api.md": "# API\n",
};
const newBox = (home = undefined) => sandbox({ project: repository(FILES), home });
const digestIn = (text) => text.match(/<hardwon-memory>[\s\S]*?<\/hardwon-memory>/)?.[0];
const approveAll = ({ json }) =>
  json("memory", "approve", ...json("memory", "list", "--state", "proposed").map(({ id }) => id));

/** Codex has no tool that reads a file, and runs `cat`. */
const reading = (path) => expect.stringMatching(new RegExp(`^(cat )?${path}$`));

/** One script, and the triggers that every host must give for it. */
const SCRIPT = [
  { shell: "./deploy.sh" },
  { shell: "STAGE=dev ./deploy.sh" },
  { shell: "make test" },
  { read: "docs/api.md" },
  { read: "site/docs/api.md" },
  { edit: "state.txt", from: "absent", to: "fixed" },
  { edit: "state.txt", from: "broken", to: "fixed" },
  { shell: "make test" },
  { parallel: [{ shell: "./deploy.sh" }, { shell: "sleep 0.3; STAGE=dev ./deploy.sh" }] },
  // Claude Code lets a command that is out of time run on, and waits for it before it exits.
  { shell: "sleep 8", timeoutMs: 1000 },
];
const TRIGGERS = [
  { ev: "t1_evidence", from: "./deploy.sh", to: "STAGE=dev ./deploy.sh", fix: "command" },
  { ev: "t1_evidence", from: reading("docs/api.md"), to: reading("site/docs/api.md"), fix: "command" },
  { ev: "t1_evidence", from: "state.txt", to: "state.txt", fix: "edit" },
  { ev: "t4_learning", gate: "test", from: "FAIL", to: "PASS", fix: "edit" },
];
const triggersOf = ({ json }) => json("evidence").filter(({ ev }) => /^t\d/.test(ev));

describe.each(WITH_FALLBACK)("%s, with the packed tarball", (name) => {
  const it = test.skipIf(lacksHost(name));
  let host: Host;
  beforeAll(async () => {
    if (lacksHost(name)) return;
    host = await openHost(name, { plugin: "tarball" });
    writeFiles(host.home, {
      "private/ship/SKILL.md": skill("ship"),
      ".config/hardwon/config.json": '{"skillPaths": ["~/private"]}',
    });
  }, SLOW);
  afterAll(() => host?.close(), SLOW);
  afterEach(() => expect(host?.refused ?? []).toEqual([]));
  const run = (box, script, options = {}) =>
    host.run(box.project, script, { env: { HARDWON_HOME: box.home }, ...options });

  it(
    "fail, repair, approve, hint: with the same triggers as every host, and on a thrown error too",
    async () => {
      const box = newBox();
      const first = await run(box, SCRIPT);
      expect(triggersOf(box)).toMatchObject(TRIGGERS);
      expect(box.json("evidence", "--ev", "tool_result").at(-1)).toMatchObject({
        status: "UNKNOWN",
        warning: "timeout",
      });
      expect(box.json("evidence", "--ev", "session_convergence").at(-1)).toMatchObject({ turns: 1, calls: 11 });

      // The host's own history of that session gives the same, and adds nothing to the store that saw it live.
      const learned = sandbox({ project: box.project });
      const history = { env: { HOME: host.home } };
      expect(learned.run(["learn"], history).status).toBe(0);
      expect(triggersOf(learned)).toMatchObject(TRIGGERS);
      expect(JSON.parse(box.run(["learn", "--json"], history).stdout)).toMatchObject({ calls: 0, sessions: 0 });

      const second = await run(box, [{ shell: "./deploy.sh" }, { read: "docs/api.md" }, { read: "site/docs/api.md" }]);
      expect(JSON.stringify([first.requests, second.requests])).not.toContain("hardwon-hint");
      approveAll(box);
      const third = await run(box, [
        { shell: "./deploy.sh" },
        { read: "docs/api.md" },
        { shell: "./other.sh" },
        { read: "other.md" },
      ]);
      expect(third.toolResults[0]).toMatch(
        /^(Exit code 1\n)?Error: STAGE is not set\n[\s\S]*prefix it with `STAGE=dev`/,
      );
      expect(third.toolResults[1].match(/use `site\/docs\/api\.md`/g)).toHaveLength(1);
      expect(third.toolResults.slice(2).join()).not.toContain("hardwon-hint");
      expect(JSON.stringify([first, second, third].map(({ requests }) => requests))).not.toMatch(
        /\bev=\w|t1_evidence|output_summary/,
      );

      const [{ version, loaded, lastResult, fault }] = box.json("status").hosts.filter((one) => one.loaded);
      expect([version, loaded, lastResult, fault]).toEqual([
        expect.stringMatching(/^\d+\.\d+/),
        expect.any(String),
        expect.any(String),
        undefined,
      ]);
    },
    SLOW,
  );

  it(
    "the digest stays the same through a session and a resume, and a compaction gets the handoff instead",
    async () => {
      const box = newBox();
      const add = (content) => box.json("memory", "add", "--type", "preference", "--scope", "tools", content);
      add("Use pnpm, never npm");
      const { text } = box.json("digest");
      const first = await run(box, [{ shell: "make test" }, { shell: "echo two" }]);
      add("Added in mid-session");
      const second = await run(box, [{ shell: "echo three" }, { compact: true }, { shell: "echo four" }], {
        resume: first.sessionId,
      });

      const compaction = second.requests.findIndex(({ kind }) => kind === "compaction");
      const before = [...first.requests, ...second.requests.slice(0, compaction)].filter(
        ({ kind }) => kind === "agent",
      );
      expect(before.map((request) => digestIn(request.text))).toEqual(Array(4).fill(text));
      const compactions = second.requests.filter(({ kind }) => kind === "compaction").map((request) => request.text);
      const after = second.requests.at(-1).text;
      expect(can(name, "give the summariser the handoff") ? compactions.join() : after).toContain(
        "still failing: `make test`",
      );
      if (can(name, "keep the digest out of the conversation"))
        expect(compactions.join()).not.toContain("hardwon-memory");
      expect(after.match(/<hardwon-memory>/g)).toHaveLength(1);
      expect(box.json("evidence", "--ev", "t2_compaction")).toMatchObject([
        { sid: first.sessionId, captured_calls: 3, pending_gate: "test" },
      ]);
      expect(box.json("evidence", "--ev", "session_convergence").at(-1)).toMatchObject({ turns: 2, calls: 4 });
    },
    SLOW,
  );

  it(
    "tools and private skills are offered, what the agent or a teammate writes is a proposal, and its shell cannot approve",
    async () => {
      const box = newBox();
      const add = (content) => box.json("memory", "add", "--type", "decision", "--scope", "api", content).id;
      const [changed, forgotten] = [add("Routes use Express"), add("Staging is down this week")];
      const teammate = sandbox({ project: box.project });
      play(teammate, repair("STAGE"));
      approveAll(teammate);
      teammate.json("memory", "share", teammate.json("memory", "list")[0].id);
      const { toolResults, requests } = await run(box, [
        { shell: `echo marker=${name === "codex" ? "$(printenv CODEX_THREAD_ID | wc -l | xargs)" : "$HARDWON_AGENT"}` },
        { tool: "memory_recall", args: { query: "routes" } },
        { tool: "memory_remember", args: { type: "decision", scope: "db", content: "Orders live in Postgres" } },
        { tool: "memory_update", args: { id: changed, content: "Routes use Hono", reason: "we moved" } },
        { tool: "memory_forget", args: { id: forgotten, reason: "it is back" } },
      ]);
      expect(toolResults[0]).toContain("marker=1");
      expect(toolResults[1]).toContain("Routes use Express");
      for (const reply of toolResults.slice(2)) expect(reply).toContain("proposal");
      expect(JSON.stringify(requests.filter(({ kind }) => kind === "agent"))).toContain("How to ship.");
      // With the team's file gone, only the plugin can have brought its lesson in.
      rmSync(join(box.project, ".hardwon/lessons"), { recursive: true });
      const authors = box.json("memory", "list", "--state", "proposed").map(({ author }) => author);
      expect(authors.sort()).toEqual(["agent", "agent", "agent", "import"]);
      expect(box.json("memory", "list")).toHaveLength(2);
    },
    SLOW,
  );

  it(
    "a broken store harms nothing",
    async () => {
      const box = newBox(join(tempFolder(), "store"));
      writeFileSync(box.home, "a file where the store should be");
      const script = [{ shell: "echo one" }, { shell: "./deploy.sh" }, { read: "gone.md" }];
      const broken = await run(box, [...script, { tool: "memory_recall", args: {} }]);
      const healthy = await run(sandbox({ project: box.project }), script);
      expect(broken.exitCode).toBe(0);
      expect(broken.toolResults).toEqual([...healthy.toolResults, expect.stringContaining("not available")]);
      const ownWords = ["one\n", "Error: STAGE is not set\n", expect.stringMatching(/^File not found: \S+gone\.md$/)];
      if (name === "opencode-1") expect(healthy.toolResults).toEqual(ownWords);
      expect(box.run(["status", "--check"])).toMatchObject({
        status: 1,
        stdout: expect.stringContaining("is not a directory"),
      });
    },
    SLOW,
  );

  if (can(name, "run a command in the background")) {
    it(
      "a background command counts once, when it ends, and gets its hint",
      async () => {
        const box = newBox();
        play(box, repair("STAGE"));
        approveAll(box);
        const { requests, sessionId } = await run(box, [
          { shell: "./deploy.sh", background: true },
          { shell: "sleep 2" },
          { shell: "true" },
        ]);
        const results = box
          .json("evidence", "--ev", "tool_result", "--session", sessionId)
          .filter(({ cmd }) => cmd === "./deploy.sh");
        expect(results).toMatchObject([{ status: "FAIL", output_summary: "Error: STAGE is not set" }]);
        expect(requests.at(-1).text).toContain("<hardwon-hint>");
      },
      SLOW,
    );
  }

  if (name.startsWith("pi")) {
    it(
      "/hardwon shows the status without a model turn",
      async () => {
        const { stderr, requests } = await run(newBox(), [], { prompt: "/hardwon" });
        expect(stderr).toMatch(/Memories +0 active[\s\S]*Next: /);
        expect(requests).toEqual([]);
      },
      SLOW,
    );
  }
});

describe.each(["opencode-1", "opencode-2"])("one %s server", (name) => {
  test.skipIf(lacksHost(name))(
    "keeps two projects' evidence and memories apart, and a subagent gets lessons only",
    async () => {
      const work = newBox();
      const personal = newBox(work.home);
      play(work, repair("STAGE"));
      approveAll(work);
      personal.json("memory", "add", "--type", "preference", "--scope", "tools", "Personal taste");
      await using host = await openHost(name, { plugin: "tarball", env: { HARDWON_HOME: work.home } });
      const url = await host.serve();
      const subagent = SUBAGENT[familyOf(name)];
      const [atWork, atHome] = await Promise.all([
        host.run(work.project, [{ shell: "./deploy.sh" }, { shell: "echo work" }]),
        host.run(personal.project, [{ shell: "./deploy.sh" }, subagent, { shell: "echo child" }, { say: "done" }]),
      ]);
      expect(atWork.toolResults[0]).toContain("hardwon-hint");
      expect(JSON.stringify(atWork.requests)).not.toContain("Personal taste");
      expect(JSON.stringify(atHome.requests)).not.toContain("STAGE=1");
      const told = atHome.requests
        .filter(({ kind }) => kind === "agent")
        .map(({ system }) => system.includes("Personal taste"));
      expect(told).toEqual([true, true, false, false, true]);
      const commands = (box) =>
        box.json("evidence", "--ev", "tool_result").flatMap(({ cmd }) => (cmd?.startsWith("echo") ? cmd : []));
      expect([commands(work), commands(personal)]).toEqual([["echo work"], ["echo child"]]);
      expect(personal.json("evidence", "--ev", "session_convergence").map(({ sid }) => sid)).toEqual([
        atHome.sessionId,
      ]);

      if (name !== "opencode-2") return;
      const headers = {
        authorization: `Basic ${btoa(`opencode:${host.env.OPENCODE_PASSWORD}`)}`,
        "content-type": "application/json",
      };
      const session = `${url}/api/session/${atWork.sessionId}`;
      const asked = atWork.requests.length;
      const response = await fetch(`${session}/command`, {
        method: "POST",
        headers,
        body: JSON.stringify({ name: "hardwon", command: "hardwon", text: "" }),
      });
      expect(response.ok).toBe(true);
      const shown = await Promise.all(
        ["inbox", "message"].map(async (list) => (await fetch(`${session}/${list}`, { headers })).text()),
      );
      expect(shown.join()).toMatch(/Memories +1 active/);
      expect(atWork.requests).toHaveLength(asked);
    },
    SLOW,
  );
});
