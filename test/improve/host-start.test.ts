import { describe, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { lacksHost } from "../support/hosts/host.ts";
import { tempFolder } from "../support/sandbox.ts";
import { laboratory, SLOW, TASK } from "./support.ts";

/** The real host, behind a script that makes its first starts die as opencode's do when two migrate one database. */
async function stumbling(failures) {
  const lab = await laboratory("pi-bun");
  const folder = tempFolder();
  const starts = join(folder, "starts");
  const script = `#!/bin/sh
echo >> ${starts}
[ $(wc -l < ${starts}) -gt ${failures} ] && exec ${Bun.which("pi", lab.host.env)} "$@"
printf 'Starting\\nError: Failed query: CREATE TABLE x\\nparams:\\n' >&2
exit 1
`;
  writeFileSync(join(folder, "pi"), script, { mode: 0o755 });
  lab.host.env.PATH = `${folder}${delimiter}${lab.host.env.PATH}`;
  return { ...lab, starts: () => readFileSync(starts, "utf8").length };
}

describe.skipIf(lacksHost("pi-bun"))("a host that dies as it starts", () => {
  test(
    "is started again, as the same solver run",
    async () => {
      await using lab = await stumbling(1);
      expect(await lab.state("probe", TASK, "--host", "pi")).toMatchObject({
        counts: { solver: 1 },
        baselines: [{ hostError: null, verifier: { verdict: "FAIL" } }],
      });
      expect(lab.starts()).toBe(2);
    },
    SLOW,
  );

  test(
    "a second time ends the run with the cause",
    async () => {
      await using lab = await stumbling(9);
      const { reason } = await lab.state("probe", TASK, "--host", "pi");
      expect(reason).toBe("pi could not run the task: exit 1: Error: Failed query: CREATE TABLE x params:");
      expect(lab.starts()).toBe(2);
    },
    SLOW,
  );
});
