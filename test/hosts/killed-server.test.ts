import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { HOOK_HOSTS } from "../support/hosts/differences.ts";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { lacks } from "../support/programs.ts";
import { repository, sandbox } from "../support/sandbox.ts";

const FILES = {
  "deploy.sh": '#!/bin/sh\n[ -n "$STAGE" ] || { echo "Error: STAGE is not set" >&2; exit 1; }\necho deployed\n',
};
const CALLS = [{ shell: "echo one" }, { shell: "./deploy.sh" }, { shell: "echo two" }];
const WHO_IS_THE_HOST = { shell: "echo host=$PPID" };

/** Kills hardwon's server among the children of the host that this test started. */
function killServer({ text }) {
  const [, host] = text.match(/host=(\d+)/);
  const servers = execFileSync("pgrep", ["-P", host, "-f", " serve$"], { encoding: "utf8" }).trim().split("\n");
  expect(servers).toHaveLength(1);
  process.kill(Number(servers[0]), "SIGKILL");
}

for (const name of HOOK_HOSTS) {
  test.skipIf(lacksHost(name) || lacks("pgrep"))(
    `${name} goes on as without hardwon when the server is killed, and the next session is served`,
    async () => {
      const { project, home, json, run } = sandbox({ project: repository(FILES) });
      await using host = await openHost(name, { plugin: "tarball", env: { HARDWON_HOME: home } });
      await using bare = await openHost(name, { plugin: "none" });
      const killed = await host.run(project, [
        { shell: "./deploy.sh" },
        { shell: "STAGE=dev ./deploy.sh" },
        WHO_IS_THE_HOST,
        (request) => {
          killServer(request);
          return CALLS[0];
        },
        ...CALLS.slice(1),
      ]);
      expect(killed.exitCode).toBe(0);
      expect(killed.toolResults.slice(3)).toEqual((await bare.run(project, CALLS)).toolResults);

      json("memory", "approve", json("memory", "list", "--state", "proposed")[0].id, "--as", "hint");
      const next = await host.run(project, [{ shell: "./deploy.sh" }]);
      expect(next.toolResults[0]).toContain("prefix it with `STAGE=dev`");
      expect(JSON.parse(run(["status", "--json"], { env: host.env }).stdout).problems).toEqual([]);
    },
    240_000,
  );
}
