import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { appendFileSync, statSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { Engine } from "../src/runtime/engine.ts";
import { toolDefinitions } from "../src/runtime/tools/index.ts";
import { DAY_MS, isoDay } from "../src/store/clock.ts";
import { encodeLine } from "../src/store/log.ts";
import { opencode1, REPAIR, session } from "./history/sessions.ts";
import { play, repair } from "./support/play.ts";
import { CHECKOUT, CLI, filesIn, sandbox, tempFolder, writeFiles } from "./support/sandbox.ts";
import { serveViewer } from "./support/viewer.ts";

const MIB = 2 ** 20;
const ONE_RESULT = join(CHECKOUT, "test/support/one-result.ts");
/** What a process may use beyond the least that the command line starts in, which varies with the machine. */
const HEADROOM_MIB = 160;

const memory = (content: string) => ({ person: "add", type: "decision", scope: "app", content });
const bodyOf = (shown: string) => shown.slice(shown.indexOf("\n") + 1);

/** Bun, started so that the kernel refuses it memory beyond the cap. */
function cappedBun(): string[] {
  const under = (mib: number) => ["-c", `ulimit -c 0 && ulimit -d ${mib * 1024} && exec "$@"`, "sh", process.execPath];
  for (let mib = 128; mib <= 2048; mib += 32) {
    if (spawnSync("sh", [...under(mib), CLI, "--version"]).status === 0) return ["sh", ...under(mib + HEADROOM_MIB)];
  }
  throw new Error("The command line does not start under any cap up to 2 GiB.");
}

describe.skipIf(process.platform !== "linux")("under a cap on memory", () => {
  const bun = process.platform === "linux" ? cappedBun() : [];
  const capped = ({ project, env }, ...args: string[]) =>
    spawnSync(bun[0], [...bun.slice(1), ...args], { cwd: project, env, encoding: "utf8" });

  test("the cap is real", () => {
    const take = (mib: number) => capped(sandbox(), "-e", `Buffer.alloc(${mib * MIB}, 1)`).status;
    expect(take(8)).toBe(0);
    expect(take(3 * HEADROOM_MIB)).not.toBe(0);
  });

  test.each([
    ["history", 256, (file: string) => ["learn", file]],
    ["import", 64, (file: string) => ["memory", "import", file]],
  ])("an oversized %s file is refused by name, unread", (_, limit, command) => {
    const file = join(writeFiles(tempFolder(), { "big.json": "{" }), "big.json");
    for (const size of [limit * MIB + 1, 3000 * MIB]) {
      truncateSync(file, size);
      const { status, stdout, stderr } = capped(sandbox(), CLI, ...command(file));
      expect(stdout + stderr).toMatch(new RegExp(`big\\.json.*over the limit of ${limit} MiB`));
      expect(status).toBe(1);
    }
  });

  test("a memory may have 4,000 characters and no more", () => {
    const box = sandbox();
    const add = (content: string) => capped(box, CLI, "memory", "add", "--type", "context", "--scope", "a", content);
    expect(add("x".repeat(4000)).status).toBe(0);
    for (const length of [4001, 100_000]) {
      expect(add("y".repeat(length))).toMatchObject({ status: 1, stderr: expect.stringMatching(/4,?000/) });
    }
    expect(box.json("memory", "list")).toHaveLength(1);
  });

  test("the viewer refuses a body over 1 MiB, and serves on", async () => {
    await using viewer = await serveViewer(sandbox(), ["viewer", "--port", "0"], [...bun, CLI]);
    const { first } = await (await viewer.api("projects")).json();
    const body = JSON.stringify({ reason: "x".repeat(MIB) });
    expect((await viewer.api(`projects/${first}/operations`, { method: "POST", body })).status).toBe(413);
    expect((await viewer.api("projects")).status).toBe(200);
  });

  test("48 MiB of output gets its hint, and little of it is kept", () => {
    const box = sandbox();
    play(box, [...repair("STAGE"), { person: "approve" }]);
    const { status, stdout, stderr } = capped(box, ONE_RESULT, "48", "./deploy.sh", "Error: STAGE is not set");
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(stdout).toContain("prefix it with `STAGE=1`");
    const spills = Object.entries(filesIn(box.home)).filter(([name]) => name.includes("spill/"));
    expect(spills).toHaveLength(1);
    expect(spills[0][1].length).toBeLessThan(65 * 1024);
  });

  test("an evidence log that is larger than the headroom hinders neither a hook nor a search", () => {
    const box = sandbox();
    play(box, [...repair("STAGE"), { person: "approve" }]);
    using store = box.open();
    const file = join(store.project.folder, "evidence", `${isoDay(Date.now())}.logfmt`);
    const line = { ts: new Date().toISOString(), ev: "tool_result", sid: "old", tool: "bash", status: "PASS" };
    const block = encodeLine({ ...line, output_summary: "exit 0", cmd: "echo a ".repeat(1200) }).repeat(500);
    while (statSync(file).size < 1.25 * HEADROOM_MIB * MIB) appendFileSync(file, block);

    expect(capped(box, ONE_RESULT, "1", "./deploy.sh", "Error: STAGE is not set").stdout).toContain("`STAGE=1`");
    const { status, stdout } = capped(box, CLI, "evidence", "--ev", "hint_shown", "--json");
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject([{ sid: "s" }]);
  });

  test("learn takes a history that is larger than the headroom, with all its sessions at once", () => {
    const output = "a line of the log\n".repeat(MIB / 9);
    const folder = tempFolder();
    const sessions = (1.25 * HEADROOM_MIB) / 2;
    for (let at = 0; at < sessions; at++) {
      const one = session(`ses_${at}`, [{ command: "cat log", output }, ...REPAIR]);
      writeFiles(folder, { [`${at}.json`]: opencode1(one) });
    }
    const { status, stdout } = capped(sandbox(), CLI, "learn", folder, "--json");
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ sessions, failures: sessions, proposals: 1 });
  });
});

test("with more to say than fits, the digest, a reply and the handoff keep to their budgets, and count the rest", () => {
  const numbers = Array.from({ length: 16 }, (_, at) => at);
  const [digest, reply, handoff] = play(sandbox(), [
    ...numbers.map((at) => memory(`Rule ${at}: ${"keep it small, ".repeat(40)}always.`)),
    ...numbers.map((at) => ({ shell: `pytest tests/${"deep/".repeat(40)}test_${at}.py`, exit: 1, output: "1 failed" })),
    "digest",
    { tool: "memory_recall", args: { query: "rule", limit: 16 } },
    "compact",
  ]).map(bodyOf);
  for (const [text, budget] of [
    [digest, 1200],
    [reply, 6000],
    [handoff, 2000],
  ]) {
    expect(text.length).toBeWithin(budget / 2, budget + 1);
    expect(text).toMatch(/\d+ more/);
  }
  expect(JSON.stringify(toolDefinitions()).length).toBeLessThanOrEqual(3000);
});

test("a lesson cannot be made too long for a hint of 500 characters", () => {
  const box = sandbox();
  play(box, repair("STAGE"));
  const [{ id }] = box.json("memory", "list", "--state", "proposed");
  const edit = box.run(["memory", "edit", id, "--content", "word ".repeat(90), "--reason", "longer", "--approve"]);
  expect(edit).toMatchObject({ status: 1, stderr: expect.stringContaining("its budget is 500") });
  expect(box.json("memory", "list")).toEqual([]);
});

test("only the ends of an output are kept, no line reaches 64 KiB, and a cut leaves no part of a secret", () => {
  const box = sandbox();
  const token = `ghp_${"Zq7".repeat(12)}`;
  const noise = (length: number) => "a line of the log\n".repeat(length).slice(0, length);
  const edge = noise(32 * 1024 - 24);
  const output = `first ${edge} ${token} ${noise(9000)} MIDDLE ${noise(9000)} ${token} ${edge} last`;
  play(box, [{ shell: `./run.sh ${'"\\\\" '.repeat(40_000)}`, exit: 1, output }]);
  const files = Object.entries(filesIn(box.home)).filter(([name]) => !name.includes(".sqlite"));
  const stored = files.map(([, text]) => text).join("\n");
  expect(stored).toMatch(/first a line.* last/s);
  expect(stored).not.toMatch(/MIDDLE|Zq7/);
  expect(Math.max(...stored.split("\n").map((line) => line.length))).toBeLessThan(64 * 1024);
});

test("retentionDays removes old evidence and checkpoints, and keeps recent ones and the lesson", () => {
  const box = sandbox();
  const old = Date.now() - 10 * DAY_MS;
  play(box, [...repair("STAGE"), { person: "approve" }], { start: old });
  const checkpoints = () => Object.keys(filesIn(box.home)).filter((name) => name.includes("sessions/"));
  // A session is a log and a checkpoint.
  for (const name of checkpoints()) utimesSync(join(box.home, name), old / 1000, old / 1000);
  play(box, repair("REGION"));
  expect(checkpoints()).toHaveLength(4);

  const engine = new Engine(box.open({ settings: { retentionDays: 7 } }), "live");
  engine.sweep();
  engine.close();
  expect(checkpoints()).toHaveLength(2);
  expect(box.json("evidence", "--ev", "t1_evidence")).toMatchObject([{ to: "REGION=1 ./deploy.sh" }]);
  expect(play(box, repair("STAGE"))).toEqual([expect.stringContaining("`STAGE=1`")]);
});
