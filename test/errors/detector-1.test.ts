import { expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { play } from "../support/play.ts";
import { git, sandbox } from "../support/sandbox.ts";

// A store and a ledger as users have them on disk, of errors that have other fingerprints today. Never write them again.
const FIXTURE = join(import.meta.dir, "../fixtures/detector-1");
const NEXT_DAY = Date.UTC(2026, 0, 6);
const CASES = parse(readFileSync(join(FIXTURE, "steps.yaml"), "utf8"));

function clone() {
  const box = sandbox();
  git(box.project, "remote", "add", "origin", "https://example.com/acme/shop.git");
  cpSync(join(FIXTURE, "store"), box.home, { recursive: true });
  cpSync(join(FIXTURE, "ledger.jsonl"), join(box.project, ".hardwon/ledger.jsonl"));
  return box;
}

test.each(CASES.filter(({ advice }) => advice))(
  "the lesson about $advice still answers its error",
  ({ advice, failure }) => {
    const hints = play(clone(), [failure], { start: NEXT_DAY }).filter((text) => text.startsWith("hint on"));
    expect(hints).toEqual([expect.stringContaining(advice)]);
  },
);

test("a lesson that was keyed by a generic line no longer answers another cause", () => {
  const output = "# ./...\npattern ./...: open pgdata: permission denied\nFAIL\t./... [setup failed]\nFAIL\n";
  const shown = play(clone(), [{ shell: "go test ./...", exit: 1, output }], { start: NEXT_DAY });
  expect(shown.filter((text) => text.startsWith("hint on"))).toEqual([]);
});

test("old and new failures are one class, which its ledger entry and its old fingerprint find", () => {
  const box = clone();
  play(box, [{ session: "new" }, ...CASES.map(({ failure }) => failure)], { start: NEXT_DAY });
  const errors = box.json("errors", "--all");
  expect(errors.map(({ status, count, sessions }) => [status, count, sessions])).toEqual(
    CASES.map(() => ["wontfix", 6, 3]),
  );
  const [{ errorClass }] = box.json("ledger", "list");
  expect(errors.map(({ fingerprint }) => fingerprint)).not.toContain(errorClass);
  expect(box.json("errors", "show", errorClass).attempts).toMatchObject([{ errorClass }]);
});
