import { expect, test } from "bun:test";
import { readResult } from "../../src/read/reading.ts";
import { readSample } from "../../src/read/sample.ts";
import { read } from "./cases.ts";

const NO_A = "cat: illegal option -- A\nusage: cat [-belnstuv] [file ...]\n";
const TRACEBACK = `Traceback (most recent call last):\n  File "seed.py", line 3, in <module>\n    load()\nKeyError: 'id'\n`;
const PANIC = "panic: no shards\n\ngoroutine 1 [running]:\nmain.main()\n\t/app/main.go:9 +0x18\n";
const HOOK = 'error: script "lint" exited with code 1\nhusky - pre-commit script failed (code 1)\n';

test.each([
  ["cat -A a.txt | head", NO_A, "cat -A a.txt"],
  ["/bin/cat -vA a.txt | head", `/bin/${NO_A}`, "/bin/cat -vA a.txt"],
  ["sed -n 3p a.txt | cat -A | head", NO_A, "cat -A"],
  ["cat -A a.txt | head", "error: unexpected argument '-A' found\n\nUsage: read <FILE>\n", "cat -A a.txt"],
  ["grep -oP x a.txt; pwd", "grep: invalid option -- P\n/app\n", "grep -oP x a.txt"],
  ["gh api repos/a/b | jq .id", "null\ngh: Not Found (HTTP 404)\n", "gh api repos/a/b"],
  ["git diff a.go | head", "fatal: ambiguous argument 'a.go': unknown revision\n", "git diff a.go"],
  [
    "git fetch up | tail; git fetch origin | tail",
    "fatal: 'up' does not appear to be a git repository\n",
    "git fetch up",
  ],
  ["python seed.py 2>&1 | tail", TRACEBACK, "python seed.py"],
  ["./server 2>&1 | head -20", PANIC, "./server"],
  ["./deploy.sh 2>&1 | tail -5", "Error: STAGE is not set\n", "./deploy.sh"],
  ["hush git commit -m x", HOOK, "hush git commit -m x"],
  ["hush pytest", "FAILED a.py::test_a - assert 1 == 2\n=== 1 failed in 0.1s ===\n", "hush pytest"],
  [
    "grep -r x . --include=*.go || echo none",
    "(eval):1: no matches found: --include=*.go\nnone\n",
    "grep -r x . --include=*.go",
  ],
  ["echo --- && gofmt -l .", "---\nmain.go\n", "gofmt -l ."],
])("exit code 0 does not hide the failure of %s", (command, output, blamed) => {
  const { failure, steps, filters } = read(command, output);
  expect((steps[failure?.step ?? -1] ?? filters[failure?.filter ?? -1])?.text).toBe(blamed);
});

test.each([
  ["cat ci.log | head", NO_A],
  ["cat ci.log | tail", TRACEBACK],
  ["cat ci.log | tail", "cat: other.txt: No such file or directory\n"],
  ["grep -n illegal ci.log | head", "7:grep: illegal option -- n\n"],
  ["git log --format=%B | head", "fatal: bad object in the cache\n"],
  ["docker logs api 2>&1 | tail", TRACEBACK],
  ["ssh box tail app.log | tail", TRACEBACK],
  ["python show_log.py | tail", PANIC],
  ["python seed.py 2>&1 | tail", `${TRACEBACK}retrying\nseeded 4 rows\n`],
  ["./import 2>&1 | head -2", "reading\nerror: row 1 skipped\n"],
  ["find / -name a.txt | head", "/app/a.txt\nfind: /root: Permission denied\n"],
  ["cat -A a.txt | head || cat a.txt", NO_A],
  ["hush git commit -m x", "error: expected by a test\n 12 pass\n 0 fail\n[main 1a2b3c4] x\n"],
  ["hush git log", HOOK],
])("%s only shows an error, or gets over it", (command, output) => {
  expect(read(command, output).failure).toBeUndefined();
});

test("an error that a passing test logs does not name the failure", () => {
  const logged = `[Queue] Task failed: 8 | run(() => {\n9 |   throw new Error("outage");\n      ^\nerror: outage\n    at a.test.ts:9:9\n`;
  const real = "# Unhandled error between tests\nerror: Cannot find module 'pg' from 'b.test.ts'\n 4 pass\n 1 fail\n";
  expect(read("bun test", logged + real, 1).failure.fingerprint).toBe(read("bun test", real, 1).failure.fingerprint);
  expect(read("bun job.ts", logged, 1).failure.message).toContain("outage");
});

test("tests that passed in a hook do not name a commit's failure", () => {
  const output = "Error: simulated outage\n=== 4 passed in 0.1s ===\nerror: gpg failed to sign the data\n";
  expect(read("git commit -m x", output, 128).failure.message).toContain("gpg failed");
});

const ended = (command: string, output = "", exit: number | null = null, status = "done") =>
  readResult(
    {
      call: "c",
      tool: "bash",
      action: { kind: "shell", command, exit },
      status,
      output,
      started: 0,
      ended: 1,
      cwd: "/app",
    },
    "/app",
    [],
  );

test.each([
  ["git add a.txt && git rebase --continue", null, "git rebase"],
  ["git -C web ls-remote origin", null, "git ls-remote"],
  ["cd web && npm run test -- cart | tail", null, "npm test"],
  ["python tools/seed.py --all", null, "python seed.py"],
  ["timeout 60 pytest tests", 124, "pytest"],
])("%s that runs out of time is a failure", (command, exit, name) => {
  const { failure, warning } = ended(command, "", exit);
  expect(failure).toMatchObject({ cause: "timeout", fault: "environment", message: `${name} timed out` });
  expect(warning).toBe("timeout");
  expect(readSample({ command, output: failure.excerpt }).fingerprint).toBe(failure.fingerprint);
});

test.each([
  ["npm run dev", "", null, "done"],
  ["node app.js", "Listening on http://localhost:3000\n", null, "done"],
  ["sleep 300 && gh run view 7", "", null, "done"],
  ["docker compose logs -f api", "", null, "done"],
  ["timeout 5 ./worker", "", 124, "done"],
  ["pytest", "", null, "aborted"],
])("%s that is stopped is no failure", (...call) => {
  expect(ended(...call).failure).toBeUndefined();
});
