import type { Step } from "../../read/index.ts";
import { isMove, programOf } from "../../shell/steps.ts";
import type { BuiltIn, FailedCall } from "./built-in.ts";

/** Claude Code's shell. In other hosts a call starts in a subdirectory only because the agent chose it. */
const KEEPS_DIRECTORY = /^Bash$/;
const MISSING =
  /no such file|not found|did not match any file|path not in the working tree|can't cd|does not exist|cannot find/i;

const isRelative = (path: string): boolean => !/^(?:[/~$-]|\.\.|[A-Za-z]:)/.test(path);

/** The relative paths of a command that an error says are not there. */
function missedPaths({ output }: FailedCall, step: Step): string[] {
  const errors = output.split("\n").filter((line) => MISSING.test(line));
  return step.argv
    .filter((word, at) => isRelative(word) && (word.includes("/") || (isMove(step) && at > 0)))
    .map((word) => word.replace(/^\.\/|\/(?:\.\.\.)?$/g, ""))
    .filter((path) => path.length > 1 && errors.some((line) => line.includes(path)));
}

/** The path starts with a folder that the shell has already entered. */
const retraces = (path: string, dir: string): boolean => dir.split("/").includes(path.split("/")[0] ?? "");

function seemsLost(call: FailedCall, step: Step): boolean {
  if (isMove(step) || (programOf(step) === "git" && step.argv[1] === "add")) return missedPaths(call, step).length > 0;
  const namesPackage = step.argv.some((word) =>
    /^(?:--(?:filter|workspace|prefix|cwd|dir)\b|-[CFw]$|workspace$)/.test(word),
  );
  return call.failure.cause === "missing-script" && step.verdict === "FAIL" && !namesPackage;
}

export const keptDirectory: BuiltIn = {
  name: "kept-directory",
  advice:
    "When a relative `cd`, path or script is not found, check `pwd`: the call may have started in a subdirectory, " +
    "as a shell stays where an earlier `cd` left it. You may be already there. Use an absolute path, or `cd` to " +
    "the project's root first.",
  why: "The call started below the project's root, and named something as if it stood elsewhere.",
  matches: (call) => {
    const { dir = "." } = call;
    if (dir === "." || !isRelative(dir)) return false;
    const here = call.commands.filter((step) => step.dir === dir);
    return here.some(
      (step) =>
        missedPaths(call, step).some((path) => retraces(path, dir)) ||
        (KEEPS_DIRECTORY.test(call.tool) && seemsLost(call, step)),
    );
  },
  covers: ({ kind, text }) => (kind === "directory" && text === ".") || (kind === "drop" && text.startsWith("cd ")),
};
