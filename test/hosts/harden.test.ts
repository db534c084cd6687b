import { expect, test } from "bun:test";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { play, repair } from "../support/play.ts";
import { git, repository, sandbox } from "../support/sandbox.ts";

const DEPLOY = '#!/bin/sh\n[ -f config/stage ] || { echo "Error: STAGE is not set" >&2; exit 1; }\necho deployed\n';
const COMMIT = "git add -A && git -c user.name=T -c user.email=t@example.com commit -qm 'Add a default stage'";

/** Each host has its own way to load a skill. */
const loadSkill = (name) => (request) => {
  if (name === "opencode-1") return { tool: "skill", args: { name: "harden" } };
  if (name === "opencode-2") return { tool: "skill", args: { id: "harden" } };
  return { read: request.system.match(/[^\s>]+\/harden\/SKILL\.md/)[0] };
};

for (const name of ["opencode-1", "opencode-2", "pi-node"]) {
  test.skipIf(lacksHost(name))(
    `in ${name}, an error recurs, is hardened with the skill and the tool, and regresses`,
    async () => {
      const box = sandbox({ project: repository({ "deploy.sh": DEPLOY }) });
      const { project, home, json } = box;
      await using host = await openHost(name, { plugin: "tarball", env: { HARDWON_HOME: home } });
      play(box, [repair("STAGE")[0]]);
      const [{ fingerprint }] = json("errors", "--all");
      const steps = [
        () => ({ shell: "./deploy.sh" }),
        loadSkill(name),
        () => ({ tool: "harden", args: { command: "list" } }),
        () => ({ write: "config/stage", content: "dev\n" }),
        () => ({ shell: `./deploy.sh && ${COMMIT}` }),
        () => ({
          tool: "harden",
          args: { command: "record", fingerprint, commit: "HEAD", action: "Add a default stage" },
        }),
      ];
      const { toolResults } = await host.run(project, (request, index) => steps[index]?.(request) ?? { say: "Done." });
      expect(toolResults[1]).toContain("This removes its cause");
      expect(toolResults[2]).toContain(`${fingerprint} (recurring, 2 times in 2 sessions`);
      const fix = git(project, "rev-parse", "HEAD");
      expect(json("errors", "--all")).toMatchObject([
        { status: "fixed", attempts: [{ commit: fix, filesChanged: ["config/stage"] }] },
      ]);
      expect(git(project, "status", "--porcelain")).toBe("?? .hardwon/");

      const again = await host.run(project, [{ shell: "rm config/stage; ./deploy.sh" }, { tool: "harden", args: {} }]);
      expect(again.toolResults[1]).toContain("(regressed, 3 times");
      expect(again.toolResults[1]).toContain(`(git show ${fix.slice(0, 12)}): "Add a default stage"`);
    },
    300_000,
  );
}
