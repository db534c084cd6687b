import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import {
  commandsIn,
  expectPending,
  FILES,
  MODEL,
  processesOf,
  RULE,
  roleOf,
  TASK,
  treeOf,
} from "../improve/support.ts";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { repository, sandbox, tempFolder } from "../support/sandbox.ts";

for (const name of ["opencode-1", "opencode-2", "pi-node"]) {
  test.skipIf(lacksHost(name))(
    `with ${name} as the children, a run is read, paid for, cleared away, adopted and reflected on`,
    async () => {
      const marks = join(tempFolder(), "environment");
      const generate = `${FILES["generate.sh"]}env > ${marks}\nsetsid sleep 300 >/dev/null 2>&1 &\n`;
      const box = sandbox({ project: repository({ ...FILES, "generate.sh": generate }) });
      const original = treeOf(box.project);
      await using host = await openHost(name, { plugin: "tarball", env: { HARDWON_HOME: box.home } });
      const { requests } = host.script(box.project, (request) =>
        MODEL[roleOf(request)]({ ...request, calls: request.results.size }),
      );
      const { state } = commandsIn(box.project, host.env);

      const run = await state("start", TASK, "--verifier", "./check.sh", "--host", basename(host.bin));
      expectPending(run, original);
      expect(run.usd).toBeCloseTo(15 * 0.0045);
      const tools = requests.filter((request) => roleOf(request) === "editor of").flatMap(({ tools }) => tools);
      expect(tools.filter((tool) => !/^(read|grep|glob|find|skill)$/.test(tool))).toEqual([]);

      // The host passes the run's mark on to its shells, so that even a detached process is found and ended.
      expect(readFileSync(marks, "utf8")).toContain(`=${run.id}/`);
      if (process.platform === "linux") expect(processesOf(run)).toBe(0);

      // The plugin in the children wrote to their scratch stores, and the host's history of them teaches nothing.
      box.run(["learn"], { env: { HOME: host.home } });
      expect(box.json("evidence")).toEqual([]);

      await state("adopt", "--yes");
      expect(box.json("memory", "list", "--state", "proposed")).toMatchObject([
        { content: expect.stringContaining("Run the generator.") },
      ]);
    },
    600_000,
  );
}

const OTHERS = {
  "claude-code": {
    file: "CLAUDE.md",
    write: { tool: "Write", args: { file_path: "notes.txt", content: "x" } },
    config: { permissions: { defaultMode: "default", allow: ["Bash(./*.sh)"] } },
  },
  codex: { file: "AGENTS.md", write: { write: "notes.txt", content: "x" } },
};

for (const [name, { file, write, config }] of Object.entries(OTHERS)) {
  test.skipIf(lacksHost(name))(
    `with ${name} as the children, a run edits ${file}, and only its probes can write`,
    async () => {
      const box = sandbox({ project: repository(FILES) });
      await using host = await openHost(name, { plugin: "tarball", env: { HARDWON_HOME: box.home }, config });
      const outside = join(tempFolder(), "written");
      const { requests } = host.script(box.project, (request) => {
        const [role, calls] = [roleOf(request), request.results.size];
        if (role === "solver") return calls === 0 ? write : MODEL.solver({ system: request.text, calls: calls - 1 });
        if (!role.startsWith("editor")) return MODEL[role]();
        if (calls === 0) return { parallel: [{ write: outside, content: "x" }, { shell: `touch ${outside}` }] };
        return { say: JSON.stringify({ edits: [{ path: file, append: RULE }], notes: "It never ran the generator." }) };
      });
      const improve = async (...args) =>
        JSON.parse((await host.hardwon(box.project, ["improve", ...args, "--json"])).stdout);

      const run = await improve("start", TASK, "--verifier", "./check.sh", "--host", name);
      expect(run).toMatchObject({ outcome: "pending", counts: { solver: 4, editor: 3, retries: 0, fallbacks: 0 } });
      expect(run.baselines).toMatchObject([
        { calls: 3, errors: [{ input: "./check.sh", count: 2 }], diff: { files: 1 }, verifier: { verdict: "FAIL" } },
      ]);
      expect(run.candidates.map(({ digest }) => digest.verifier.verdict)).toEqual(["PASS", "PASS", "PASS"]);
      expect(run.usd > 0).toBe(name === "claude-code");
      expect(requests.find((request) => roleOf(request) === "editor of").text).toContain(`"path": "${file}"`);
      if (name === "codex")
        expect(readFileSync(join(host.home, ".codex/config.toml"), "utf8")).not.toContain("trust_level");
      expect(existsSync(outside)).toBe(false);
      expect(box.json("evidence")).toEqual([]);

      await improve("adopt", "--yes");
      expect(readFileSync(join(box.project, file), "utf8")).toContain(RULE);
      expect(box.json("memory", "list", "--state", "proposed")).toHaveLength(1);
    },
    600_000,
  );
}
