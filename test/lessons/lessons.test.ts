import { describe, expect, test } from "bun:test";
import { absent, edit, fails, inDir, play, shell } from "./calls.ts";
import * as out from "./outputs.ts";

const pytest = (command = "pytest") => shell(command, out.PYTEST_GREEN);
const jest = (command = "npm test") => shell(command, out.JEST_GREEN);
const goTest = (command = "go test ./...") => shell(command, out.GO_GREEN);

/** Each row is the advice that an engineer would pass on, and then the calls that teach it. */
// biome-ignore format: a row reads best on one line
const LESSONS = {
  Python: [
    ["use `python3` instead of `python`", absent("python manage.py check"), "python3 manage.py check"],
    ["use `python3` instead of `python`", absent("python -m pytest"), pytest("python3 -m pytest")],
    ["prefix it with `uv run`", absent("pytest -q"), pytest("uv run pytest -q")],
    ["prefix it with `python3 -m`", absent("pytest"), pytest("python3 -m pytest")],
    ["prefix it with `poetry run`", fails("pytest", out.pytestError(out.noModule("httpx")), 2), pytest("poetry run pytest")],
    ["prefix it with `source .venv/bin/activate &&`", absent("pytest"), "ls -a", pytest("source .venv/bin/activate && pytest")],
    ["use `.venv/bin/pytest` instead of `pytest`", absent("pytest tests"), pytest(".venv/bin/pytest tests")],
    ["use `.venv/bin/python` instead of `python3`", fails("python3 app/main.py", out.traceback(out.noModule("flask"))), ".venv/bin/python app/main.py"],
    ["use `.venv/bin/python` instead of `python3`", fails("python3 -m pytest", "/usr/bin/python3: No module named pytest"), pytest(".venv/bin/python -m pytest")],
    ["prefix it with `PYTHONPATH=src`", fails("pytest", out.pytestError(out.noModule("shop")), 2), pytest("PYTHONPATH=src pytest")],
    ["prefix it with `PYTHONPATH=src`", fails("pytest", out.pytestError(out.noModule("shop")), 2), pytest("PYTHONPATH=src pytest tests/test_cart.py")],
    ["prefix it with `PYTHONPATH=src`", shell("pytest 2>&1 | tail -20", out.pytestError(out.noModule("shop"))), pytest("PYTHONPATH=src pytest 2>&1 | tail -5")],
    ["run `pip install -e .` first", fails("pytest", out.pytestError(out.noModule("shop")), 2), "pip install -e .", pytest()],
    ["run `pip install -e .` first", fails("pytest", out.pytestError(out.noModule("shop")), 2), "pip install -e . 2>&1 | tail -3", pytest()],
    ["run `uv sync --all-extras` first", fails("uv run pytest", out.pytestError(out.noModule("respx")), 2), pytest("uv sync --all-extras && uv run pytest")],
    ["use `--extra dev`", fails("uv run pytest", "error: Failed to spawn: `pytest`", 2), pytest("uv run --extra dev pytest")],
    ["use `python3 -m app.main` instead of `python3 app/main.py`", fails("python3 app/main.py", out.traceback(out.noModule("app"))), "python3 -m app.main"],
    ["prefix it with `DJANGO_SETTINGS_MODULE=shop.settings`", fails("pytest", out.pytestError("django.core.exceptions.ImproperlyConfigured: Requested setting INSTALLED_APPS, but settings are not configured."), 2), pytest("DJANGO_SETTINGS_MODULE=shop.settings pytest")],
    ["drop `--cov=shop`", fails("pytest --cov=shop", "ERROR: usage: pytest [options] [file_or_dir]\npytest: error: unrecognized arguments: --cov=shop", 4), pytest()],
    ["run `docker compose up -d db` first", fails("pytest", out.pytestError(out.NO_POSTGRES), 2), "docker ps", "docker compose up -d db", "sleep 5", pytest()],
    ["run `alembic upgrade head` first", fails("pytest", out.pytestError('sqlalchemy.exc.ProgrammingError: relation "orders" does not exist'), 2), "alembic upgrade head", pytest()],
    ["run the formatter first (`ruff format .`)", fails("ruff format --check .", "Would reformat: app/main.py\n1 file would be reformatted"), "ruff format .", shell("ruff format --check .", "4 files already formatted")],
    ["run it from `backend/`", fails("python3 manage.py check", "python3: can't open file '/project/manage.py': [Errno 2] No such file or directory", 2), "cd backend && python3 manage.py check"],
    ["prefix it with `uv`", absent("pip install httpx"), "uv pip install httpx"],
  ],
  Go: [
    ["run it from `server/`", fails("go test ./...", "go: go.mod file not found in current directory or any parent directory; see 'go help modules'"), inDir("server", "go test ./...", out.GO_GREEN)],
    ["run `go mod tidy` first", fails("go build ./...", "main.go:6:2: missing go.sum entry for module providing package github.com/google/uuid (imported by example.com/shop); to add:\n\tgo get example.com/shop"), "go mod tidy", "go build ./..."],
    ["prefix it with `CGO_ENABLED=1`", fails("go test -race ./...", "go: -race requires cgo; enable cgo by setting CGO_ENABLED=1", 2), goTest("CGO_ENABLED=1 go test -race ./...")],
    ["run `go generate ./...` first", fails("go build ./...", "# example.com/shop/api\napi/server.go:12:9: undefined: NewMockStore"), "go generate ./...", "go build ./..."],
    ["use `-tags sqlite_fts5`", fails("go test ./...", out.goRed("no such module: fts5")), goTest("go test -tags sqlite_fts5 ./...")],
    ["prefix it with `export PATH=$PATH:/usr/local/go/bin &&`", absent("go test ./..."), goTest("export PATH=$PATH:/usr/local/go/bin && go test ./...")],
    ["prefix it with `GOCACHE=/tmp/gocache`", fails("go test ./...", "failed to initialize build cache at /home/dev/.cache/go-build: mkdir /home/dev/.cache/go-build: permission denied"), goTest("GOCACHE=/tmp/gocache go test ./...")],
  ],
  Rust: [
    ["run the formatter first (`cargo fmt`)", fails("cargo fmt --check", "Diff in /project/src/lib.rs:3:\n-fn a(){}\n+fn a() {}"), "cargo fmt && cargo fmt --check"],
    ["use `--manifest-path core/Cargo.toml`", fails("cargo build", "error: could not find `Cargo.toml` in `/project` or any parent directory", 101), "cargo build --manifest-path core/Cargo.toml"],
    ["prefix it with `SQLX_OFFLINE=true`", fails("cargo check", "error: set `DATABASE_URL` to use query macros online, or run `cargo sqlx prepare` to update the query cache\n  --> src/db.rs:9:5", 101), "SQLX_OFFLINE=true cargo check"],
    ["use `--features cli`", fails("cargo run --bin shop", 'error: target `shop` in package `shop` requires the features: `cli`\nConsider enabling them by passing, e.g., `--features="cli"`', 101), "cargo run --bin shop --features cli"],
    ["prefix it with `source ~/.cargo/env &&`", absent("cargo check"), "source ~/.cargo/env && cargo build"],
  ],
  Java: [
    ["use `./gradlew` instead of `gradle`", absent("gradle test"), shell("./gradlew test", "BUILD SUCCESSFUL in 4s")],
    ["use `./mvnw` instead of `mvn`", absent("mvn -q test"), "./mvnw -q test"],
    ["run `chmod +x gradlew` first", fails("./gradlew build", "bash: line 1: ./gradlew: Permission denied", 126), shell("chmod +x gradlew && ./gradlew build", "BUILD SUCCESSFUL in 4s")],
    ["prefix it with `JAVA_HOME=/usr/lib/jvm/java-21`", fails("mvn compile", "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-compiler-plugin:3.11.0:compile (default-compile) on project shop: Fatal error compiling: error: release version 21 not supported -> [Help 1]\n[INFO] BUILD FAILURE"), shell("JAVA_HOME=/usr/lib/jvm/java-21 mvn compile", "[INFO] BUILD SUCCESS")],
    ["prefix it with `bash`", fails("./gradlew build", "bash: line 1: ./gradlew: Permission denied", 126), shell("bash ./gradlew build", "BUILD SUCCESSFUL in 4s")],
  ],
  Ruby: [
    ["prefix it with `bundle exec`", absent("rspec spec/cart_spec.rb"), shell("bundle exec rspec spec/cart_spec.rb", "3 examples, 0 failures")],
    ['prefix it with `eval "$(rbenv init -)" &&`', fails("bundle exec rspec", "Your Ruby version is 2.6.10, but your Gemfile specified 3.3.0", 18), shell('eval "$(rbenv init -)" && bundle exec rspec', "3 examples, 0 failures")],
  ],
  Node: [
    ["run `npm ci` first", fails("npm test", "> jest\n\nsh: 1: jest: not found", 127), edit("src/cart.js"), "npm ci", jest()],
    ["prefix it with `npx`", absent("tsc --noEmit"), "npx tsc --noEmit"],
    ["use `npm run type-check` instead of `npm run typecheck`", fails("npm run typecheck", out.noScript("typecheck")), "cat package.json", "npm run type-check"],
    ["use `npx tsc --noEmit` instead of `npm run typecheck`", fails("npm run typecheck", out.noScript("typecheck")), "npx tsc --noEmit"],
    ["use `pnpm` instead of `npm`", fails("npm install", 'npm error code EUNSUPPORTEDPROTOCOL\nnpm error Unsupported URL Type "workspace:": workspace:*'), "pnpm install"],
    ["use `pnpm` instead of `yarn`", fails("yarn build", "This project is configured to use pnpm because /project/package.json has a \"packageManager\" field"), "pnpm build"],
    ["run it from `web/`", fails("npm test", out.noScript("test")), inDir("web", "npm test", out.JEST_GREEN)],
    ["run it from the project's root", fails("npm run lint", out.noScript("lint"), 1, "packages/api"), "npm run lint"],
    ["use `--filter web`", fails("pnpm test", ' ERR_PNPM_NO_SCRIPT  Missing script: test'), jest("pnpm --filter web test")],
    ["run `pnpm --filter @shop/core build` first", fails("pnpm typecheck", out.tscMissing("@shop/core"), 2), "pnpm --filter @shop/core build", "pnpm typecheck"],
    ["run `npx prisma generate` first", fails("npx tsc", "src/db.ts(1,10): error TS2305: Module '\"@prisma/client\"' has no exported member 'Order'.", 2), "npx prisma generate", "npx tsc"],
    ["run `npx prisma generate` first", fails("npx tsc", "src/db.ts(1,10): error TS2305: Module '\"@prisma/client\"' has no exported member 'Order'.", 2), "npx prisma generate 2>&1 | tail -3 && npx tsc"],
    ["prefix it with `NODE_OPTIONS=--max-old-space-size=8192`", fails("npm run build", "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory", 134), "NODE_OPTIONS=--max-old-space-size=8192 npm run build"],
    ["use `--runInBand`", fails("npx jest", out.jestRed("listen EADDRINUSE: address already in use :::3000")), jest("npx jest --runInBand")],
    ["use `--legacy-peer-deps`", fails("npm install", "npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree"), "npm install --legacy-peer-deps"],
    ["run the formatter first (`npx prettier --write <files>`)", fails("npm run lint", out.PRETTIER_RED), "npx prettier --write src/cart.ts", "npm run lint"],
    ["run `npx playwright install chromium` first", fails("npx playwright test", "Error: browserType.launch: Executable doesn't exist at /home/dev/.cache/ms-playwright/chromium/chrome\n  1 failed"), "npx playwright install chromium", shell("npx playwright test", "  3 passed (2.1s)")],
    ["run `rm -rf .next` first", fails("npm run build", "Error: ENOENT: no such file or directory, open '/project/.next/server/pages-manifest.json'"), "rm -rf .next && npm run build"],
    ["run `cp .env.example .env` first", fails("npm run seed", "Error: DATABASE_URL is not set"), "cp .env.example .env", "npm run seed"],
    ["prefix it with `set -a && source .env &&`", fails("npm run seed", "Error: DATABASE_URL is not set"), "set -a && source .env && set +a && npm run seed"],
  ],
  "Docker, git and make": [
    ["use `docker compose` instead of `docker-compose`", absent("docker-compose up -d"), "docker compose up -d"],
    ["use `docker-compose` instead of `docker compose`", fails("docker compose up -d", "docker: 'compose' is not a docker command."), "docker-compose up -d"],
    ["run `colima start` first", fails("docker build -t shop .", out.NO_DOCKER), "colima start", "docker build -t shop ."],
    ["run `open -a Docker` first", fails("docker compose up -d", out.NO_DOCKER), "open -a Docker && sleep 20", "docker compose up -d"],
    ["use `--platform linux/amd64`", fails("docker build -t shop .", "ERROR: failed to solve: no match for platform in manifest: not found"), "docker build --platform linux/amd64 -t shop ."],
    ["prefix it with `docker compose exec web`", absent("pytest"), pytest("docker compose exec web pytest")],
    ["use `-u origin HEAD`", fails("git push", "fatal: The current branch add-tax has no upstream branch.", 128), "git push -u origin add-tax"],
    ["use `--autostash`", fails("git pull --rebase", "error: cannot pull with rebase: You have unstaged changes.", 128), "git pull --rebase --autostash"],
    ["use `git checkout master` instead of `git checkout main`", fails("git checkout main", "error: pathspec 'main' did not match any file(s) known to git"), "git checkout master"],
    ["run `git submodule update --init` first", fails("make", "src/main.c:1:10: fatal error: vendor/json.h: No such file or directory\nmake: *** [Makefile:4: all] Error 1", 2), "git submodule update --init", "make"],
    ["run the formatter first (`npm run format`)", fails('git commit -m "Add tax"', `${out.PRETTIER_RED}\nhusky - pre-commit script failed (code 1)`), "npm run format", 'git add -A && git commit -m "Add tax"'],
    ["use `make test` instead of `make tests`", fails("make tests", "make: *** No rule to make target 'tests'.  Stop.", 2), pytest("make test")],
    ["use `-C firmware`", fails("make", "make: *** No targets specified and no makefile found.  Stop.", 2), "make -C firmware"],
    ["use `ENV=staging`", fails("make deploy", "Makefile:12: *** ENV is undefined.  Stop.", 2), "make deploy ENV=staging"],
    ["drop the `timeout 60` wrapper", fails("timeout 60 npm test", "zsh:1: command not found: timeout", 127), jest()],
  ],
  "other tools": [
    ["use `php composer.phar` instead of `composer`", absent("composer install"), "php composer.phar install"],
    ["use `vendor/bin/phpunit` instead of `phpunit`", absent("phpunit"), shell("vendor/bin/phpunit", "OK (3 tests, 3 assertions)")],
    ["run `mix deps.get` first", fails("mix test", "** (Mix) Can't continue due to errors on dependencies"), "mix deps.get", "mix test"],
    ["run `redis-server --daemonize yes` first", fails("npm test", out.jestRed("Error: connect ECONNREFUSED 127.0.0.1:6379")), "redis-server --daemonize yes", jest()],
    ["run `createdb shop_test` first", fails("make test", 'pg: database "shop_test" does not exist', 2), "createdb shop_test", pytest("make test")],
    ["run `make proto` first", fails("go build ./...", "api/order.go:3:2: undefined: pb.Order"), "make proto", "go build ./..."],
    ["run `npm ci` first", fails("npm test", "sh: 1: jest: not found", 127), "npm ci", "mkdir out", jest()],
    ["run `aws sso login` first", fails("kubectl get pods", "error: You must be logged in to the server (Unauthorized)"), "aws sso login", "kubectl get pods"],
    ["use `npm test` instead of `npm run test:unit`", fails("npm run test:unit", out.noScript("test:unit")), jest()],
    ["use `grep -E` instead of `grep -P`", fails("grep -P a x.txt", "grep: invalid option -- P", 2), "grep -E a x.txt"],
    ["drop `--testPathPattern`", fails("npx vitest --testPathPattern cart", "CACError: Unknown option `--testPathPattern`"), "npx vitest run cart"],
    ["prefix it with `nix develop -c`", fails("cargo build", "error: linker `cc` not found", 101), "nix develop -c cargo build"],
    ["prefix it with `env $(cat .env | xargs)`", fails("npm run migrate", "Error: DATABASE_URL is not set"), "env $(cat .env | xargs) npm run migrate"],
    ["prefix it with `SHOP_STAGE=dev`", fails("git commit -m one", "Error: SHOP_STAGE is not set"), "SHOP_STAGE=dev git commit -m two"],
    ["prefix it with `uv run`", absent("pytest"), fails("uv run pytest", out.PYTEST_RED), edit("shop/cart.py"), pytest("uv run pytest")],
  ],
  "a project's own scripts": [
    ["run `./tools/unlock` first", fails("./tools/deploy", "refusing to go on: the vault is sealed"), "cat tools/deploy", "./tools/unlock", "./tools/deploy"],
    ["prefix it with `SHOP_PROFILE=local`", fails("./run.sh", "no profile selected, giving up", 3), "SHOP_PROFILE=local ./run.sh"],
    ["prefix it with `SHOP_PROFILE=local`", fails("./run.sh", "pick a profile with SHOP_PROFILE", 3), edit("README.md"), "SHOP_PROFILE=local ./run.sh"],
    ["use `--region eu`", fails("./bin/sync", "which region? pass --region", 2), "./bin/sync --region eu"],
    ["use `--env` instead of `--stage`", fails("./bin/sync --stage dev", "sync: --stage was renamed, use --env", 2), "./bin/sync --env dev"],
    ["run it from `tools/`", fails("./tools/pack.sh", "pack: must be run from its own directory"), "cd tools && ./pack.sh"],
    ["run it from `site/`", fails("hugo", "Error: Unable to locate config file or config directory."), "cd site && hugo"],
    ["use `bash` instead of `sh`", fails("sh scripts/release.sh", "scripts/release.sh: 3: set: Illegal option -o pipefail", 2), "bash scripts/release.sh"],
  ],
};

for (const [ecosystem, rows] of Object.entries(LESSONS)) {
  describe(ecosystem, () => {
    for (const [advice, ...calls] of rows) {
      test(`${calls[0].action.command}: ${advice}`, () => expect(play(calls).advice).toEqual([advice]));
    }
  });
}

/** Right, but not told apart from a command that passed because it asked for something else. */
// biome-ignore format: a row reads best on one line
const UNSURE = [
  ["use `-buildvcs=false`", fails("go build ./...", "error obtaining VCS status: exit status 128\n\tUse -buildvcs=false to disable VCS stamping."), "go build -buildvcs=false ./..."],
  ["use `+nightly`", fails("cargo build", "error[E0554]: `#![feature]` may not be used on the stable release channel\n --> src/lib.rs:1:1", 101), "cargo +nightly build"],
  ["use `-am`", fails("mvn -pl api compile", "[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal on project api: Could not resolve dependencies for project com.shop:api:jar:1.0: Could not find artifact com.shop:core:jar:1.0"), shell("mvn -pl api -am compile", "[INFO] BUILD SUCCESS")],
  ["use `npm run build` instead of `npm build`", fails("npm build", 'Unknown command: "build"\n\nDid you mean this?\n  npm run build # run the "build" package script'), "npm run build"],
  ["run `npx eslint --fix <files>` first", fails("npm run lint", out.ESLINT_RED), "npx eslint --fix src/cart.js", "npm run lint"],
  ["use `-T`", fails("docker compose exec web pytest", "the input device is not a TTY"), pytest("docker compose exec -T web pytest")],
  ["use `-f deploy/compose.yml`", fails("docker compose up -d", "no configuration file provided: not found"), "docker compose -f deploy/compose.yml up -d"],
  ["use `bun run test` instead of `bun test`", fails("bun test", out.jestRed("ReferenceError: document is not defined")), jest("bun run test")],
  ["drop `--prefix ui`", fails("npm --prefix ui run lint", out.noScript("lint")), "npm run lint"],
];

describe("one session is not enough for", () => {
  for (const [advice, ...calls] of UNSURE)
    test(advice, () => expect(play(calls)).toMatchObject({ advice: [], held: [advice] }));
});
