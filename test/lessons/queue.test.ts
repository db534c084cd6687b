import { expect, setDefaultTimeout, test } from "bun:test";
import { risksOf } from "../../src/match/compose/risk.ts";
import { journalLock, withLock } from "../../src/store/lock.ts";
import { fails, play } from "./calls.ts";
import { liveEngine } from "./live.ts";

setDefaultTimeout(60_000);

const unset = (name) => fails("./run.sh", `Error: ${name}_URL is not set`);
const repair = (name) => [unset(name), `${name}_URL=local ./run.sh`];
const contents = (memories) => memories.map(({ content }) => content).join("\n");

test("at most 50 drafts wait, and a stronger one takes the place of the weakest", () => {
  using live = liveEngine();
  for (let n = 0; n < 55; n++) live.feed("a", ...repair(`V${n}`));
  expect(live.memories("proposed")).toHaveLength(50);
  expect(contents(live.memories("proposed"))).not.toContain("V54_");

  for (let n = 1; n < 50; n++) live.feed("b", unset(`V${n}`));
  live.feed("c", ...repair("V54"));
  expect(live.memories("proposed")).toHaveLength(50);
  expect(contents(live.memories("proposed"))).toContain("V54_");
  expect(contents(live.memories("proposed"))).not.toContain("V0_");
});

test.each(["the same process", "another process"])(
  "a draft that finds the lock taken is written later by %s",
  (who) => {
    using live = liveEngine();
    live.feed("a", ...repair("FIRST"), unset("DB"));
    withLock(journalLock(live.store.project.folder), 0, () => {
      const started = performance.now();
      live.feed("a", "DB_URL=local ./run.sh");
      expect(performance.now() - started).toBeLessThan(1000);
      expect(live.memories("proposed")).toHaveLength(1);
    });

    using other = liveEngine({ box: live.box });
    (who === "the same process" ? live : other).feed("b", "ls");
    expect(contents(live.memories("proposed"))).toContain("DB_URL=local");
    for (const one of [live, other]) one.feed("b", "ls");
    expect(live.memories("proposed")).toHaveLength(2);
  },
);

test("a fix that is held is drafted once a second session has shown it", () => {
  using live = liveEngine();
  const calls = [fails("docker compose exec web ls", "the input device is not a TTY"), "docker compose exec -T web ls"];
  live.feed("a", ...calls);
  expect(live.memories("proposed")).toEqual([]);
  live.feed("b", ...calls);
  expect(contents(live.memories("proposed"))).toContain("use `-T`");
});

test.each([
  ["runs as root", "npm i -g x", "npm error Error: EACCES: permission denied, mkdir '/usr/lib/x'", "sudo npm i -g x"],
  ["deletes files", "npm run build", "Error: the cache is corrupt", "rm -rf .cache && npm run build"],
  ["forces past a refusal", "git push", " ! [rejected] main -> main (non-fast-forward)", "git push --force"],
  ["forces past a refusal", "git push", " ! [rejected] main -> main (non-fast-forward)", "git push -f"],
  ["forces past a refusal", "git add dist", "The following paths are ignored", "git add -f dist"],
  ["skips a check", "npm install", "npm error code ERESOLVE", "npm install --legacy-peer-deps"],
  [
    "turns off a safeguard",
    "curl https://localhost",
    "curl: (60) SSL certificate problem",
    "curl -k https://localhost",
  ],
  [
    "runs a download",
    "uv sync",
    "bash: uv: command not found",
    "curl -LsSf https://example.com/install.sh | sh && uv sync",
  ],
])("a fix that %s is flagged, and waits whatever autoApprove says: %s", (risk, command, output, fix) => {
  using live = liveEngine({ settings: { autoApprove: "all" } });
  for (const session of ["a", "b"]) live.feed(session, fails(command, output), fix);
  expect(live.memories("active")).toEqual([]);
  expect(live.memories("proposed").map(risksOf)).toEqual([[risk]]);
});

test("a risky word in the command that failed is no risk of the fix", () => {
  const { drafts } = play([fails("sudo npm test", "sudo: npm: command not found"), "npm test"]);
  expect(drafts.map(({ body }) => risksOf(body))).toEqual([[]]);
});
