import { expect, setDefaultTimeout, test } from "bun:test";
import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { signsOfLife } from "../../src/hosts/signs-of-life.ts";
import { noticesAfterTurn } from "../../src/runtime/upkeep.ts";
import { DAY_MS, systemClock } from "../../src/store/clock.ts";
import { listSessions } from "../../viewer/server/activity.ts";
import { HOUR, opencode1, pi, REPAIR, START, session } from "../history/sessions.ts";
import { absent, read, search } from "../lessons/calls.ts";
import { liveEngine } from "../lessons/live.ts";
import { dropIndex } from "../memory/support.ts";
import { quickCli } from "../support/quick-cli.ts";
import { sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

setDefaultTimeout(120_000);

function history(sessions, repairs) {
  const all = Array.from({ length: sessions }, (_, n) =>
    session(`s${n}`, Array(repairs).fill(REPAIR).flat(), { start: START + n * HOUR }),
  );
  return writeFiles(tempFolder(), Object.fromEntries(all.map((one) => [`${one.id}.json`, opencode1(one)])));
}

const counts = (box) => ({ calls: box.json("status").counts.calls, failures: box.json("errors")[0].count });

async function killedLearn() {
  const [box, path] = [sandbox(), history(40, 40)];
  using store = box.open();
  const child = Bun.spawn([process.execPath, quickCli(), "learn", path, "--project", box.project], {
    env: box.env,
    stdout: "ignore",
  });
  while (child.exitCode === null && !existsSync(join(store.project.folder, "evidence"))) await Bun.sleep(1);
  child.kill(9);
  await child.exited;
  return { box, path, folder: store.project.folder };
}

test("a learn that was killed with -9 is listed, and can be taken back", async () => {
  const { box } = await killedLearn();
  box.json("unlearn", box.json("unlearn")[0].id);
  expect([box.json("evidence"), box.json("errors"), box.json("memory", "list", "--state", "all")]).toEqual([
    [],
    [],
    [],
  ]);
});

test("a learn that was killed with -9 and run again counts each call once", async () => {
  const { box, path, folder } = await killedLearn();
  // Wherever the kill landed, this is the worst case: lines are written, and no call is marked.
  rmSync(join(folder, "seen.logfmt"), { force: true });
  box.json("learn", path, "--project", box.project);
  expect(counts(box)).toEqual({ calls: 3200, failures: 1600 });
});

test("after a full disk, status names a remedy that changes no line and ends the warnings", () => {
  using live = liveEngine();
  const { box, store, engine } = live;
  live.feed("a", absent("python a.py"));
  const tally = join(store.project.folder, "tally.logfmt");
  appendFileSync(tally, "v=1 ts=2026-01-01T00:0");
  live.feed("a", absent("python b.py"));
  signsOfLife(box.home).write("pi", {
    loaded: "2026-01-01",
    fault: { ts: "2026-01-01", hook: "result", message: "ENOSPC" },
  });
  const [before, warnings] = [readFileSync(tally), () => noticesAfterTurn(store, engine.lessons.queue, true)];
  expect(warnings()).toHaveLength(1);
  expect(box.json("status")).toMatchObject({ next: "hardwon repair", problems: { length: 2 } });

  expect(box.json("repair")).toEqual({ damaged: [{ file: tally, lines: 1 }], cleared: ["pi"] });
  expect(box.run(["status", "--check"]).status).toBe(0);
  expect(warnings()).toEqual([]);
  expect(readFileSync(tally)).toEqual(before);

  appendFileSync(tally, "torn again\n");
  expect(box.run(["status", "--check"]).status).toBe(1);
});

test("one day with the clock a year ahead deletes nothing, and a second one confirms the date", () => {
  let ahead = 0;
  using live = liveEngine({ clock: { ...systemClock, now: () => Date.now() + ahead * DAY_MS } });
  const callsOn = (day) => {
    ahead = day;
    live.feed(`s${day}`, "ls");
    live.engine.sweep();
    return live.evidence("tool_result").length;
  };
  expect([0, 365, 1, 366].map(callsOn)).toEqual([1, 2, 3, 2]);
});

test("learn --project with no path first says how many sessions it is about to file there", () => {
  const { user, run } = sandbox();
  writeFiles(user, {
    ".pi/agent/sessions/x/a.jsonl": pi(session("a", REPAIR)),
    ".pi/agent/sessions/y/b.jsonl": pi(session("b", REPAIR)),
  });
  expect(run(["learn", "--project", "."]).stderr).toMatch(/all 2 sessions.*hardwon unlearn/);
  expect(run(["learn", "--help"]).stdout).toContain("--project");
  expect(run(["learn"]).stderr).toBe("");
});

test("a merge of proposed changes replaces all that they would have replaced", () => {
  using store = sandbox().open();
  const { memories } = store;
  const write = (action, content, replaces) =>
    memories.apply(
      { action, body: { type: "decision", scope: "db", tags: [], content, replaces } },
      { actor: "person" },
    ).id;
  const old = [write("add", "Use Postgres 15"), write("add", "Migrate by hand")];
  const changes = [write("propose", "Use Postgres 17", old[0]), write("propose", "Migrate on deploy", old[1])];
  const joined = memories.apply({ action: "merge", ids: changes }, { actor: "person" }).id;
  const { id } = memories.apply(
    { action: "edit", id: joined, wording: { content: "Postgres 17, migrated on deploy" } },
    { actor: "person", reason: "both" },
  );
  dropIndex(store);
  memories.apply({ action: "approve", ids: [id] }, { actor: "person" });
  expect(memories.project.index.list({ states: ["active"] }).map((one) => one.id)).toEqual([id]);
});

test("a session shows no more fixes than failures: a search that missed is neither", () => {
  using live = liveEngine();
  live.feed("a", search("parseConfig", true), search("parseConfig"), read("a.ts"), absent("pytest"), "uv run pytest");
  expect(listSessions(live.store, "", 10, 0).items).toMatchObject([{ failures: 1, fixes: 1 }]);
});
