import { describe, expect, test } from "bun:test";
import { PROVIDER } from "../support/hosts/drivers/driver.ts";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { CLI, repository, sandbox } from "../support/sandbox.ts";

const MAKEFILE = 'test:\n\t@echo "Error: coupon total is off"; exit 1\nlint:\n\t@echo clean\n';
const digestIn = ({ text }) => /<hardwon-memory>.*<\/hardwon-memory>/s.exec(text)?.[0];
const ofKind = ({ requests }, wanted) => requests.filter(({ kind }) => kind === wanted);

describe.skipIf(lacksHost("opencode-1"))("the frontier in the real opencode 1", () => {
  test("a test left failing reaches the second session, and the third is told of the convergence", async () => {
    const { project, home, json } = sandbox({ project: repository({ Makefile: MAKEFILE }) });
    await using host = await openHost("opencode-1", { plugin: "tarball", env: { HARDWON_HOME: home } });
    const first = await host.run(project, [{ shell: "make test" }]);
    expect(first.requests.filter(digestIn)).toEqual([]);

    const expected = json("digest").text;
    expect(expected).toContain("1 open thread");
    const second = await host.run(project, [
      { tool: "memory_recall", args: {} },
      () => {
        json("memory", "add", "--type", "preference", "--scope", "tooling", "Use pnpm");
        return { tool: "memory_remember", args: { content: "Only JPY is left", status: "open" } };
      },
      { shell: `bun '${CLI}' memory undo` },
    ]);
    expect(second.toolResults[0]).toMatch(/unreviewed.*\n.*`make test` was left failing: .*coupon total is off/);
    expect(second.toolResults[2]).toContain("agent's shell");
    expect(ofKind(second, "agent").map(digestIn)).toEqual(Array(4).fill(expected));

    const third = digestIn(ofKind(await host.run(project, [{ say: "hello" }]), "agent")[0]);
    expect(third).toContain("- Use pnpm\n2 open threads");
    expect(third).toContain("2 sessions tracked, 1 picked up unfinished work (after ~1 turn)");
  }, 240_000);

  test("the summariser gets the handoff, and neither it nor the title request gets the digest", async () => {
    const { project, home, json } = sandbox({ project: repository({ Makefile: MAKEFILE }) });
    json("memory", "add", "--type", "preference", "--scope", "tooling", "Use pnpm");
    await using host = await openHost("opencode-1", { plugin: "tarball", env: { HARDWON_HOME: home } });
    // Without --title, so that the host asks the model for one.
    const run = host.script(project, [
      { shell: "make lint" },
      { shell: "make test" },
      { compact: true },
      { say: "done" },
    ]);
    const exit = await host.exec(project, ["run", "--format", "json", "--model", `${PROVIDER}/model`, "go"]);
    expect(exit).toMatchObject({ exitCode: 0 });
    const [[title], [compaction]] = [ofKind(run, "title"), ofKind(run, "compaction")];
    expect(compaction.text).toContain("- still failing: `make test`\n- known to work: `make lint`");
    expect([title, compaction].map(digestIn)).toEqual([undefined, undefined]);
    expect(ofKind(run, "agent").map(digestIn)).toEqual(Array(3).fill(expect.stringContaining("- Use pnpm")));
  }, 240_000);
});
