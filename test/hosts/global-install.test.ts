import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { installGlobally } from "../support/hosts/package.ts";
import { PROGRAMS, pathWithoutBun } from "../support/hosts/path.ts";
import { lacks } from "../support/programs.ts";
import { sandbox } from "../support/sandbox.ts";
import { approveInViewer } from "../support/viewer.ts";

const SLOW = 300_000;

describe.skipIf(lacks(...PROGRAMS)).each([
  ["tarball", "opencode-1"],
  ["git", "pi-node"],
  ["clone", "opencode-2"],
])("after `npm install -g` of a %s, with Node and no Bun", (source, name) => {
  let bin = "";
  let PATH = "";
  beforeAll(async () => {
    const machine = pathWithoutBun();
    bin = await installGlobally(source, machine);
    PATH = [bin, machine].join(delimiter);
  }, SLOW);
  afterAll(() => bin && rmSync(dirname(bin), { recursive: true }));

  test.skipIf(lacks("chromium"))(
    "`hardwon` runs, and its viewer approves a draft",
    async () => {
      const box = sandbox();
      const env = { ...box.env, PATH };
      const shell = (line) => spawnSync("sh", ["-c", line], { cwd: box.project, env, encoding: "utf8" }).stdout;
      expect(shell("command -v bun; hardwon --version")).toBe(`${manifest.version}\n`);
      expect(shell("hardwon")).toContain("Problems  none");

      expect(await approveInViewer({ ...box, env }, join(bin, "hardwon"))).toEqual([]);
    },
    SLOW,
  );

  test.skipIf(lacksHost(name))(
    `\`hardwon install --global\` finds ${name}, whose next session drafts a lesson`,
    async () => {
      const { project, home } = sandbox();
      await Bun.write(join(project, "deploy.sh"), '[ -n "$STAGE" ] || { echo "Error: STAGE is not set"; exit 1; }\n');
      await using host = await openHost(name, { plugin: "none", env: { HARDWON_HOME: home } });
      rmSync(join(dirname(host.bin), "bun"));
      const env = { ...host.env, PATH: [dirname(host.bin), PATH].join(delimiter) };
      const hardwon = (...args) =>
        JSON.parse(
          spawnSync(join(bin, "hardwon"), [...args, "--json"], { cwd: project, env, encoding: "utf8" }).stdout,
        );

      expect(hardwon("install", "--global").changed).toBe(true);
      await host.run(project, [{ shell: "sh deploy.sh" }, { shell: "STAGE=dev sh deploy.sh" }], { env });
      const { hosts, counts, problems } = hardwon("status");
      expect(hosts.filter(({ loaded }) => loaded)).toMatchObject([{ host: name.replace("-node", "") }]);
      expect([counts.calls, counts.proposed, problems]).toEqual([2, 1, []]);
    },
    SLOW,
  );
});
