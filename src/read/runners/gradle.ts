import { words } from "../../shell/words.ts";
import { maybe, needs, type Runner } from "./runner.ts";

const VALUED = words("-x --exclude-task --tests -p --project-dir --console --warning-mode");

const tasks = (args: string[]): string[] =>
  args.filter((arg, at) => !arg.startsWith("-") && !VALUED.has(args[at - 1] ?? ""));

function gradleRunner(kind: Runner["kind"], task: RegExp): Runner {
  return {
    name: `gradle ${kind}`,
    kind,
    commands: ["gradle", "gradlew"],
    accepts: (args) => tasks(args).some((name) => task.test(name.slice(name.lastIndexOf(":") + 1))),
    flags: {
      dir: words("-p --project-dir"),
      filter: words("-x --exclude-task --tests"),
      valued: VALUED,
      ignored: words("clean"),
      // The plain task runs in every project, so it contains `:app:test`.
      targets: (names) => names.map((name) => name.split(":").filter(Boolean).reverse().join("/")),
    },
    pass: /^BUILD SUCCESSFUL in /,
    fail: /^BUILD FAILED in |^FAILURE: Build (?:failed|completed with)|^> Task \S+ FAILED$|^\d+ tests? completed, \d+ failed/,
    conclusive: true,
    quiet: true,
    errors: [
      {
        line: /^\S.* > (?<test>.+) FAILED$/,
        clues: [maybe(/^ {4}(?<message>\S.*?)(?: at (?<file>\S+):(?<line>\d+))?$/, 1)],
      },
      {
        line: /^\s*(?<file>\S.*?\.java):(?<line>\d+): error: (?<message>.+)/,
        clues: [maybe(/^ +symbol: +(?<detail>.+)/, 3)],
      },
      { line: /^e: (?<file>\S+\.kts?):(?<line>\d+):\d+ (?<message>.+)/ },
      {
        line: /^\* What went wrong:$/,
        clues: [needs(/^(?!Execution failed for task|A problem occurred)(?:> )?(?<message>\S.*)/, 2)],
      },
    ],
  };
}

const TEST_TASK = String.raw`^> Task \S*:(?:test(?!\w*Classes|Fixtures)\w*|(?!compile|assemble)\w+Test)`;

export const gradleTest: Runner = {
  ...gradleRunner("test", /^(?:test\w*|check|(?!compile|assemble)\w+Test)$/),
  empty: new RegExp(`${TEST_TASK} (?:NO-SOURCE|SKIPPED)$`),
  ran: new RegExp(`${TEST_TASK}(?: UP-TO-DATE| FROM-CACHE)?$`),
};
export const gradleBuild = gradleRunner("build", /^(?:build|assemble\w*|compile\w*|classes|jar|bootJar)$/);
export const gradleLint = gradleRunner("lint", /^(?:lint\w*|detekt|checkstyle\w*|(?:ktlint|spotless)Check)$/);
