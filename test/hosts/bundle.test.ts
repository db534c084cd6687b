import { expect, test } from "bun:test";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HOST_NAMES, lacksHost, openHost } from "../support/hosts/host.ts";
import { sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

for (const name of HOST_NAMES) {
  test.skipIf(lacksHost(name))(
    `${name} builds a bundle in its first session, and gives hints from it in the next`,
    async () => {
      const { project, home, json } = sandbox();
      const env = { HARDWON_HOME: home, XDG_CACHE_HOME: tempFolder() };
      const cache = join(env.XDG_CACHE_HOME, "hardwon");
      const bundles = () => readdirSync(cache).map((one) => statSync(join(cache, one, "bundle.cjs")).ctimeMs);
      json("teach", "Start the tunnel first.", "--error", "the tunnel is down");
      await using host = await openHost(name, { plugin: "tarball", env });
      await host.run(project, []);
      while (readdirSync(cache).some((one) => one.endsWith(".draft"))) await Bun.sleep(100);
      const built = bundles();
      expect(built).toHaveLength(1);

      const { toolResults } = await host.run(project, [
        { shell: "echo 'Error: the tunnel is down'; exit 1" },
        { tool: "memory_recall", args: { query: "tunnel" } },
      ]);
      expect(toolResults).toEqual(Array(2).fill(expect.stringContaining("Start the tunnel first.")));
      // One that fails to load is removed.
      expect(bundles()).toEqual(built);
    },
    120_000,
  );
}

for (const [name, count] of Object.entries({
  "pi-node": 1,
  "opencode-1": 2,
  "opencode-2": 2,
  "claude-code": 1,
  codex: 1,
})) {
  test.skipIf(lacksHost(name))(
    `install builds all that ${name}'s first session loads`,
    async () => {
      const { project, home } = sandbox();
      const env = { HARDWON_HOME: home, XDG_CACHE_HOME: tempFolder() };
      const paths = () => readdirSync(join(env.XDG_CACHE_HOME, "hardwon"), { recursive: true }).sort();
      const bundles = () => paths().filter((path) => !path.includes("bundle.cjs."));
      await using host = await openHost(name, { plugin: "none", env });
      const installed = await host.hardwon(project, ["install", name.replace(/-(?:node|\d)$/, ""), "--global"]);
      expect(installed).toMatchObject({ exitCode: 0 });
      const built = bundles();
      expect(built.filter((path) => path.endsWith("bundle.cjs"))).toHaveLength(count);

      const { toolResults } = await host.run(project, [{ tool: "memory_recall", args: { query: "tunnel" } }]);
      expect(toolResults[0]).toContain("Nothing matches.");
      // A session that found none would have started to build its own.
      expect(bundles()).toEqual(built);
    },
    120_000,
  );
}

test.skipIf(lacksHost("pi-node"))("install succeeds where no bundle can be built", async () => {
  const { project, home } = sandbox();
  await using host = await openHost("pi-node", { plugin: "none", env: { HARDWON_HOME: home } });
  const env = { XDG_CACHE_HOME: writeFiles(tempFolder(), { hardwon: "a file is in the way" }) };
  const installed = await host.hardwon(project, ["install", "pi", "--global"], env);
  expect(installed).toMatchObject({ exitCode: 0, stderr: "", stdout: expect.stringContaining("added to") });
});

test.skipIf(lacksHost("pi-node"))(
  "pi keeps the code that Node compiled, and replaces what Node turns down",
  async () => {
    const { project, home } = sandbox();
    const env = { HARDWON_HOME: home, XDG_CACHE_HOME: tempFolder() };
    await using host = await openHost("pi-node", { plugin: "none", env });
    await host.hardwon(project, ["install", "pi", "--global"]);
    async function session() {
      const { toolResults } = await host.run(project, [{ tool: "memory_recall", args: { query: "tunnel" } }]);
      expect(toolResults[0]).toContain("Nothing matches.");
      const [path] = new Bun.Glob("*/*/bundle.cjs.*").scanSync({ cwd: env.XDG_CACHE_HOME, absolute: true });
      return { path, size: statSync(path).size, written: statSync(path).ctimeMs };
    }
    const first = await session();
    expect(await session()).toEqual(first);
    writeFileSync(first.path, "not code");
    expect((await session()).size).toBeGreaterThan(100_000);
  },
);
