import { describe, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { repository, sandbox, tempFolder } from "../support/sandbox.ts";

const MIGRATE = '#!/bin/sh\n[ -n "$STAGE" ] || { echo "Error: STAGE is not set" >&2; exit 1; }\necho migrated\n';

describe.skipIf(lacksHost("opencode-1"))("the packed tarball in the real opencode 1", () => {
  test("a repair is drafted, approved, and then hinted on the same error only", async () => {
    const { project, home, json } = sandbox({ project: repository({ "migrate.sh": MIGRATE }) });
    await using host = await openHost("opencode-1", { plugin: "tarball", env: { HARDWON_HOME: home } });
    const before = await host.run(project, [
      { shell: "./migrate.sh" },
      { shell: "STAGE=dev ./migrate.sh" },
      { shell: "./migrate.sh" },
    ]);
    expect(JSON.stringify(before.requests)).not.toContain("hardwon-hint");

    const [draft] = json("memory", "list", "--state", "proposed");
    json("memory", "approve", draft.id);
    const after = await host.run(project, [{ shell: "./migrate.sh" }, { shell: "./missing.sh" }]);
    expect(after.toolResults[0]).toStartWith("Error: STAGE is not set\n");
    expect(after.toolResults[0]).toContain("prefix it with `STAGE=dev`");
    expect(after.toolResults[1]).not.toContain("hardwon-hint");
    expect(JSON.stringify([before.requests, after.requests])).not.toMatch(/ev=\w|t1_evidence|output_summary/);
  }, 180_000);

  test("a real compaction is recorded, with the gate that was open", async () => {
    const { project, home, json } = sandbox({ project: repository({ Makefile: "test:\n\t@exit 1\n" }) });
    await using host = await openHost("opencode-1", { plugin: "tarball", env: { HARDWON_HOME: home } });
    const run = await host.run(project, [{ shell: "make test" }, { compact: true }, { shell: "echo after" }]);
    expect(json("evidence", "--ev", "t2_compaction")).toMatchObject([
      { sid: run.sessionId, captured_calls: 1, pending_gate: "test" },
    ]);
    expect(json("evidence", "--ev", "session_convergence").at(-1)).toMatchObject({ calls: 2, turns: 1 });
    expect(run.requests.find(({ kind }) => kind === "compaction").text).toContain("still failing: `make test`");
  }, 180_000);

  test("with a store that cannot be used, the turn completes with its results intact", async () => {
    const home = join(tempFolder(), "store");
    writeFileSync(home, "a file where the store should be");
    await using host = await openHost("opencode-1", { plugin: "tarball", env: { HARDWON_HOME: home } });
    const run = await host.run(repository(), [
      { shell: "echo one" },
      { shell: "echo two; exit 3" },
      { read: "gone.md" },
    ]);
    expect(run.exitCode).toBe(0);
    expect(run.toolResults).toEqual(["one\n", "two\n", expect.stringMatching(/^File not found: \S+gone\.md$/)]);
  }, 180_000);
});
