import type { Step } from "../../read/index.ts";
import { isMove, programOf } from "../../shell/steps.ts";
import { commandsOf, type FailedCall } from "../call.ts";
import { type NamedTest, ofFailure } from "./named-test.ts";

/** Claude Code's shell. In other hosts a call starts in a subdirectory only because the agent chose it. */
const KEEPS_DIRECTORY = "Bash";
const MISSING =
  /no such file|not found|did not match any file|path not in the working tree|can't cd|does not exist|cannot find/i;
const NAMES_PACKAGE = /^(?:--(?:filter|workspace|prefix|cwd|dir)\b|-[CFw]$|workspace$)/;

const isRelative = (path: string): boolean => !/^(?:[/~$-]|\.\.|[A-Za-z]:)/.test(path);

/** The relative paths of a command that an error says are not there. */
const missedPaths = (step: Step, errors: string[]): string[] =>
  step.argv
    .filter((word, at) => isRelative(word) && (word.includes("/") || (isMove(step) && at > 0)))
    .map((word) => word.replace(/^\.\/|\/(?:\.\.\.)?$/g, ""))
    .filter((path) => path.length > 1 && errors.some((line) => line.includes(path)));

/** The path starts with a folder that the shell has already entered. */
const retraces = (path: string, dir: string): boolean => dir.split("/").includes(path.split("/")[0] ?? "");

function seemsLost({ failure }: FailedCall, step: Step, missed: string[]): boolean {
  if (isMove(step) || (programOf(step) === "git" && step.argv[1] === "add")) return missed.length > 0;
  const namesPackage = step.argv.some((word) => NAMES_PACKAGE.test(word));
  return failure.cause === "missing-script" && step.verdict === "FAIL" && !namesPackage;
}

export const keptDirectory: NamedTest = {
  says: "it started below the project's root, and misses a path or script as if it stood elsewhere",
  run: ofFailure((call, output) => {
    const { dir = ".", tool } = call;
    if (dir === "." || !isRelative(dir)) return false;
    const errors = output.split("\n").filter((line) => MISSING.test(line));
    return commandsOf(call).some((step) => {
      if (step.dir !== dir) return false;
      const missed = missedPaths(step, errors);
      return missed.some((path) => retraces(path, dir)) || (tool === KEEPS_DIRECTORY && seemsLost(call, step, missed));
    });
  }),
};
