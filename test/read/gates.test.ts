import { describe, expect, test } from "bun:test";
import { covers, type DeclaredGate, type Gate, gateKey, readShell } from "../../src/read/index.ts";
import { read } from "./cases.ts";

function gateOf(command: string): Gate {
  const [gate] = read(command).gates;
  if (!gate) throw new Error(`no gate in ${command}`);
  return gate;
}

test.each([
  ["CI=1 timeout -k 5 60 npx --yes vitest@3 run --reporter dot", "test", "vitest"],
  ["cd web && pnpm exec jest src/a.test.ts -t 'adds tax'", "test", "jest src/a.test.ts -t adds tax (in web)"],
  ["pnpm -C web run test:unit", "test", "script:test:unit (in web)"],
  ["pnpm --filter @shop/api test", "test", "script:test workspace:@shop/api"],
  ["npm test -w api -- cart", "test", "script:test cart workspace:api"],
  ["yarn workspace api lint", "lint", "script:lint workspace:api"],
  ["bun --filter api test", "test", "script:test workspace:api"],
  ["uv run --with x python -m pytest tests/ -q", "test", "pytest tests"],
  ["poetry run mypy src", "typecheck", "mypy src"],
  ["bundle exec rspec spec/a_spec.rb:12", "test", "rspec spec/a_spec.rb:12"],
  ["bash -lc 'cd api; go test -count=1 ./...'", "test", "go test (in api)"],
  ["someproxy cargo +nightly clippy -p core -- -D warnings", "lint", "cargo clippy workspace:core"],
  ["secrets run --env dev -- npm test", "test", "script:test"],
  ["docker compose exec -T web pytest", "test", "pytest"],
  ["out=$(npm test 2>&1)", "test", "script:test"],
  [".\\node_modules\\.bin\\tsc.cmd -p web\\tsconfig.json", "typecheck", "tsc (in web)"],
  ["pnpm tsc -b", "build", "tsc"],
  ["./gradlew :app:test --tests CartTest", "test", "gradle test test/app --tests CartTest"],
  ["./mvnw -q clean package -DskipTests", "build", "maven build -DskipTests"],
  ["dotnet test --filter Cart", "test", "dotnet test --filter Cart"],
  ["make -j 4 clean test", "test", "make:test"],
  ["mise run lint", "lint", "mise:lint"],
  ["npx turbo run build --filter=web", "build", "turbo:build workspace:web"],
  ["npx nx run web:test", "test", "nx:test workspace:web"],
  ["nx run-many -t lint", "lint", "nx:lint"],
  ["npm run check-types", "typecheck", "script:check-types"],
  ["npm run format:check", "lint", "script:format:check"],
  ["bash scripts/run-tests.sh", "test", "file:run-tests"],
  ["python manage.py test cart", "test", "file:manage.py:test cart"],
])("%s is a %s gate", (command, kind, key) => {
  const gate = gateOf(command);
  expect([gate.kind as string, gateKey(gate)]).toEqual([kind, key]);
});

test.each([
  "man pytest",
  "pgrep -f vitest",
  "pip install pytest",
  "pnpm add -D vitest",
  "git commit -m 'npm test'",
  "cargo fmt",
  "ruff format .",
  "biome format --write .",
  "npm run format",
  "npm run test:watch",
  "npm ci",
  "pytest --collect-only",
  "make -n test",
  "tsc --init",
  "playwright install",
  "node scripts/seed-test-data.js",
  "bash /tmp/test.sh",
  "check() { npm test; }",
])("%s is no gate", (command) => {
  expect(read(command).gates).toEqual([]);
});

test.each([
  ["npm run all-good", "> shop@1.0.0 all-good\n> vitest run\n", "test"],
  ["npm run check", "> shop@1.0.0 check\n> tsc --noEmit\n", "typecheck"],
  ["./scripts/go.sh", "==== 3 passed in 0.10s ====\n", "test"],
])("%s is known by its output", (command, output, kind) => {
  expect(read(command, output).gates.map((gate): string => gate.kind)).toEqual([kind]);
});

describe("covers", () => {
  test.each([
    ["pnpm run test", "npm test"],
    ["CI=1 bun run test --reporter=dot", "npm t"],
    ["npm test", "npm test -- cart.test.ts"],
    ["pnpm test", "pnpm --filter api test"],
    ["pnpm --filter api test", "pnpm --filter api test cart"],
    ["pytest tests", "python -m pytest ./tests/test_a.py::test_one -x"],
    ["pytest", "pytest -k one"],
    ["go test ./...", "go test ./cart -run Tax"],
    ["cd web && npm test", "npm --prefix web test"],
    ["eslint .", "eslint src"],
  ])("%s covers %s", (later, earlier) => {
    expect(covers(gateOf(later), gateOf(earlier))).toBe(true);
  });

  test.each([
    ["pytest tests/test_a.py -k one", "pytest"],
    ["pytest --ignore tests/slow", "pytest"],
    ["pytest tests/a", "pytest tests/api"],
    ["pnpm --filter api test", "pnpm test"],
    ["pnpm --filter api test", "pnpm --filter web test"],
    ["pnpm --filter api test cart", "pnpm --filter api test"],
    ["npm test -- -t tax", "npm test"],
    ["npm run test:unit", "npm test"],
    ["cd web && npm test", "npm test"],
    ["go test", "go test ./..."],
    ["go test ./cart", "go test ./cart/tax"],
    ["cargo test --lib", "cargo test"],
    ["tsc", "tsc -p tsconfig.test.json"],
    ["biome lint", "biome check"],
    ["make test TESTS=cart", "make test"],
    ["gradle build -x test", "gradle build"],
  ])("%s does not cover %s", (later, earlier) => {
    expect(covers(gateOf(later), gateOf(earlier))).toBe(false);
  });
});

describe("a declared gate", () => {
  const declared: DeclaredGate[] = [
    { command: "./tools/prove", kind: "test", pass: "^all proved", fail: "^refuted" },
    { command: "bazel build", kind: "build", fail: "(" },
  ];
  test.each([
    ["timeout 9 tools/prove cart", "", "PASS"],
    ["bash tools/prove | tail -1", "all proved\n", "PASS"],
    ["./tools/prove | tail -1", "refuted: tax\n", "FAIL"],
    ["./tools/prove | tail -1", "done\n", "UNKNOWN"],
    ["bazel build //... | tail -1", "(\n", "UNKNOWN"],
  ])("%s printing %j is %s", (command, output, verdict) => {
    const { gates } = readShell({ command, output, exit: 0, cwd: "/app" }, declared);
    expect(gates.map((gate): string => gate.verdict)).toEqual([verdict]);
  });
});
