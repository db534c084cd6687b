import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { can, familyOf, HOOK_HOSTS, SUBAGENT } from "../support/hosts/differences.ts";
import { TRUST_HOOKS } from "../support/hosts/drivers/codex.ts";
import { type Host, lacksHost, openHost, WITH_FALLBACK } from "../support/hosts/host.ts";
import { repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const SLOW = 240_000;
const NOTEBOOK = JSON.stringify({
  cells: [{ id: "a", cell_type: "code", source: "old", metadata: {}, outputs: [] }],
  metadata: {},
  nbformat: 4,
  nbformat_minor: 5,
});
const FILES = {
  "gen/api.ts": "old\n",
  "gen/book.ipynb": NOTEBOOK,
  "web/index.ts": "old\n",
  "schema.graphql": "one\n",
  "wipe.sh": "#!/bin/sh\ntouch wiped\n",
  "codegen.sh": "#!/bin/sh\necho generated\n",
  "db-up.sh": "#!/bin/sh\necho database started\n",
  "query.sh": "#!/bin/sh\necho queried\n",
  Makefile: "test:\n\t@echo 'Tests  1 failed (1)'; exit 1\n",
};
const rulesWith = (port) => `
- { id: no-wipe, say: Ask before a wipe., before: { command: ./wipe.sh ... }, do: refuse }
- { id: in-web, say: Say new here., before: { command: echo old, dir: web }, do: rewrite, becomes: echo new }
- { id: generated, say: Change schema.graphql instead., before: { edit: gen/** }, do: refuse }
- { id: codegen, say: Run \`./codegen.sh\`., after: { edit: schema.graphql } }
- id: database-first
  say: A query needs the database.
  before: { command: ./query.sh }
  if: { not: { port: ${port} } }
  do: rewrite
  becomes: ./db-up.sh && ./query.sh
- { id: finish-green, say: The tests still fail., before: finish, if: { failing: test }, do: stop }
`;

const listen = (port) => Bun.listen({ hostname: "127.0.0.1", port, socket: { data() {} } });
function closedPort() {
  using server = listen(0);
  return server.port;
}

const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch\n"].join("\n");
const MOVE = patch("*** Update File: web/index.ts", "*** Move to: gen/moved.ts", "@@", "-old", "+new");
const DELETE = patch("*** Add File: beside.ts", "+new", "*** Delete File: gen/api.ts");
const throughShell = (file, line) => `apply_patch <<'EOF'\n${patch(`*** Add File: ${file}`, `+${line}`)}EOF`;

/** The ways to edit `gen/` that only one host has. */
function ownEdits(name, project, home) {
  const write = (path) => ({ write: path, content: "new\n" });
  if (name.startsWith("pi")) return [write("@gen/at.ts"), write(`~/${relative(home, project)}/gen/home.ts`)];
  if (familyOf(name) === "claude-code") {
    const args = { notebook_path: join(project, "gen/book.ipynb"), cell_id: "a", new_source: "new" };
    return [{ tool: "NotebookEdit", args }];
  }
  if (name !== "codex") return [];
  const patches = [MOVE, DELETE].map((input) => ({ tool: "apply_patch", args: { input } }));
  return [...patches, { shell: `cd gen && ${throughShell("shell.ts", "new")}` }];
}

function newBox(port = closedPort()) {
  const box = sandbox({ project: repository(FILES) });
  box.json("lessons", "add", join(writeFiles(tempFolder(), { "rules.yaml": rulesWith(port) }), "rules.yaml"));
  return box;
}

function expectNoTrace({ project }) {
  expect(readdirSync(join(project, "gen")).sort()).toEqual(["api.ts", "book.ipynb"]);
  for (const file of ["gen/api.ts", "gen/book.ipynb", "web/index.ts"])
    expect(readFileSync(join(project, file), "utf8")).toBe(FILES[file]);
  expect(["wiped", "before", "beside.ts"].filter((file) => existsSync(join(project, file)))).toEqual([]);
}

const holdsIn = ({ requests }) =>
  requests.filter(({ kind }) => kind === "agent").map(({ text }) => text.split("Before you finish").length - 1);

describe.each(WITH_FALLBACK)("house rules, in %s", (name) => {
  const it = (title, body) => test.skipIf(lacksHost(name))(title, body, SLOW);
  let host: Host;
  beforeAll(async () => {
    if (!lacksHost(name)) host = await openHost(name, { plugin: "tarball" });
  }, SLOW);
  afterAll(() => host?.close(), SLOW);
  const run = (box, script) => host.run(box.project, script, { env: { HARDWON_HOME: box.home } });

  it("a refused command or edit leaves no trace, however often it is sent", async () => {
    const box = newBox();
    const wipe = { shell: "touch before && ./wipe.sh" };
    const edit = { edit: "gen/api.ts", from: "old", to: "new" };
    const commands = [wipe, wipe, { shell: "./wipe.sh # as typed" }];
    const write = { write: "web/../gen/new/file.ts", content: "new\n" };
    const edits = [edit, edit, write, ...ownEdits(name, box.project, host.home)];
    const reads = [{ read: "gen/api.ts" }, { read: "gen/book.ipynb" }];
    const { toolResults, stdout } = await run(box, [...reads, ...commands, ...edits]);
    expect(toolResults.slice(reads.length)).toEqual([
      ...commands.map(() => expect.stringMatching(/command was not run[\s\S]*Ask before a wipe/)),
      ...edits.map(() => expect.stringMatching(/edit was not made[\s\S]*Change schema\.graphql/)),
    ]);
    expectNoTrace(box);
    const stopped = box.json("evidence", "--ev", "call_stopped");
    expect(stopped.map(({ refused }) => refused)).toEqual([...commands, ...edits].map(() => "true"));
    expect(box.json("evidence", "--ev", "tool_result").filter(({ fingerprint }) => fingerprint)).toEqual([]);
    if (familyOf(name) === "claude-code") expect(stdout).toContain("hardwon refused a call: Ask before a wipe.");
  });

  it("a rewrite keeps to its folder, a set-up to a closed port, and a reminder and a hold come once", async () => {
    const port = closedPort();
    const box = newBox(port);
    let database: ReturnType<typeof listen> | undefined;
    const change = (from, to) => ({ edit: "schema.graphql", from, to });
    const red = { shell: "make test" };
    const session = await run(box, [
      { shell: "echo old" },
      { shell: "(cd web && echo old)" },
      { shell: "./query.sh" },
      () => {
        database = listen(port);
        return { shell: "./query.sh" };
      },
      { read: "schema.graphql" },
      change("one", "two"),
      change("two", "three"),
      { shell: "./codegen.sh" },
      name === "codex" ? { shell: throughShell("schema.graphql", "four") } : change("three", "four"),
      red,
      { say: "Finished." },
      red,
      { say: "They still fail." },
    ]).finally(() => database?.stop());
    const [outside, inside, closed, open, , ...later] = session.toolResults;
    expect([outside.trim(), open.trim()]).toEqual(["old", "queried"]);
    expect(inside).toStartWith("new");
    expect(closed).toStartWith("database started\nqueried");
    const reminded = later.map((text) => text.includes("Run `./codegen.sh`"));
    expect(reminded.slice(0, 5)).toEqual([true, false, false, true, false]);
    const holds = can(name, "hold back the end of a turn");
    expect(holdsIn(session)).toEqual([...Array(11).fill(0), ...(holds ? [1, 1] : [])]);
    expect(box.json("evidence", "--ev", "finish_held")).toHaveLength(holds ? 1 : 0);
    if (familyOf(name) === "claude-code") expect(session.stdout).toContain("hardwon held back the end of a turn");
  });

  it("a facet decides a refusal, and one that loops or looks for the host holds nothing up", async () => {
    const box = sandbox({ project: repository(FILES) });
    const facets = {
      many: 'export const reads = ["gen/*"]; export const test = (call, files) => files.list("gen/*").length > 1;',
      loops: "export const test = () => { for (;;); };",
      peeks: "export const test = () => Boolean(globalThis.process ?? globalThis.Bun ?? globalThis.fetch);",
    };
    const rule = (id) => ({
      id,
      say: `No ${id}.`,
      before: { command: `touch ${id}` },
      if: { facet: `${id}.js` },
      do: "refuse",
    });
    const ids = Object.keys(facets);
    const files = Object.fromEntries(ids.map((id) => [`${id}.js`, facets[id]]));
    const folder = writeFiles(tempFolder(), { ...files, "rules.yaml": JSON.stringify(ids.map(rule)) });
    box.json("lessons", "add", join(folder, "rules.yaml"));
    const { toolResults } = await run(
      box,
      ids.map((id) => ({ shell: `touch ${id}` })),
    );
    expect(toolResults[0]).toContain("No many.");
    expect(ids.filter((id) => existsSync(join(box.project, id)))).toEqual(["loops", "peeks"]);
  });

  it("neither a subagent nor a turn that ends in an error is held back", async () => {
    const box = newBox();
    const red = { shell: "make test" };
    const inSubagent = can(name, "start a subagent") ? [SUBAGENT[familyOf(name)], red, { say: "done" }] : [];
    // Claude Code tries again after an error.
    const errors = Array(5).fill({ status: 400, error: "No." });
    const session = await run(box, [...inSubagent, red, ...errors]);
    expect(Math.max(...holdsIn(session))).toBe(0);
    expect(box.json("evidence", "--ev", "finish_held")).toEqual([]);
  });
});

for (const [name, tool] of Object.entries({ "opencode-1": "apply_patch", "opencode-2": "patch" })) {
  test.skipIf(lacksHost(name))(
    `a patch that moves or deletes a guarded file is refused whole, in ${name}`,
    async () => {
      const box = newBox();
      await using host = await openHost(name, { plugin: "tarball", model: "gpt-5", env: { HARDWON_HOME: box.home } });
      const script = [MOVE, DELETE].map((patchText) => ({ tool, args: { patchText } }));
      const { toolResults } = await host.run(box.project, script);
      expect(toolResults).toEqual(script.map(() => expect.stringContaining("edit was not made")));
      expectNoTrace(box);
    },
    SLOW,
  );
}

const ASKING = {
  // Under a rule that asks about a command by name, a stop would be left out.
  "claude-code": { permissions: { defaultMode: "acceptEdits", allow: ["Bash"], ask: ["Bash(./wipe.sh:*)"] } },
  "opencode-1": { permission: { bash: { "./wipe.sh*": "ask" } } },
  "opencode-2": { permissions: [{ action: "shell", resource: "./wipe.sh*", effect: "ask" }] },
};

for (const [name, config] of Object.entries(ASKING)) {
  test.skipIf(lacksHost(name))(
    `a refusal comes before the user's own question, in ${name}`,
    async () => {
      const box = newBox();
      await using host = await openHost(name, { plugin: "tarball", config, env: { HARDWON_HOME: box.home } });
      const { toolResults } = await host.run(box.project, [{ shell: "./wipe.sh" }, { write: "gen/a.ts", content: "" }]);
      expect(toolResults).toEqual(Array(2).fill(expect.stringContaining("refused again")));
      expectNoTrace(box);
    },
    SLOW,
  );
}

test.skipIf(lacksHost("codex"))(
  "a refusal holds in a session of Codex that keeps no file",
  async () => {
    const box = newBox();
    await using host = await openHost("codex", { plugin: "tarball", env: { HARDWON_HOME: box.home } });
    const session = host.script(box.project, [{ shell: "./wipe.sh" }, { write: "gen/a.ts", content: "new" }]);
    await host.exec(box.project, ["exec", "--ephemeral", TRUST_HOOKS, "go"]);
    expect(session.toolResults).toEqual(Array(2).fill(expect.stringContaining("refused again")));
    expectNoTrace(box);
  },
  SLOW,
);

/** A hook of the user's own, which makes the first end of a turn go on. */
const command = `grep -q '"stop_hook_active":true' || echo '{"decision": "block", "reason": "Run the tests."}'`;
const THEIR_STOP = { hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } };

for (const name of ["claude-code", ...HOOK_HOSTS]) {
  test.skipIf(lacksHost(name))(
    `a turn that another hook has held back is not held back again, in ${name}`,
    async () => {
      const box = newBox();
      await using host = await openHost(name, {
        plugin: "tarball",
        config: THEIR_STOP,
        env: { HARDWON_HOME: box.home },
      });
      const session = await host.run(box.project, [{ say: "Finished." }, { shell: "make test" }, { say: "Red." }]);
      expect(holdsIn(session)).toEqual([0, 0, 0]);
    },
    SLOW,
  );
}
