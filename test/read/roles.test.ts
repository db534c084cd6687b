import { expect, test } from "bun:test";
import { isFormatter, isInspection } from "../../src/read/index.ts";
import { read } from "./cases.ts";

const ROLES = {
  inspection: [
    "ls -la",
    "sed -n 1,9p a",
    "git -C web status",
    "git branch -a",
    "node -v",
    "npx prettier --version",
    "gh pr view 1",
    "find . -name a",
  ],
  formatter: [
    "npx prettier --write .",
    "biome check --write",
    "cargo fmt",
    "gofmt -w .",
    "ruff format",
    "black .",
    "npm run lint:fix",
    "make fmt",
    "npx anytool fix",
  ],
  neither: [
    "cat > a",
    "sed -i s/a/b/ a",
    "find . -delete",
    "git branch topic",
    "git commit -m fix",
    "mkdir fix",
    "npm install",
    "npm audit fix",
    "cargo fmt --check",
    "npm run format:check",
    "biome format .",
  ],
};

test.each(Object.entries(ROLES).flatMap(([role, commands]) => commands.map((command) => [command, role])))(
  "%s is %s",
  (command, role) => {
    const roles = read(command).steps.map((step) => [isInspection(step), isFormatter(step)]);
    expect(roles).toEqual([[role === "inspection", role === "formatter"]]);
  },
);
