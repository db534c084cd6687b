import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { commandsIn, expectPending, FILES, MODEL, processesOf, roleOf, TASK, treeOf } from "../improve/support.ts";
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
