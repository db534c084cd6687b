import { words } from "../../shell/words.ts";
import { MESSAGE, maybe, needs, type Runner } from "./runner.ts";

const PHASES = words("clean compile test-compile test verify integration-test package install");

export const mavenTest: Runner = {
  name: "maven test",
  kind: "test",
  commands: ["mvn", "mvnw"],
  accepts: (args) => args.some((arg) => /^(?:test|verify|integration-test|surefire:test)$/.test(arg)),
  flags: {
    config: words("-f --file"),
    workspace: words("-pl --projects"),
    filter: words("-Dtest -Dit.test -Dgroups -DexcludedGroups"),
    narrowing: words("-DskipTests -DskipITs -Dmaven.test.skip"),
    valued: words("-P -s --settings -T"),
    ignored: PHASES,
  },
  // The line of a single class goes on with its time, and would be counted twice.
  totals:
    /^(?:\[\w+\] )?Tests run: (?<total>\d+), Failures: (?<failed>\d+), Errors: (?<errors>\d+), Skipped: (?<skipped>\d+)$/,
  pass: /^\[INFO\] BUILD SUCCESS$/,
  fail: /^\[INFO\] BUILD FAILURE$|^\[ERROR\] (?:Failed to execute goal|COMPILATION ERROR|-> \[Help 1\]|\[Help 1\]|Re-run Maven)/,
  empty: /^\[INFO\] (?:No tests to run|Tests are skipped)\.$/,
  quiet: true,
  errors: [
    {
      line: /^\[ERROR\] (?<file>\S.*?\.(?:java|kt)):\[(?<line>\d+),\d+\] (?:error: )?(?<message>.+)/,
      clues: [maybe(/^(?:\[ERROR\])? +symbol: +(?<detail>.+)/, 1)],
    },
    {
      line: /^(?:\[ERROR\] )?(?:[\w$]+\.)*(?<test>[\w$]+)(?:\(\S*\))? +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$/,
      clues: [needs(MESSAGE, 1)],
    },
    { line: /^\[ERROR\] {3}\w+\.(?<test>\w+):(?<line>\d+)(?:->\S+)? (?:» )?(?<message>.+)/ },
    { line: /^\[ERROR\] Failed to execute goal (?:\S+ \(\S+\) )?on project \S+ (?<message>.+?)(?: -> \[Help 1\])?$/ },
  ],
};

export const mavenBuild: Runner = {
  ...mavenTest,
  name: "maven build",
  kind: "build",
  accepts: (args) => args.some((arg) => arg !== "clean" && PHASES.has(arg)),
};
