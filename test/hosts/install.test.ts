import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { installedPackage } from "../support/hosts/package.ts";
import { pathWithoutBun } from "../support/hosts/path.ts";
import { play, repair } from "../support/play.ts";
import { repository, sandbox, writeFiles } from "../support/sandbox.ts";

const SLOW = 240_000;
const HELLO = [{ shell: "echo hello" }];

/** Another plugin, which leaves a file when it loads. */
const OTHER_PLUGIN = {
  "other/package.json": '{ "name": "other", "type": "module", "exports": { "./server": "./server.js" } }',
  "other/server.js": `const mark = async () => void (await Bun.write(import.meta.dir + "/loaded", ""));
    export default { id: "other", server: () => mark().then(() => ({})), setup: mark };`,
};

/** A real host, and the installed command as its user would run it, with no Bun on the PATH. */
async function machine(source, name, options = {}, files = {}) {
  const box = sandbox({ project: repository(files) });
  const host = await openHost(name, { plugin: "none", ...options, env: { HARDWON_HOME: box.home } });
  rmSync(join(dirname(host.bin), "bun"));
  host.env.PATH = [dirname(host.bin), pathWithoutBun()].join(delimiter);
  const { bin } = await installedPackage(source);
  const run = (args, env) => spawnSync(bin, args, { cwd: box.project, env: { ...host.env, ...env }, encoding: "utf8" });
  const hardwon = (...args) => run(args);
  const json = (...args) => JSON.parse(hardwon(...args, "--json").stdout);
  const learnedCalls = () => JSON.parse(run(["learn", "--json"], { HARDWON_HOME: join(box.user, "new") }).stdout).calls;
  return { box, host, hardwon, json, learnedCalls, [Symbol.asyncDispose]: host.close };
}

describe.each(["tarball", "git"])("installed from a %s", (source) => {
  test.skipIf(lacksHost("opencode-1"))(
    "opencode 1: status finds an entry that a later list hides, and install mends it beside the user's plugin",
    async () => {
      await using user = await machine(source, "opencode-1", { plugin: source });
      const { box, host, hardwon, json } = user;
      const list = JSON.stringify({ $schema: "https://opencode.ai/config.json", plugin: [join(host.home, "other")] });
      writeFiles(host.home, { ...OTHER_PLUGIN, ".config/opencode/opencode.jsonc": list });
      host.env.OPENCODE_DB = "moved.db";
      await host.run(box.project, HELLO);
      expect(hardwon("status", "--check")).toMatchObject({
        status: 1,
        stdout: expect.stringContaining("did not load"),
      });

      renameSync(join(host.home, "other/loaded"), join(host.home, "other/loaded-before"));
      expect(json("install", "opencode", "--global").changed).toBe(true);
      await host.run(box.project, HELLO);
      expect(json("status")).toMatchObject({ counts: { calls: 1 }, problems: [] });
      expect([existsSync(join(host.home, "other/loaded")), user.learnedCalls()]).toEqual([true, 2]);

      hardwon("uninstall", "--global");
      expect(readFileSync(join(host.home, ".config/opencode/opencode.jsonc"), "utf8")).toBe(list);
      expect(hardwon("status").stdout).toMatch(/^opencode .*not installed/m);
    },
    SLOW,
  );

  test.skipIf(lacksHost("opencode-2"))(
    "opencode 2: install and learn follow OPENCODE_CONFIG_DIR and OPENCODE_DB",
    async () => {
      await using user = await machine(source, "opencode-2");
      const { box, host, json } = user;
      Object.assign(host.env, { OPENCODE_CONFIG_DIR: join(host.home, "moved"), OPENCODE_DB: join(host.home, "a.db") });
      renameSync(join(host.home, ".config/opencode"), host.env.OPENCODE_CONFIG_DIR);
      json("install", "opencode", "--global");
      await host.run(box.project, HELLO);
      expect(json("status")).toMatchObject({ counts: { calls: 1 }, problems: [] });
      expect(user.learnedCalls()).toBe(1);
    },
    SLOW,
  );

  test.skipIf(lacksHost("pi-node"))(
    "pi: a project install works from the root only, and a global one follows pi's variables, with their ~",
    async () => {
      await using user = await machine(source, "pi-node");
      const { box, host, hardwon, json } = user;
      Object.assign(host.env, { PI_CODING_AGENT_DIR: "~/moved", PI_CODING_AGENT_SESSION_DIR: "~/sessions" });
      renameSync(join(host.home, ".pi/agent"), join(host.home, "moved"));
      const below = join(box.project, "src");
      mkdirSync(below);
      expect(hardwon("install", "pi").stdout).toContain("from the root only");
      await host.run(below, HELLO);
      expect(json("status").problems).toEqual([expect.stringMatching(/did not load.*src.*install pi --global/)]);

      json("install", "pi", "--global");
      await host.run(below, HELLO);
      expect(json("status")).toMatchObject({ counts: { calls: 1 }, problems: [] });
      expect(user.learnedCalls()).toBe(2);
    },
    SLOW,
  );

  test.skipIf(lacksHost("pi-node"))(
    "pi: the hint on a call in a codemode script reaches the model once, though the script drops the result",
    async () => {
      const files = { "deploy.sh": '#!/bin/sh\necho "Error: STAGE is not set" >&2; exit 1\n' };
      const options = { plugin: source, config: { defaultTools: ["+codemode"] } };
      await using user = await machine(source, "pi-node", options, files);
      const { box, host, json } = user;
      play(box, repair("STAGE"));
      json("memory", "approve", json("memory", "list", "--state", "proposed")[0].id, "--as", "hint");
      const code = 'await Promise.allSettled([tools.bash({ command: "./deploy.sh" })]); return "dropped";';
      const { toolResults } = await host.run(box.project, [{ tool: "codemode", args: { code } }]);
      expect(toolResults[0]).toContain("dropped");
      expect(toolResults[0].match(/prefix it with `STAGE=1`/g)).toHaveLength(1);
    },
    SLOW,
  );
});
