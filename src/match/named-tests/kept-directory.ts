import type { Step } from "../../read/index.ts";
import { resolvePath } from "../../shell/paths.ts";
import { isMove, programOf } from "../../shell/steps.ts";
import { type Call, commandsOf, type FailedCall } from "../call.ts";
import { listed, type NamedTest } from "./named-test.ts";
import { exists, foldersUp } from "./project/places.ts";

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

/** Only a search that came to its end gives an empty list. It leaves out folders such as `dist`, so those above are tried too. */
function isNowhere(call: Call, path: string, dir: string): boolean {
  const found = call.facts?.({ kind: "files", name: path, dir });
  return (
    Array.isArray(found) && found.length === 0 && !foldersUp(dir).some((up) => exists(call, resolvePath(up, path)))
  );
}

function seemsLost(call: Call & FailedCall, step: Step, missed: string[]): boolean {
  if (isMove(step) || (programOf(step) === "git" && step.argv[1] === "add")) return missed.length > 0;
  const { cause, subject = "" } = call.failure;
  if (cause !== "missing-script" || step.verdict !== "FAIL" || step.argv.some((word) => NAMES_PACKAGE.test(word)))
    return false;
  // Recorded calls show only some scripts, and never the root itself.
  return listed(call, "scripts", programOf(step)).includes(subject) || !exists(call, ".");
}

export const DIRECTORY_TESTS: Record<string, NamedTest> = {
  "kept-directory": {
    says: "it started below the project's root, and misses a path or script as if it stood elsewhere",
    run({ call }) {
      if (!("failure" in call)) return false;
      const { dir = ".", tool, output = call.failure.excerpt } = call;
      if (dir === "." || !isRelative(dir)) return false;
      const errors = output.split("\n").filter((line) => MISSING.test(line));
      return commandsOf(call).some((step) => {
        if (step.dir !== dir) return false;
        const missed = missedPaths(step, errors).filter((path) => !isNowhere(call, path, dir));
        return (
          missed.some((path) => retraces(path, dir)) || (tool === KEEPS_DIRECTORY && seemsLost(call, step, missed))
        );
      });
    },
  },
};
