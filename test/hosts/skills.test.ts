import { expect, test } from "bun:test";
import { join } from "node:path";
import { PLANTED, staged } from "../skills/support.ts";
import { lacksHost, openHost } from "../support/hosts/host.ts";

test.skipIf(lacksHost("opencode-1"))(
  "the exported skill loads in the real opencode, without the plugin",
  async () => {
    const { json, project } = staged({
      ...PLANTED,
      "ship/SKILL.md": `\ufeff${PLANTED["ship/SKILL.md"].replaceAll("\n", "\r\n")}`,
    });
    for (const args of [["sanitize"], ["approve"], ["export", "--to", join(project, ".agents/skills")]])
      json("skills", ...args, "ship");
    await using host = await openHost("opencode-1", { plugin: "none" });
    const { toolResults } = await host.run(project, [{ tool: "skill", args: { name: "ship" } }]);
    expect(toolResults[0]).toContain("Ship <PRIVATE_TERM>'s app");
  },
  180_000,
);
