import { expect, test } from "bun:test";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { DAY_MS } from "../../src/store/clock.ts";
import { handClock, plainSandbox } from "../memory/support.ts";
import { quickCli } from "../support/quick-cli.ts";

function record({ evidence }, ...lines) {
  for (const [day, ev, sid, more] of lines) evidence.add(Date.UTC(2026, 0, day), { ev, sid, ...more });
  evidence.flush();
}

test("evidence comes oldest first by the event's own time, and each filter narrows it", () => {
  const machine = plainSandbox();
  using store = machine.open();
  expect(machine.json("evidence")).toEqual([]);
  record(store, [3, "c", "s1"], [1, "a", "s2", { exit: 2, level: "error" }], [2, "b", "s1", { level: "warn" }]);
  const names = (...args) =>
    machine
      .json("evidence", ...args)
      .map(({ ev }) => ev)
      .join("");
  expect(machine.json("evidence")[0]).toEqual({
    ts: "2026-01-01T00:00:00.000Z",
    ev: "a",
    sid: "s2",
    exit: 2,
    level: "error",
  });
  const filters = [[], ["--ev", "b"], ["--session", "s1"], ["--level", "warn"], ["--since", "2026-01-03"]];
  expect(filters.map((args) => names(...args))).toEqual(["abc", "b", "bc", "ab", "c"]);
});

test("thousands of lines of one moment are each printed once", () => {
  const machine = plainSandbox();
  using store = machine.open();
  const turns = Array.from({ length: 4500 }, (_, turn) => turn);
  record(store, ...turns.map((turn) => [1, "a", "s", { turn }]));
  expect(machine.json("evidence").map(({ turn }) => turn)).toEqual(turns);
});

test("--follow prints what there is, then each new line once, into the next day's file", async () => {
  const machine = plainSandbox();
  const clock = handClock();
  using store = machine.open({ clock });
  record(store, [1, "old", "s"]);
  const args = [quickCli(), "evidence", "--follow", "--json", "--session", "s"];
  const child = spawn(process.execPath, args, { cwd: machine.project, env: machine.env });
  try {
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const next = async () => JSON.parse((await lines.next()).value).ev;
    expect(await next()).toBe("old");
    record(store, [1, "elsewhere", "other"], [1, "new", "s"]);
    expect(await next()).toBe("new");
    clock.time += DAY_MS;
    record(store, [2, "tomorrow", "s"]);
    expect(await next()).toBe("tomorrow");
  } finally {
    child.kill();
  }
});
