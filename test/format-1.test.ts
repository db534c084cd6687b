import { expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Engine } from "../src/runtime/engine.ts";
import { openThreads } from "../src/runtime/threads.ts";
import { systemClock } from "../src/store/clock.ts";
import { readSpill } from "../src/store/evidence.ts";
import { play } from "./support/play.ts";
import { filesIn, git, repository, sandbox, tempFolder } from "./support/sandbox.ts";

// These files stand for what users have on disk. Never write them again: a new format gets a folder beside them.
const FIXTURE = join(import.meta.dir, "fixtures/format-1");
/** Threads and evidence expire, so whatever depends on the date is played on the day that the files were written. */
const THAT_DAY = Date.UTC(2026, 0, 5, 12);

const LESSON =
  'When `pnpm test` fails with "ERR_PNPM_UNSUPPORTED_ENGINE  Unsupported environment (bad pnpm and/or Node.js version)", prefix it with `source ~/.nvm/nvm.sh && nvm use &&`.';
const FAILURE = {
  shell: "pnpm build",
  exit: 1,
  output: "ERR_PNPM_UNSUPPORTED_ENGINE  Unsupported environment (bad pnpm and/or Node.js version)\n\nGot: v20.1.0\n",
};

/** A new clone of the fixture's repository, which finds its project by the alias table. */
function clone({ store = true, shared = false } = {}) {
  const box = sandbox({ project: repository(), home: join(tempFolder(), "store") });
  git(box.project, "remote", "add", "origin", "https://example.com/acme/shop.git");
  if (store) cpSync(join(FIXTURE, "store"), box.home, { recursive: true });
  if (shared) cpSync(join(FIXTURE, "shared"), join(box.project, ".hardwon"), { recursive: true });
  return box;
}

const contents = (memories) => memories.map(({ content }) => content).sort();
const expectHint = (box) => expect(play(box, [FAILURE])).toEqual([expect.stringContaining(LESSON)]);

test("every memory is there in its state, and no line is damaged", () => {
  const box = clone();
  const all = box.json("memory", "list", "--state", "all");
  expect(Object.fromEntries(all.map(({ id, state, content }) => [id, [state, content]]))).toEqual({
    id2: ["active", LESSON],
    id4: ["proposed", "Write commit subjects in the imperative"],
    id7: ["superseded", "Use pnpm 9"],
    id9: ["active", "Use pnpm 10"],
    id11: ["active", 'Say "café" in 中文,\nand keep C:\\shop as a=b'],
    id13: ["active", "Answer briefly"],
    id15: ["superseded", "Prices are in cents"],
    id17: ["superseded", "Amounts are whole cents"],
    id19: ["active", "Prices are in cents"],
    id21: ["proposed", "Deploys wait for the nightly backup"],
    id22: ["rejected", "Retry uploads forever"],
    id25: ["deleted", "Staging is down"],
    id28: ["blocked", "Skip the slow tests"],
    id31: ["active", "Sessions live in signed cookies"],
    id35: ["stale", "The tax rules are in one module"],
  });
  expect(Object.fromEntries(all.map((memory) => [memory.id, memory]))).toMatchObject({
    id2: { strikes: { sessions: 2 }, counters: { shown: 1, worked: 1 } },
    id9: { type: "preference", scope: "tooling", tags: ["node"] },
    id13: { global: true },
    id21: { extra: { origin: "notes" } },
  });
  expect(contents(box.json("memory", "recall", "cookies"))).toEqual(["Sessions live in signed cookies"]);
  expect(box.json("status")).toMatchObject({ damaged: [], problems: [] });
});

test("every kind of operation is in the log, and an old one can still be undone", () => {
  const box = clone();
  const log = box.json("memory", "log");
  expect(log).toHaveLength(26);
  expect([...new Set(log.map(({ action }) => action))].sort().join(" ")).toBe(
    "add approve block delete edit import merge propose reject restore snapshot stale unblock undo",
  );
  box.json("memory", "undo", "id43");
  expect(contents(box.json("memory", "list"))).toContain("Added after the snapshot");
  box.json("memory", "restore", "tidy");
  expect(contents(box.json("memory", "list"))).not.toContain("Added after the snapshot");
});

test("the evidence, the output behind a failure and the open thread are read", () => {
  const box = clone();
  const evidence = box.json("evidence");
  expect(evidence).toHaveLength(48);
  using store = box.open({ clock: { ...systemClock, now: () => THAT_DAY } });
  const failure = evidence.find(({ spill }) => spill);
  expect(failure).toMatchObject({ ev: "tool_result", sid: "a", status: "FAIL", cmd: "pnpm test", exit: 1 });
  expect(readSpill(store.project.folder, failure.spill)).toStartWith("Scope: checking workspace package 1 of 40");
  expect(openThreads(store).map(({ text }) => text)).toEqual(["The refund page is half done"]);
});

test("the lesson still answers its error, and opening rewrites nothing", () => {
  const box = clone();
  expectHint(box);
  const after = filesIn(box.home);
  for (const [name, text] of Object.entries(filesIn(join(FIXTURE, "store")))) expect(after[name]).toStartWith(text);
});

test("a session resumes from its checkpoint, with its digest and its open failure", () => {
  const box = clone();
  const engine = new Engine(box.open({ clock: { ...systemClock, now: () => THAT_DAY } }), "live");
  const session = { id: "b", root: "/project" };
  expect(engine.sessions.open(session, THAT_DAY).state.digest.ids).toContain("id9");
  const action = { kind: "shell", command: "STAGE=dev ./migrate.sh", exit: 0 };
  const times = { started: THAT_DAY, ended: THAT_DAY };
  const result = { call: "c6", tool: "bash", action, status: "done", output: "", cwd: "/project", ...times };
  engine.handle({ type: "result", at: THAT_DAY, result, session });
  engine.close();
  const retries = box.json("evidence", "--ev", "t1_evidence", "--session", "b");
  expect(retries.at(-1)).toMatchObject({ from: "./migrate.sh", to: "STAGE=dev ./migrate.sh" });
});

test("the ledger is read whole, and its entries find their errors", () => {
  const box = clone({ shared: true });
  const written = readFileSync(join(FIXTURE, "shared/ledger.jsonl"), "utf8").trim().split("\n");
  expect(box.json("ledger", "list")).toMatchObject(written.map((line) => JSON.parse(line)));
  const statuses = box.json("errors", "--all").map(({ status, count }) => `${status} ${count}`);
  expect(statuses.sort()).toEqual(["fixed 2", "wontfix 1"]);
});

test.each([
  ["the team's lessons file", { shared: true }, []],
  ["an export", {}, ["memory", "import", join(FIXTURE, "export.json")]],
])("%s arrives whole in an empty store, and its lesson answers its error", (_, files, command) => {
  const box = clone({ store: false, ...files });
  if (command.length > 0) box.json(...command);
  const proposals = box.json("memory", "list", "--state", "proposed");
  expect(contents(proposals)).toEqual(["Use pnpm 10", LESSON]);
  box.json("memory", "approve", ...proposals.map(({ id }) => id));
  expectHint(box);
});
