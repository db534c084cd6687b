import { isInspection } from "../../read/index.ts";
import { typed } from "../../read/steps.ts";
import { namesAlike, pathsAlike } from "../../session/likeness.ts";
import { type Changes, isFlag, type Pair, replacing, wasLost } from "./pair.ts";

/** Flags that aim a package manager or a task runner at one directory or package. */
const AIMING = /^(?:-[CFw]|--(?:prefix|dir|directory|cwd|filter|workspace))(?:=|$)/;
const TRUNK = /^(?:\w+\/)?(?:main|master|trunk|develop)(?:\.{2,3}\w*)?$/;

const nameOf = (word: string): string => word.replace(/^-+|=.*/g, "");

/** The script was not in the package that the command was aimed at, and runs once it is not aimed. */
function unaimed({ failure, failed, passed, soon }: Pair): Changes {
  const { argv } = failed.step;
  const at = argv.findIndex((word) => AIMING.test(word));
  if (at === -1 || !soon || !wasLost(failure) || passed.step.argv.some((word) => AIMING.test(word))) return undefined;
  const aim = argv.slice(at, argv[at]?.includes("=") ? at + 1 : at + 2);
  const script = argv.slice(1).find((word) => !aim.includes(word) && !isFlag(word) && word !== "run");
  return script && passed.step.argv.includes(script) ? [{ kind: "drop", text: typed(aim) }] : undefined;
}

function correctedFlag({ failure, failed, direct }: Pair, gone: string[], added: string[]): Changes {
  const isRefused = failure.cause === "unknown-option" || failure.cause === "invocation";
  // A project's own script refuses a flag in words of its own.
  const isRefusedByScript = !failed.gate && direct && failure.message.includes(`--${nameOf(gone[0] ?? "")}`);
  if (!(isRefused || isRefusedByScript) || gone.length > 2 || added.length > 3) return undefined;
  if (added.some(isFlag)) return replacing(gone, added);
  // After other changes, what the flag was for has been done another way, and this run only checks the result.
  return direct ? [{ kind: "drop", text: typed(gone) }] : [];
}

function correctedName({ failure, failed, passed }: Pair, wrong: string, added: string[]): Changes {
  const [right = ""] = added;
  if (failure.cause === "missing-script" || failure.cause === "unknown-option") {
    const upTo = (argv: string[], word: string): string[] => argv.slice(0, argv.indexOf(word) + 1);
    return namesAlike(wrong, right)
      ? replacing(upTo(failed.step.argv, wrong), upTo(passed.step.argv, right))
      : undefined;
  }
  if (added.length > 1) return undefined;
  if (TRUNK.test(wrong) && TRUNK.test(right)) return replacing([wrong], added);
  if (!pathsAlike(wrong, right)) return undefined;
  // Where a script lives is worth knowing again; a slip in any other path is not.
  const isScript = failed.step.argv[1] === wrong && !failed.gate && !isInspection(failed.step);
  return isScript ? replacing([wrong], added) : [];
}

/** The error is about a word of the failed command, and the passing one has another in its place, or none. */
export function correctedWords(pair: Pair, gone: string[], added: string[]): Changes {
  const { failure, familiar } = pair;
  const [wrong = ""] = gone;
  const name = nameOf(wrong);
  const aimed = unaimed(pair);
  if (aimed) return aimed;
  const isNamed = name === nameOf(failure.subject ?? "") || (name.length > 2 && failure.message.includes(name));
  if (!isNamed) return undefined;
  if (isFlag(wrong)) return correctedFlag(pair, gone, added);
  const isOneName = failure.fault === "environment" && gone.length === 1 && added.length > 0;
  return isOneName && !familiar ? correctedName(pair, wrong, added) : undefined;
}
