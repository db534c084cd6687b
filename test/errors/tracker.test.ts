import { expect, test } from "bun:test";
import { appendFileSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { errorClasses, trendsOf } from "../../src/errors/classes.ts";
import { readLedger } from "../../src/errors/ledger.ts";
import { play, repair } from "../support/play.ts";
import { commit, filesIn, git, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const DAY = 86_400_000;
const strikes = (variable, ...sessions) => sessions.flatMap((session) => [{ session }, repair(variable)[0]]);
const ledgerOf = ({ project }) => join(project, ".hardwon/ledger.jsonl");

/** A project in which an error has struck twice and been fixed. `log` strikes it again, in the present checkout. */
function fixed() {
  const box = sandbox();
  const log = () => box.json("log", "error", "deploy", "Upload timed out after 30 s");
  const status = () => box.json("errors", "--all")[0].status;
  log();
  expect(status()).toBe("new");
  log();
  const [{ fingerprint }] = box.json("errors");
  const before = git(box.project, "rev-parse", "HEAD");
  const fix = commit(writeFiles(box.project, { "deploy/retry é.sh": "retry" }));
  const entry = box.json(
    "ledger",
    "add",
    fingerprint,
    "--commit",
    fix.slice(0, 8),
    "--action",
    "Retry uploads",
    "--issue",
    "https://example.com/7",
  );
  return { ...box, log, status, fingerprint, before, fix, entry };
}

test("errors are ranked by sessions hit and recency, and one-offs do not bury them", () => {
  const box = sandbox();
  play(box, strikes("OLD_BUT_WIDE", "a", "b", "c", "d"), { start: Date.now() - 80 * DAY });
  play(box, [
    ...strikes("TWICE", "a", "b"),
    ...strikes("THRICE", "a", "b", "c"),
    ...strikes("ONE_OFF", "a", "a", "a", "a", "a"),
  ]);
  const names = (...flags) =>
    box.json("errors", ...flags).map(({ message, count, sessions }) => [message.split(" ")[1], count, sessions]);
  expect(names()).toEqual([
    ["THRICE", 3, 3],
    ["TWICE", 2, 2],
    ["OLD_BUT_WIDE", 4, 4],
  ]);
  expect(names("--all").at(-1)).toEqual(["ONE_OFF", 5, 1]);
});

test("an entry has the commit and its files from git, and the class is fixed until it strikes again", () => {
  const { entry, fix, fingerprint, status, log, json } = fixed();
  expect(entry).toMatchObject({
    errorClass: fingerprint,
    errorPattern: "Upload timed out after 30 s",
    occurrences: 2,
    commit: fix,
    status: "fixed",
  });
  expect(entry).toMatchObject({
    filesChanged: ["deploy/retry é.sh"],
    action: "Retry uploads",
    notes: "",
    source: null,
    issue: "https://example.com/7",
  });
  expect([status(), json("errors"), json("ledger", "list")]).toEqual(["fixed", [], [entry]]);
  log();
  expect(json("errors", "show", fingerprint.slice(0, 6))).toMatchObject({
    status: "regressed",
    count: 3,
    attempts: [entry],
  });
  json("ledger", "add", fingerprint, "--status", "wontfix", "--action", "It is the network");
  expect(status()).toBe("wontfix");
});

test("a strike in a checkout without the fix is no regression, unless the fix is on no branch", () => {
  const { project, before, status, log } = fixed();
  git(project, "checkout", "-b", "older", before);
  log();
  expect(status()).toBe("fixed");
  git(project, "branch", "-D", "main");
  expect(status()).toBe("regressed");
});

test("a commit that git does not know, or an unknown error, is refused and writes nothing", () => {
  const box = sandbox();
  play(box, strikes("STAGE", "a"));
  const [{ fingerprint }] = box.json("errors", "--all");
  const add = (...args) => box.run(["ledger", "add", ...args, "--action", "x"]);
  expect(add(fingerprint, "--commit", "0123456789")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no commit 0123456789"),
  });
  expect(add(fingerprint, "--commit=--output=x").status).toBe(1);
  expect(add("ffffffff", "--commit", "HEAD")).toMatchObject({ status: 1, stderr: expect.stringContaining("no error") });
  expect(add(fingerprint).status).toBe(2);
  expect(existsSync(join(box.project, ".hardwon"))).toBe(false);

  const elsewhere = tempFolder();
  symlinkSync(elsewhere, join(box.project, ".hardwon"));
  expect(add(fingerprint, "--commit", "HEAD").stderr).toContain("symbolic link");
  expect(filesIn(elsewhere)).toEqual({});
});

test.each([
  ["its sample", (entry) => ({ ...entry, errorPattern: "worded otherwise", sample: { ...entry.sample, detector: 0 } })],
  ["its message", ({ sample, ...entry }) => entry],
])("after the detector changes, an entry finds its class by %s", (_, age) => {
  const box = sandbox();
  play(box, strikes("STAGE", "a", "b"));
  const entry = box.json(
    "ledger",
    "add",
    box.json("errors")[0].fingerprint,
    "--commit",
    "HEAD",
    "--action",
    "Default it",
  );
  writeFileSync(ledgerOf(box), JSON.stringify(age({ ...entry, errorClass: "000000000000" })));
  expect(box.json("errors", "--all")).toMatchObject([{ fingerprint: entry.errorClass, status: "fixed" }]);
});

test("two branches' entries merge without a conflict", () => {
  const { project, fingerprint, json } = fixed();
  commit(project);
  git(project, "checkout", "-b", "other");
  for (const branch of ["other", "main"]) {
    git(project, "checkout", branch);
    json("ledger", "add", fingerprint, "--commit", "HEAD", "--action", `On ${branch}`);
    commit(project);
  }
  git(project, "merge", "other");
  expect(json("ledger", "list").map(({ action }) => action)).toEqual(["Retry uploads", "On other", "On main"]);
});

test("a conflicted or hand-edited line is named, and the rest is read", () => {
  const box = fixed();
  const line = (change) => JSON.stringify({ ...box.entry, ...change });
  appendFileSync(
    ledgerOf(box),
    ["<<<<<<< HEAD", line({ action: "Ours" }), "=======", line({ status: "done" }), line({ v: 2 }), "{"].join("\n"),
  );
  const { stdout, stderr, status } = box.run(["ledger", "list", "--json"]);
  expect([status, JSON.parse(stdout).length]).toEqual([0, 2]);
  expect(stderr.match(/line \d/g)).toEqual(["line 2", "line 4", "line 5", "line 6", "line 7"]);
  expect(stderr).toContain("newer format version");
});

test("a ledger saved as UTF-16 with CRLF is read and added to", () => {
  const box = fixed();
  writeFileSync(ledgerOf(box), `\ufeff${readFileSync(ledgerOf(box), "utf8").replace("\n", "\r\n")}`, "utf16le");
  box.json("ledger", "add", box.fingerprint, "--commit", "HEAD", "--action", "Again");
  expect(box.json("ledger", "list").map(({ action }) => action)).toEqual(["Retry uploads", "Again"]);
});

test("whatever is spliced into a line, it is read or named, and its neighbours are read as they were", () => {
  const { entry } = fixed();
  const [first, middle, last] = ["a", "b", "c"].map((action) => JSON.stringify({ ...entry, action }));
  const root = tempFolder();
  const damage = fc.tuple(fc.nat(middle.length), fc.nat(20), fc.string({ unit: "binary" }));
  const property = fc.property(damage, ([at, cut, junk]) => {
    const line = `{${middle.slice(1, at)}${junk.replace(/[\r\n]/g, "")}${middle.slice(at + cut)}`;
    const { entries, problems } = readLedger(
      writeFiles(root, { ".hardwon/ledger.jsonl": [first, line, last].join("\n") }),
    );
    expect(entries.length + problems.length).toBe(3);
    expect(entries).toEqual(expect.arrayContaining([JSON.parse(first), JSON.parse(last)]));
  });
  fc.assert(property, { seed: 8, numRuns: 500 });
});

test("1,000 repeats of one error in a session keep an exact count, and the output of only the first few", () => {
  const box = sandbox();
  const noisy = (n) => ({
    shell: "./deploy.sh",
    exit: 1,
    output: `${`step ${n} of the upload\n`.repeat(100)}Error: STAGE is not set`,
  });
  play(
    box,
    Array.from({ length: 1000 }, (_, n) => noisy(n)),
  );
  expect(box.json("errors", "--all")).toMatchObject([{ count: 1000, sessions: 1 }]);
  expect(box.json("evidence").filter(({ excerpt }) => excerpt)).toHaveLength(3);
  expect(Object.keys(filesIn(box.home)).filter((name) => name.includes("/spill/"))).toHaveLength(3);
});

test("an error has the same count in the list of errors as beside its draft, also once some evidence has expired", () => {
  const box = sandbox();
  play(box, strikes("STAGE", "a", "b"), { start: Date.now() - 100 * DAY });
  rmSync(
    join(
      box.home,
      Object.keys(filesIn(box.home)).find((name) => name.includes("/evidence/")),
    ),
  );
  play(box, [{ session: "c" }, ...repair("STAGE")]);
  const [{ count, sessions, firstSeen, lastSeen, lesson }] = box.json("errors");
  expect([count, sessions]).toEqual([3, 3]);
  expect(box.json("memory", "show", lesson.id).strikes).toEqual({ count, sessions, first: firstSeen, last: lastSeen });
});

test("a time typed without a zone is UTC wherever the ledger is read", () => {
  const box = fixed();
  writeFileSync(ledgerOf(box), JSON.stringify({ ...box.entry, ts: "2026-01-31 10:00" }));
  const { stdout } = box.run(["ledger", "list", "--json"], { env: { TZ: "Asia/Tokyo" } });
  expect(JSON.parse(stdout)).toMatchObject([{ ts: "2026-01-31T10:00:00.000Z" }]);
});

test("a sparkline spans the time of the failures, however much later other calls came", () => {
  const box = sandbox();
  for (const days of [60, 59, 56]) play(box, strikes("STAGE", "a"), { start: Date.now() - days * DAY });
  play(box, [{ shell: "ls" }]);
  using store = box.open();
  const all = errorClasses(store);
  expect(trendsOf(store.evidenceIndex, 3)(all[0].fingerprint).map(({ count }) => count)).toEqual([2, 0, 1]);
});

test("evidence is filtered by level", () => {
  const { json } = sandbox();
  for (const level of ["info", "warn", "error"]) json("log", level, "job", `a ${level}`);
  expect(["info", "warn", "error"].map((level) => json("evidence", "--level", level).length)).toEqual([3, 2, 1]);
});

test("a lint rule is one class, whatever the file, and a ledger entry holds for all of it", () => {
  const box = sandbox();
  const lint = (session, finding) => [
    { session },
    { shell: "ruff check .", exit: 1, output: `${finding}\nFound 1 error.` },
  ];
  play(box, [
    ...lint("a", "a.py:3:1: T201 `print` found"),
    ...lint("b", "b.py:9:1: T201 `print` found"),
    ...lint("c", "b.py:1:1: F401 `os` imported but unused"),
  ]);
  const [rule, ...others] = box.json("errors");
  expect([rule.count, rule.sessions, others]).toEqual([2, 2, []]);
  box.json("ledger", "add", rule.fingerprint, "--status", "wontfix", "--action", "Scripts may print");
  expect(box.json("errors", "--all").map(({ status }) => status)).toEqual(["new", "wontfix"]);
});

test.each(["kept", "deleted"])("a squashed fix is known by its entry in the ledger, with its branch %s", (branch) => {
  const { project, log, status, before } = fixed();
  commit(project);
  if (branch === "kept") git(project, "branch", "fix");
  git(project, "reset", "--soft", before);
  commit(project);
  git(project, "switch", "--detach", before);
  log();
  git(project, "switch", "main");
  expect(status()).toBe("fixed");
  log();
  expect(status()).toBe("regressed");
});
