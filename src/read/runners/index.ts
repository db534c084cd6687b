import { has } from "../../shell/programs.ts";
import { runnerName, verbAt } from "../../shell/unwrap.ts";
import { biome, biomeFormat, biomeLint } from "./biome.ts";
import { black } from "./black.ts";
import { bunTest } from "./bun.ts";
import { bundler } from "./bundlers.ts";
import { cargoBuild, cargoCheck, cargoClippy, cargoFmt, cargoTest } from "./cargo.ts";
import { cc } from "./cc.ts";
import { cmake, ctest } from "./cmake.ts";
import { dotnetBuild, dotnetFormat, dotnetTest } from "./dotnet.ts";
import { eslint } from "./eslint.ts";
import { exunit } from "./exunit.ts";
import { flake8 } from "./flake8.ts";
import { goBuild, gofmt, goTest, goVet } from "./go.ts";
import { golangciLint } from "./golangci-lint.ts";
import { gradleBuild, gradleLint, gradleTest } from "./gradle.ts";
import { jest } from "./jest.ts";
import { mavenBuild, mavenTest } from "./maven.ts";
import { mocha } from "./mocha.ts";
import { mypy } from "./mypy.ts";
import { nodeTest } from "./node.ts";
import { playwright } from "./playwright.ts";
import { prettier } from "./prettier.ts";
import { pyright } from "./pyright.ts";
import { pytest } from "./pytest.ts";
import { rspec } from "./rspec.ts";
import { rubocop } from "./rubocop.ts";
import { ruff, ruffFormat } from "./ruff.ts";
import type { Runner } from "./runner.ts";
import { swiftlint } from "./swiftlint.ts";
import { tsc } from "./tsc.ts";
import { unittest } from "./unittest.ts";
import { vitest } from "./vitest.ts";

/** Where two runners claim one command or one line of output, the earlier wins. */
export const RUNNERS: readonly Runner[] = [
  ...[bunTest, vitest, jest, mocha, nodeTest, playwright, pytest, unittest, cargoTest, goTest, ctest],
  ...[gradleTest, mavenTest, dotnetTest, rspec, exunit],
  ...[biome, biomeLint, biomeFormat, eslint, prettier, ruff, ruffFormat, flake8, black, golangciLint, gofmt, rubocop],
  ...[swiftlint, tsc, mypy, pyright],
  ...[cargoBuild, goBuild, cc, cmake, gradleBuild, mavenBuild, dotnetBuild, bundler],
  ...[cargoCheck, cargoClippy, cargoFmt, goVet, gradleLint, dotnetFormat],
];

const CALLS = RUNNERS.flatMap((runner) =>
  runner.commands.map((command) => {
    const [program = "", subcommand] = command.split(" ");
    return { runner, program, subcommand };
  }),
);

/** The runner that a command calls as a gate, and the arguments that it gives it. */
export function findRunner(argv: string[]): { runner: Runner; args: string[] } | undefined {
  const name = runnerName(argv);
  if (!has(name, "judges")) return undefined;
  const verb = verbAt(argv);
  for (const { runner, program, subcommand } of CALLS) {
    if (program !== name || (subcommand && argv[verb] !== subcommand)) continue;
    // With a workspace filter, `bun test` runs each package's script.
    if (name === "bun" && argv.slice(0, verb).some((flag) => /^(?:-F|--filter)/.test(flag))) continue;
    const args = argv.filter((_, at) => at > 0 && !(subcommand && at === verb));
    if (runner.accepts?.(args) ?? true) return { runner, args };
  }
  return undefined;
}
