import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "../support/sandbox.ts";
import { laboratory, TASK } from "./support.ts";

/** A host whose first starts die, as opencode's do when two migrate one database. */
function stumbling(failures) {
  const starts = join(tempFolder(), "starts");
  const onStart = `echo >> ${starts}
if [ $(wc -l < ${starts}) -le ${failures} ]; then
  printf 'Starting\\nError: Failed query: CREATE TABLE x\\nparams:\\n' >&2
  exit 1
fi`;
  return { ...laboratory({ onStart }), starts: () => readFileSync(starts, "utf8").length };
}

describe("a host that dies as it starts", () => {
  test("is started again, as the same solver run", async () => {
    await using lab = stumbling(1);
    expect(await lab.state("probe", TASK, "--host", "pi")).toMatchObject({
      counts: { solver: 1 },
      baselines: [{ hostError: null, verifier: { verdict: "FAIL" } }],
    });
    expect(lab.starts()).toBe(2);
  });

  test("a second time ends the run with the cause", async () => {
    await using lab = stumbling(9);
    const { reason } = await lab.state("probe", TASK, "--host", "pi");
    expect(reason).toBe("pi could not run the task: exit 1: Error: Failed query: CREATE TABLE x params:");
    expect(lab.starts()).toBe(2);
  });
});
