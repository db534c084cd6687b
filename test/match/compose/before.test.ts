import { expect, test } from "bun:test";
import { obstacleTo } from "../../../src/memory/lesson.ts";
import { absent, fails, play } from "../../lessons/calls.ts";

const unset = (command) => fails(command, "Error: DB_URL is not set");
const invalid = (command) => fails(command, "Error: DB_URL is invalid");
const noModule = (command) => fails(command, "ModuleNotFoundError: No module named 'yaml'");
const noScript = (name) => fails(`npm run ${name}`, `npm error Missing script: "${name}"`);
const noFile = (path) => fails(path, `bash: line 1: ${path}: No such file or directory`, 127);
const rowsOf = (rows) => rows.map(([failed, ...rest]) => [failed.action.command, ...rest, failed]);
const draftOf = (failed, worked) => play([failed, worked]).drafts[0].body;

// The failure, what worked, the commands and directories that the rewrite is for, and what must be missing.
const REWRITES = [
  [unset("./seed.sh"), "DB_URL=local ./seed.sh", "./seed.sh", ".", { variable: "DB_URL" }],
  [unset("./seed.sh"), "export DB_URL=local && ./seed.sh", "./seed.sh", ".", { variable: "DB_URL" }],
  [unset("./seed.sh"), "env DB_URL=local ./seed.sh", "./seed.sh", ".", { variable: "DB_URL" }],
  [unset("./seed.sh"), "set -a && source .env && ./seed.sh", "./seed.sh", ".", { variable: "DB_URL" }],
  [unset("./seed.sh"), "DB_URL=$HOME/db ./seed.sh", "./seed.sh", ".", { variable: "DB_URL" }],
  [unset("timeout 60 ./seed.sh"), "DB_URL=local timeout 60 ./seed.sh", "./seed.sh", ".", { variable: "DB_URL" }],
  [noModule("python a.py"), "uv run python a.py", "python a.py", ".", null],
  [noModule("python a.py"), "source .venv/bin/activate && python a.py", "python a.py", ".", null],
  [noModule("python a.py"), ".venv/bin/python a.py", "python a.py", ".", null],
  [absent("python a.py"), "python3 a.py", "python ...", "**", { program: "python" }],
  [absent("pip install x"), "python3 -m pip install x", "pip ...", "**", { program: "pip" }],
  [absent("tsc -p ."), "npx tsc -p .", "tsc ...", "**", { program: "tsc" }],
  [absent("pytest -q"), ".venv/bin/pytest -q", "pytest ...", ".", { program: "pytest" }],
  [absent("gradle build"), "./gradlew build", "gradle ...", ".", { program: "gradle" }],
  [absent("docker-compose up -d"), "docker compose up -d", "docker-compose ...", "**", { program: "docker-compose" }],
  [absent("fd cart"), "fdfind cart", "fd ...", "**", { program: "fd" }],
  [absent("timeout 60 make all"), "gtimeout 60 make all", "timeout ...", "**", { program: "timeout" }],
  [noFile("./deploy.sh"), "./scripts/deploy.sh", "./deploy.sh", ".", null],
  [noScript("typecheck"), "npm run type-check", "npm run typecheck", ".", { script: "typecheck" }],
  [noScript("unit:test"), "npm run test:unit", "npm run unit:test", ".", { script: "unit:test" }],
  [absent("yarn build"), "npm run build", "yarn build", ".", { program: "yarn" }],
  [fails("npm install", "npm error code EUNSUPPORTEDPROTOCOL"), "pnpm install", "npm install", ".", null],
  [absent("timeout 60 make all"), "make all", "timeout 60 make all", ".", { program: "timeout" }],
  [absent("uv run pytest"), "pytest", "uv run pytest", ".", { program: "uv" }],
  [absent("rtk git status"), "git status", "rtk git ...", "**", { program: "rtk" }],
  [fails("./get.sh a[1]", "get.sh: bad name a[1]"), "./get.sh 'a[1]'", "./get.sh a[1]", ".", null],
];

test.each(rowsOf(REWRITES))("`%s` may become `%s`, for `%s` in %s", (_, worked, command, dir, missing, failed) => {
  const body = draftOf(failed, worked);
  const { before, if: needs } = body.lesson.form;
  expect(obstacleTo("rewrite", body)).toBeUndefined();
  expect([before.command, before.dir, needs?.not ?? null]).toEqual([command, dir, missing]);
});

const HINTS = [
  // A variable that the command has, loses, or takes from its session.
  [invalid("DB_URL=a ./seed.sh"), "DB_URL=b ./seed.sh"],
  [invalid("./seed.sh"), "unset DB_URL && ./seed.sh"],
  [invalid("./seed.sh"), "env -u DB_URL ./seed.sh"],
  [fails("DRY_RUN=1 ./clean.sh", "Error: DRY_RUN is not supported"), "./clean.sh"],
  [unset("./seed.sh"), "DB_URL=$OTHER ./seed.sh"],
  // A wrapper that confines.
  [noModule("python a.py"), "docker compose exec app python a.py"],
  [noModule("python a.py"), "ssh box python a.py"],
  [absent("firejail ./a.sh"), "./a.sh"],
  [absent("flock /tmp/l ./a.sh"), "./a.sh"],
  // Another program, however alike its name.
  [absent("rg -n a src"), "grep -n a src"],
  [absent("docker ps"), "podman ps"],
  [absent("zip a"), "gzip a"],
  [absent("base32 a"), "base64 a"],
  [absent("python3 a.py"), "python2 a.py"],
  [noScript("prod-to-dev"), "npm run dev-to-prod"],
  // The same program, past whatever stands in for it.
  [fails("npm install", "error: use pnpm in this repository"), "/usr/bin/npm install"],
  [fails("npm install", "error: use pnpm in this repository"), "PATH=/usr/bin:$PATH npm install"],
  // Flags and operands.
  [fails("./clean.sh -n", "clean.sh: unrecognized option '-n'"), "./clean.sh"],
  [fails("git push", "fatal: The current branch feat has no upstream branch."), "git push -u origin HEAD"],
  [fails("cat config.dev", "cat: config.dev: No such file or directory"), "cat config.prod"],
  [
    fails(
      "python3 dev/reset.py",
      "python3: can't open file '/project/dev/reset.py': [Errno 2] No such file or directory",
    ),
    "python3 prod/reset.py",
  ],
  [noFile("dev/reset.sh"), "prod/reset.sh"],
];

test.each(rowsOf(HINTS))("`%s`, then `%s`, is only a hint", (_, worked, failed) => {
  const { form, hintOnly } = draftOf(failed, worked).lesson;
  expect([form.becomes, hintOnly]).toEqual([undefined, expect.stringContaining("its fix")]);
});
