import { afterEach, expect, jest, test } from "bun:test";
import { appendFileSync } from "node:fs";
import { statusInHost } from "../../src/hosts/status/read.ts";
import { choiceDialogs } from "../../src/runtime/review/choices.ts";
import { review } from "../../src/runtime/review/flow.ts";
import { Pager } from "../../src/runtime/review/pager.ts";
import { SLICE_LINES } from "../../src/store/catch-up.ts";
import { evidenceFiles } from "../../src/store/evidence.ts";
import { encodeLine } from "../../src/store/log.ts";
import { play, repair } from "../support/play.ts";
import { sandbox } from "../support/sandbox.ts";

afterEach(() => jest.useRealTimers());

/** Reviews with scripted answers. One that is a function runs while its card is on screen. */
async function answering(store, answers, edits = []) {
  const seen = { cards: [], said: [], opened: [] };
  await review(store, {
    async ask(card) {
      seen.cards.push(card.proposal.map(({ text }) => text).join("\n"));
      const answer = answers.shift() ?? "quit";
      return typeof answer === "function" ? answer() : answer;
    },
    edit: async (text) => seen.opened.push(text) && edits.shift(),
    say: (line) => seen.said.push(line),
  });
  return seen;
}

const note = (content, more = {}) => ({ type: "learning", scope: "x", content, tags: [], ...more });
const propose = (store, body) => store.memories.apply({ action: "propose", body }, { actor: "agent" }).id;

test.each([
  ["rejected", (id) => ({ action: "reject", ids: [id] })],
  ["superseded", (id) => ({ action: "edit", id, wording: { content: "Something else" } })],
])("a draft that was %s while it was on screen is not approved", async (state, change) => {
  using store = sandbox().open();
  const id = propose(store, note("Use pnpm"));
  const elsewhere = () => store.memories.apply(change(id), { actor: "person", reason: "r" }) && "approve";
  expect((await answering(store, [elsewhere])).said).toEqual([expect.stringContaining(`elsewhere (${state})`)]);
  expect(store.memories.project.index.total("active")).toBe(0);
});

test("a request to forget shows what it deletes, and says that it did", async () => {
  using store = sandbox().open();
  const { id } = store.memories.apply({ action: "add", body: note("Use pnpm") }, { actor: "person" });
  propose(store, note("It is outdated", { forgets: id }));
  const { cards, said } = await answering(store, ["approve"]);
  expect(cards[0]).toContain(`Approve: delete ${id}\n  Use pnpm`);
  expect(said[0]).toStartWith(`Deleted ${id}.`);
});

test("wording that is refused is not lost, and an edit approves nothing", async () => {
  using store = sandbox().open();
  propose(store, note("Use pnpm"));
  const long = "word ".repeat(900).trim();
  const { opened, said } = await answering(store, ["edit", "edit"], [long, "Use pnpm 10\r\n"]);
  expect([opened, said]).toEqual([["Use pnpm", long], [expect.stringContaining("4,000")]]);
  expect(store.memories.project.index.list({ states: ["proposed", "active"] })).toMatchObject([
    { state: "proposed", content: "Use pnpm 10" },
  ]);
});

test.each([
  ["approve", { global: true, granted: "rewrite" }],
  ["hint only", { global: false }],
])("%s on a lesson that is the machine's", async (answer, expected) => {
  const box = sandbox();
  play(box, [
    { shell: "python a.py", exit: 127, output: "bash: python: command not found" },
    { shell: "python3 a.py" },
  ]);
  using store = box.open({ hosted: true });
  const [{ id }] = store.memories.project.index.drafts();
  expect((await answering(store, [answer])).cards[0]).toContain("as a rewrite, for every project");
  expect(store.memories.get(id)).toMatchObject({ state: "active", ...expected });
  expect(Boolean(store.memories.get(id).granted)).toBe(answer === "approve");
});

test("inside a host, the status indexes one slice, and review the rest before it recommends", async () => {
  const box = sandbox();
  play(box, repair("STAGE"));
  using store = box.open({ hosted: true });
  const passed = (cmd) =>
    encodeLine({ ts: new Date().toISOString(), ev: "tool_result", sid: "s", status: "PASS", cmd });
  appendFileSync(
    evidenceFiles(store.project.folder)[0].path,
    passed("ls").repeat(SLICE_LINES * 3) + passed("./deploy.sh"),
  );
  const before = process.env.HARDWON_HOME;
  process.env.HARDWON_HOME = box.home;
  try {
    expect(statusInHost(box.project).text).toContain("still being built");
  } finally {
    if (before === undefined) delete process.env.HARDWON_HOME;
    else process.env.HARDWON_HOME = before;
  }
  expect((await answering(store, [])).cards[0]).toContain("also passed as typed");
});

test("no key decides until the whole proposal has been on screen, where nothing in it is hidden", () => {
  jest.useFakeTimers();
  const proposal = ["one\x1b[8m\u202e", "two", "three", "four"].map((text) => ({ text, tone: "plain" }));
  const done = jest.fn();
  const pager = new Pager({ title: "t", proposal, evidence: [], answers: ["approve"] }, { redraw() {}, done });
  const shown = () => pager.rows(80, 5).map(({ text }) => text);
  const press = (key) => {
    jest.advanceTimersByTime(1000);
    pager.press(key);
    jest.advanceTimersByTime(1000);
  };
  expect(shown().slice(1, 3)).toEqual(["one\\u001b[8m\\u202e", "two"]);
  press("a");
  expect(done).not.toHaveBeenCalled();
  expect(shown().slice(1, 3)).toEqual(["three", "four"]);
  press("a");
  expect(done.mock.calls).toEqual([["approve"]]);
});

/** A store with one draft, which is recommended as a rewrite for every project. */
function withRewrite() {
  const box = sandbox();
  play(box, [
    { shell: "python a.py", exit: 127, output: "bash: python: command not found" },
    { shell: "python3 a.py" },
  ]);
  const store = box.open({ hosted: true });
  return { store, id: store.memories.project.index.drafts()[0].id, [Symbol.dispose]: () => store.close() };
}

/** Reviews in a host that has only labelled choices. */
async function choosing(store, choices) {
  const asked = [];
  const choose = async (text, labels) => asked.push({ text, labels }) && choices.shift();
  await review(store, choiceDialogs({ choose, say() {} }));
  return asked;
}

test.each([
  ["approve", { state: "active", granted: "rewrite" }],
  ["hint only", { state: "active" }],
  ["reject", { state: "rejected" }],
])("a lesson that has stood down is shown with its reason, and %s settles it", async (answer, expected) => {
  using made = withRewrite();
  const { store, id } = made;
  await answering(store, ["approve"]);
  store.memories.apply({ action: "relax", ids: [id], note: "its own change failed" }, { actor: "trigger" });
  expect((await answering(store, [answer])).cards).toEqual([expect.stringContaining("! its own change failed")]);
  expect(store.memories.get(id)).toMatchObject(expected);
  expect(Boolean(store.memories.get(id).granted)).toBe(answer === "approve");
  expect((await answering(store, [])).cards).toEqual([]);
});

test("undo takes back one decision after another, and shows each draft again as it was edited", async () => {
  using store = sandbox().open();
  for (const content of ["Use pnpm", "Tabs are wrong", "Deploy on Mondays"]) propose(store, note(content));
  const { cards, said } = await answering(store, ["edit", "approve", "reject", "undo", "undo"], ["Use yarn"]);
  expect(cards.slice(4)).toEqual([cards[2], cards[1]]);
  expect(cards[1]).toContain("Use yarn");
  expect(said.slice(2)).toEqual([expect.stringMatching(/^Undone: Rejected/), expect.stringMatching(/^Undone: Appr/)]);
  expect(store.memories.project.index.total("proposed")).toBe(3);
});

test("an undo that a later change rules out says so, and review stays where it was", async () => {
  using store = sandbox().open();
  for (const content of ["Use pnpm", "Tabs are wrong"]) propose(store, note(content));
  const elsewhere = () => {
    const ids = store.memories.project.index.list({ states: ["active"] }).map(({ id }) => id);
    return store.memories.apply({ action: "delete", ids }, { actor: "person", reason: "r" }) && "undo";
  };
  const { cards, said } = await answering(store, ["approve", elsewhere]);
  expect(said[1]).toContain("a later operation changed the same memory");
  expect(cards[2]).toBe(cards[1]);
});

test("labelled choices show what would run, and the last approval can be undone", async () => {
  using made = withRewrite();
  const { store, id } = made;
  const asked = await choosing(store, ["Approve", "Undo", "Skip"]);
  expect(asked.map(({ labels }) => labels.join())).toEqual(["Skip,Approve,Reject", "Done,Undo", "Skip,Approve,Reject"]);
  for (const part of ["as a rewrite, for every project", "→ python3 a.py", "becomes:"])
    expect(asked[0].text).toContain(part);
  expect(store.memories.get(id)).toMatchObject({ state: "proposed", global: false });
  await choosing(store, ["Approve", "Done"]);
  expect(store.memories.get(id)).toMatchObject({ state: "active", global: true, granted: "rewrite" });
});

test.each([undefined, "", "approve", "Approve it", "Undo"])("the choice %p ends the review", async (choice) => {
  using store = sandbox().open();
  for (const content of ["Use pnpm", "Tabs are wrong"]) propose(store, note(content));
  expect(await choosing(store, [choice, "Approve"])).toHaveLength(1);
  expect(store.memories.project.index.total("proposed")).toBe(2);
});
