import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { CHECKOUT, sandbox } from "../support/sandbox.ts";

test("a logger that is made anew for each report still keeps the output of only the first few", () => {
  const { project, env, json } = sandbox();
  const script = `import { harden } from ${JSON.stringify(join(CHECKOUT, "src/index.ts"))};
    for (let n = 0; n < 10; n++) harden.in(".").error("sync", new Error("no rows"));`;
  spawnSync(process.execPath, ["--eval", script], { cwd: project, env });
  const lines = json("evidence");
  expect([lines.length, lines.filter(({ excerpt }) => excerpt).length]).toEqual([10, 3]);
});
