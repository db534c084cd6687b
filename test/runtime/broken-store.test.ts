import { expect, test } from "bun:test";
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { journalLock, takeLock } from "../../src/store/lock.ts";
import { play, repair } from "../support/play.ts";
import { filesIn, sandbox, tempFolder } from "../support/sandbox.ts";

const SESSION = join(import.meta.dir, "one-session.ts");
const HINTED = [
  expect.stringMatching(/^Error: STAGE is not set\n\n<hardwon-hint>/),
  "Error: REGION is not set",
  "done",
];

/** A store with one approved lesson. */
function filled() {
  const box = sandbox({ project: tempFolder() });
  play(box, repair("STAGE"));
  box.json("memory", "approve", box.json("memory", "list", "--state", "proposed")[0].id);
  using store = box.open();
  return { ...box, folder: store.project.folder };
}

function session({ project, env }, { limits = "", flags = [] } = {}) {
  const args = ["-c", `${limits}exec "$@"`, "sh", process.execPath, SESSION, ...flags];
  const { stdout, stderr } = spawnSync("sh", args, { cwd: project, env, encoding: "utf8" });
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

test("with a read-only store, tools work and get their hints, there is one warning, and status names the cause", () => {
  const box = filled();
  // Root may write anywhere, so the session runs as another user, who must be able to get there.
  execFileSync("chmod", ["a+rx", box.env.TMPDIR, box.project, box.user, join(box.home, "..")]);
  execFileSync("chmod", ["-R", "a+rX,a-w", box.home]);
  const seen = session(box, { flags: ["--unprivileged"] });
  execFileSync("chmod", ["-R", "u+w", box.home]);
  expect(seen).toEqual({
    outputs: HINTED,
    warnings: [expect.stringMatching(/EACCES.*hardwon status/)],
    problems: [expect.stringMatching(/^The store cannot be used: EACCES/)],
  });
});

test("with no room to write, tools work and get their hints, there is one warning, and status names the cause", () => {
  expect(session(filled(), { limits: "trap '' XFSZ; ulimit -f 0; " })).toEqual({
    outputs: HINTED,
    warnings: [expect.stringMatching(/EFBIG.*hardwon status/)],
    problems: [expect.stringMatching(/^The store cannot be used: EFBIG/)],
  });
});

test("with a locked store, tools work, status names the lock, and the draft is filed once it is free", () => {
  const box = filled();
  const release = takeLock(journalLock(box.folder), 0);
  const seen = session(box);
  release();
  expect(seen).toMatchObject({ outputs: HINTED, problems: [expect.stringMatching(/process holds .*lock\.sqlite/)] });
  expect(seen.warnings).toEqual([expect.stringContaining("lock")]);
  expect(box.json("memory", "list", "--state", "proposed")).toEqual([]);
  expect(session(box).problems).toEqual([]);
  expect(box.json("memory", "list", "--state", "proposed")).toHaveLength(1);
});

test("with corrupt files, tools work and get their hints, and status names the damage", () => {
  const box = filled();
  for (const name of Object.keys(filesIn(box.folder)).filter((name) => name.includes(".sqlite")))
    writeFileSync(join(box.folder, name), "not a database".repeat(100));
  appendFileSync(join(box.folder, "journal.logfmt"), "\0\0\0 not a record\n");
  expect(session(box)).toMatchObject({
    outputs: HINTED,
    warnings: [expect.stringContaining("1 damaged line")],
    problems: [expect.stringMatching(/journal\.logfmt has 1 damaged line/)],
  });
});

test("a plugin that loads and records nothing shows in status as loaded, with no result", () => {
  const box = sandbox();
  const line = () => box.run(["status"], { env: { PATH: "/usr/bin:/bin" } }).stdout.match(/^opencode .*/m)?.[0];
  session(box, { flags: ["--no-calls"] });
  expect(line()).toMatch(/last loaded \d{4}-.* UTC, last result never$/);
  session(box);
  expect(line()).toMatch(/last result \d{4}-.* UTC$/);
});
