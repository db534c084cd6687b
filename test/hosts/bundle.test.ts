import { expect, test } from "bun:test";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { HOST_NAMES, lacksHost, openHost } from "../support/hosts/host.ts";
import { sandbox, tempFolder } from "../support/sandbox.ts";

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
