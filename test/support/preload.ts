import { afterAll } from "bun:test";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

// Every test, and every process that a test starts, gets a throw-away home and temp folder.
const suite = process.env.TEST_SUITE_FOLDER;
const sandbox = realpathSync(mkdtempSync(join(suite ?? tmpdir(), "hardwon-test-")));
for (const name of Object.keys(process.env)) {
  if (
    /^(HARDWON_|XDG_|OPENCODE_|PI_|CLAUDE_CONFIG_DIR|CLAUDECODE|CLAUDE_CODE_|CODEX_HOME|CODEX_THREAD_ID|GIT_)/.test(
      name,
    )
  )
    delete process.env[name];
}
process.env.TEST_REAL_HOME = process.env.HOME;
process.env.HOME = join(sandbox, "home");
process.env.TMPDIR = sandbox;

// In a worker of `suite.ts`, this hook would run after the first of many files.
if (!suite) afterAll(() => rmSync(sandbox, { recursive: true, force: true }), 120_000);
