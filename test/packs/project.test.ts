import { describe, expect, test } from "bun:test";
import { chmodSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { lookAt } from "../../src/hosts/look/index.ts";
import { shellOf } from "../../src/hosts/look/shell.ts";
import { hasFailed } from "../../src/match/call.ts";
import { match } from "../../src/match/match.ts";
import { readPacks } from "../../src/match/packs/read.ts";
import { readResult } from "../../src/read/reading.ts";
import { lacks } from "../support/programs.ts";
import { tempFolder, writeFiles } from "../support/sandbox.ts";

const project = (files: Record<string, string>) => realpathSync(writeFiles(tempFolder(), files));
const home = project({ "try.mjs": 'import "left";' });
const env = {
  PATH: process.env.PATH,
  HOME: home,
  LC_ALL: "C",
  // Version managers find their programs under the real home.
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${process.env.TEST_REAL_HOME}/.rustup`,
  CARGO_NET_OFFLINE: "true",
  GOPROXY: "off",
  GOTOOLCHAIN: "local",
  npm_config_offline: "true",
  npm_config_update_notifier: "false",
};
const candidates = readPacks().map(({ lesson }) => ({
  lesson,
  granted: "hint",
  source: "pack",
  global: true,
  trust: 0,
}));

/** Runs a line for real, and gives what the packs say about it after a real look. */
async function answerTo(root: string, dir: string, command: string, shell = "bash") {
  const cwd = join(root, dir);
  const child = Bun.spawn([shell, "-c", command], { cwd, env, stderr: "pipe" });
  const [out, error, exit] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  const [action, output] = [{ kind: "shell", command, exit }, out + error];
  const call = readResult(
    { call: "", tool: "Bash", action, status: "done", output, started: 0, ended: 0, cwd },
    root,
    [],
  );
  expect(output).not.toBe("");
  const facts = lookAt(root, () => shellOf(env, shell));
  return { say: hasFailed(call) ? match(candidates, call, facts)[0]?.say : undefined, output };
}

type Row = [dir: string, command: string, says?: string];

function walls(root: string, rows: Row[], shell = "bash") {
  for (const [dir, command, says] of rows)
    test.concurrent(`${command} in ${dir} ${says ? "is answered" : "gets no answer"}`, async () => {
      const { say, output } = await answerTo(root, dir, command, shell);
      if (says) expect(say ?? "", output).toContain(says);
      else expect(say, output).toBeUndefined();
    }, 30_000);
}

const shop = project({
  "package.json": '{"scripts": {"check:types": "true", "lint": "true"}}',
  ".env": "SHOP_URL=http://shop.test\n",
  "docs/guide.md": "",
  "api/package.json": "{}",
  "api/src/parser.go": "",
  "api/src/index.ts": "",
  "apps/web/cart-total.ts": "",
  "apps/web/node_modules/right/index.js": "",
  "node_modules/left/index.js": "",
  "node_modules/.bin/shoplint": "",
  "tools/Makefile": "format:\n\t@true\n",
  "tools/go.mod": "module shop\n",
  "tools/cart/cart.go": "package cart\n",
  "tools/report.py": "",
  "core/Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
  "core/src/main.rs": "fn main() {}\n",
  "ship.sh": "",
  ".venv/bin/python": "",
  ".venv/lib/python3.12/site-packages/shopkit/__init__.py": "",
});
chmodSync(join(shop, "ship.sh"), 0o644);

for (const shell of ["bash", "zsh"])
  describe.skipIf(lacks(shell))(shell, () =>
    walls(
      shop,
      [
        ["apps/web", "cd apps/web && ls", "You are already in `apps/web`"],
        ["api", "cd docs && ls", "`docs` is at `../docs`"],
        [".", "cd web && ls", "there is `apps/web`"],
        ["api", "cd nowhere && ls"],
        ["api", "./ship.sh", "is at `../ship.sh`"],
        [".", "./ship.sh", "lacks the execute bit"],
        ["api", "shoplint .", "`../node_modules/.bin/shoplint`"],
        ["api", "shopfmt ."],
      ],
      shell,
    ),
  );

describe("files", () =>
  walls(shop, [
    ["api", "cat docs/guide.md", "not in the project's root, so `docs/guide.md` is at `../docs/guide.md`"],
    ["api", "sed -n 1,5p docs/guide.md | head", "`../docs/guide.md`"],
    ["api", "cp docs/guide.md copy.md", "`../docs/guide.md`"],
    ["api", "ls docs/guide.md", "`../docs/guide.md`"],
    ["api", "find docs -name x", "`../docs`"],
    ["api", "cat docs/guide.md || echo none"],
    ["api", "cat api/absent.md"],
    [".", `head ${shop}/apps/cart-total.ts`, "there is `apps/web/cart-total.ts`"],
    [".", "grep x api/src/parse.go", "there is `api/src/parser.go`"],
    [".", "cat apps/web/index.ts"],
    [".", "rm api/guide.md"],
    [".", "ls guide.md manual.md"],
  ]));

describe.skipIf(lacks("git"))("git", () => {
  const root = project({ "app/docs/guide.md": "", "app/api/a.ts": "" });
  Bun.spawnSync(["git", "init", "-q", "app"], { cwd: root, env });
  walls(root, [
    [".", "git status", "`.git` is in `app`"],
    ["app/api", "git add api/a.ts", "is at `a.ts`"],
    ["app/api", "git diff docs/guide.md", "`../docs/guide.md`"],
    ["app/api", "git add docs/absent.md"],
    ["app/api", "git checkout docs"],
  ]);
});

describe.skipIf(lacks("node", "npm"))("node", () => {
  walls(shop, [
    [".", "npm run typecheck", "there is `check:types`"],
    ["api", "npm run lint", "`lint` is defined in `..`"],
    ["api", "npm run deploy"],
    [".", `node ${home}/try.mjs`, "outside the project"],
    [".", `node -e "require('right')"`, "`right` is installed in `apps/web`"],
    [".", `node -e "require('absent')"`],
    ["api", `node -e "fs.readFileSync('docs/guide.md')"`, "`../docs/guide.md`"],
  ]);
  walls(project({ "web/package.json": '{"scripts": {"test": "shoptest"}}', "web/package-lock.json": "{}" }), [
    [".", "npm test", "`package.json` is in `web`"],
    ["web", "npm test", "Run `npm ci`"],
  ]);
});

describe.skipIf(lacks("python3"))("python", () => {
  walls(shop, [
    ["api", "python3 tools/report.py", "`../tools/report.py`"],
    ["api", `python3 -c "open('docs/guide.md')"`, "`../docs/guide.md`"],
    [".", "python3 -c 'import shopkit'", "`.venv/bin/python`"],
    [".", "python3 -c 'import absent'"],
    ["api", `python3 -c "import os; os.environ['SHOP_URL']"`, "`SHOP_URL` is assigned in `../.env`"],
    ["api", `python3 -c "import os; os.environ['OTHER_URL']"`],
  ]);
  walls(project({ "uv.lock": "" }), [[".", "python3 -m shopkit", "`uv run`"]]);
});

describe.skipIf(lacks("npm"))("a workspace", () =>
  walls(
    project({
      "package.json": '{"workspaces": ["apps/*"], "scripts": {"lint": "true"}}',
      "apps/front/package.json": '{"name": "@shop/web", "scripts": {"check:types": "true"}}',
      "node_modules/.bin/shoplint": "",
    }),
    [
      [".", "npm test -w shop-web", "There is no package `shop-web`; there is `@shop/web`."],
      [".", "npm test -w front 2>&1 | tail", "there is `@shop/web`."],
      [".", "npm test -w billing"],
      [".", "npm test -w shop-web 2>&1 | tail || echo none"],
      [".", "npm run typecheck -w @shop/web", "it has `check:types`"],
      [".", "npm --prefix apps/front run lint", "the project's root has"],
      [".", "npm run shoplint -w apps/front", "Put `exec` in front"],
      [".", "npm run deploy -w @shop/web"],
    ],
  ),
);

describe.skipIf(lacks("make"))("make", () =>
  walls(shop, [
    [".", "make", "`Makefile` is in `tools`"],
    [".", "make format", "`format` is defined in `tools`"],
    ["tools", "make fmt", "there is `format`"],
    ["tools", "make deploy"],
  ]),
);

describe.skipIf(lacks("go"))("go", () =>
  walls(shop, [
    [".", "go list ./...", "`go.mod` is in `tools`"],
    ["tools", "go build cart", "The folder is `./cart`"],
    ["tools/cart", "go build ./cart", "is at `.`"],
  ]),
);

describe.skipIf(lacks("cargo"))("cargo", () =>
  walls(shop, [
    [".", "cargo build", "`Cargo.toml` is in `core`"],
    ["core", "cargo test cart checkout", "behind `--`"],
    ["core", "cargo test --lib", "drop `--lib`"],
  ]),
);
