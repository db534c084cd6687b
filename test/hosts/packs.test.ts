import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { HOST_NAMES, lacksHost, openHost } from "../support/hosts/host.ts";
import { repository, sandbox } from "../support/sandbox.ts";

const SLOW = 240_000;

describe.each(HOST_NAMES)("the packs in %s", (name) => {
  test.skipIf(lacksHost(name))(
    "a wall is answered at its first strike if the packs are enabled, and only then",
    async () => {
      await using host = await openHost(name, { plugin: "tarball" });

      /** What the model reads after `cd web` from inside `web`. */
      async function hitWall({ project, home }) {
        const run = await host.run(join(project, "web"), [{ shell: "cd web && ls" }], { env: { HARDWON_HOME: home } });
        expect(run.toolResults[0]).toContain("No such file or directory");
        return run.toolResults[0];
      }

      const [off, on] = [0, 1].map(() => sandbox({ project: repository({ "web/index.html": "" }) }));
      on.json("lessons", "enable", "--all");
      expect(await hitWall(on)).toMatch(/<hardwon-hint>[^<]*already[^<]*<\/hardwon-hint>/);
      expect(on.json("memory", "list")).toEqual([]);
      expect(await hitWall(off)).not.toContain("<hardwon-hint>");
      // hardwon saw the wall, so its silence is not that of a plugin that failed to load.
      expect(off.json("evidence", "--ev", "tool_result")).toMatchObject([{ status: "FAIL" }]);
    },
    SLOW,
  );
});
