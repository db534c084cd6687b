import { expect, test } from "bun:test";
import { reportHere } from "../../src/cli/report.ts";
import { absent, fails } from "../lessons/calls.ts";
import { liveEngine } from "../lessons/live.ts";
import { sandbox } from "../support/sandbox.ts";

const sealed = fails("./deploy.sh", "Error: the vault is sealed");
const glob = fails("grep -r cart . --include=*.go", "zsh:1: no matches found: --include=*.go");

test("the report counts what happened, and lists only the recurring errors that no lesson answers", () => {
  using live = liveEngine();
  live.feed("a", absent("python a.py"), "python3 a.py", sealed, glob);
  live.approveAll();
  live.box.json("lessons", "enable", "zsh");
  live.feed("b", absent("python b.py"), "python3 b.py", sealed, sealed, glob);
  live.feed("c", fails("./once.sh", "Error: only this once"));
  const report = live.box.json("report");
  expect(report).toMatchObject({ calls: 10, failures: 8, repeats: 4, prevented: 0, hinted: 2, worked: 1 });
  expect(report.walls).toMatchObject([{ message: "Error: the vault is sealed", calls: 3, sessions: 2, ms: 3000 }]);
  expect(reportHere(live.store, "2027-01-01")).toMatchObject({ calls: 0, walls: [] });

  const [, command] = /teach: +hardwon (.*)/.exec(live.box.run(["report"]).stdout);
  expect(command).toBe(`teach 'THE FIX' --error ${report.walls[0].fingerprint}`);
  live.box.json("teach", "Unseal it first", "--error", report.walls[0].fingerprint);
  expect(reportHere(live.store).walls).toEqual([]);
});

test("--all adds up every project, also from one that has no calls", () => {
  using live = liveEngine();
  live.feed("a", sealed);
  const elsewhere = sandbox({ home: live.box.home });
  expect(elsewhere.run(["report"]).stdout).toContain("No calls have been recorded in this project.");
  expect(elsewhere.json("report", "--all")).toMatchObject({ calls: 1, failures: 1 });
});
