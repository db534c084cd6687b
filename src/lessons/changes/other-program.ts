import { posix } from "node:path";
import { covers } from "../../read/index.ts";
import { isChore, isWork, programOf, typed } from "../../read/steps.ts";
import { wrapperOf } from "./front.ts";
import { type Changes, coversGate, type Pair, type Run, replacing, wasNotFound } from "./pair.ts";

const NODE_MANAGER = /^(?:npm|pnpm|yarn|bun|npx|bunx)$/;
const NODE_TOOL =
  /^(?:(?:vue-)?tsc|tsx|ts-node|jest|vitest|mocha|playwright|eslint|biome|prettier|vite|next|turbo|nx)$/;
/** Programs that can do one another's job. */
const FAMILIES: readonly RegExp[] = [
  NODE_MANAGER,
  /^(?:node|bun|deno|tsx|ts-node|npx)$/,
  /^(?:python[\d.]*|py|uv|poetry|pip[\d.]*)$/,
  /^(?:ba|z|da)?sh$/,
  /^(?:docker|podman|nerdctl)(?:-compose)?$/,
  /^(?:rg|grep|ag)$/,
  /^(?:terraform|tofu)$/,
  /^(?:g?make|gcc|cc|clang)$/,
];
/** The most words that name a program, as in `uv run python`. */
const MAX_HEAD = 3;

const commandOf = (run: Run): string[] => [...wrapperOf(run), ...run.step.argv];

const stemOf = (program: string): string => posix.basename(program).replace(/(?<=\w{3})(?:w|[\d.]+|\.\w+)$/, "");
const familiesOf = (program: string): RegExp[] => FAMILIES.filter((family) => family.test(posix.basename(program)));

/** One program under two names: `python3`, `./gradlew`, `vendor/bin/phpunit`. */
const isTwin = (one = "", other = ""): boolean => one !== other && stemOf(one) === stemOf(other);
const isKin = (one = "", other = ""): boolean => familiesOf(one).some((family) => familiesOf(other).includes(family));

/** Two commands as the words that they end with alike, and what each has in front of those. */
function split(failed: string[], passed: string[]): { was: string[]; is: string[]; tail: string[] } {
  let shared = 0;
  while (shared < Math.min(failed.length, passed.length) && failed.at(-1 - shared) === passed.at(-1 - shared)) shared++;
  const cut = failed.length - shared;
  return { was: failed.slice(0, cut), is: passed.slice(0, passed.length - shared), tail: failed.slice(cut) };
}

/** `python app/main.py` became `python -m app.main`. */
function runsAsModule({ failed, passed }: Pair): boolean {
  const module = failed.step.argv[1]?.replace(/\.py$/, "").replaceAll("/", ".");
  return passed.step.wrapper.at(-1) === "-m" && passed.step.argv[0] === module;
}

/** The whole failed command, with a launcher in front that the shell parser does not know as one. */
function launched({ failure, passed }: Pair, launcher: string[], command: string[]): Changes {
  // In front of a lone word, most programs only take it as a file: `shellcheck ./run.sh`.
  const runsIt = command.length > 1 || familiesOf(launcher[0] ?? "").length > 0;
  const isWorker = isWork(passed.step) && !isChore(passed.step) && launcher[0] !== "git";
  return runsIt && isWorker && !failure.test && !failure.file ? [{ kind: "prefix", text: typed(launcher) }] : undefined;
}

/** The same job, given to another program. */
export function otherProgram(pair: Pair): Changes {
  const { failure, failed, passed, editExplains } = pair;
  const [before, after] = [commandOf(failed), commandOf(passed)];
  const wasMissing = wasNotFound(failure, before[0]);
  if (editExplains) return undefined;
  if (runsAsModule(pair)) return replacing(before, after);

  const { was, is, tail } = split(before, after);
  const isSameJob = tail.length > 0 && was.length <= MAX_HEAD && is.length <= MAX_HEAD;
  if (isSameJob && was.length === 0) return launched(pair, is, tail);
  // A gate that got as far as judging the code was started well enough.
  if (failed.gate && failure.cause === "code") return undefined;
  const isOther = was[0] !== is[0] || failure.fault === "environment";
  if (isSameJob && isOther && (isKin(was[0], is[0]) || is.some((word) => isTwin(was[0], word))))
    return replacing(was, is);
  // A twin that starts shows the fix, whatever it is then run on.
  if (wasMissing && isTwin(before[0], after[0])) return replacing(before.slice(0, 1), after.slice(0, 1));
  return failure.fault === "environment" && coversGate(pair) ? replacing(before, after) : undefined;
}

/** A script or tool does not exist, and the agent at once runs the same kind of gate another way. */
export function standIn({ failure, failed, passed, familiar, soon }: Pair): Changes {
  const [wanted, got] = [failed.gate, passed.gate];
  if (!wanted || !got || familiar || !soon || got.kind !== wanted.kind || got.runner === wanted.runner)
    return undefined;
  if (!covers({ ...got, runner: wanted.runner }, wanted)) return undefined;
  const replaced = replacing(commandOf(failed), commandOf(passed));
  if (failure.cause === "missing-script") {
    const isNamedSuite = wanted.kind === "test" && /:.*:(?!unit$)/.test(wanted.runner);
    return isNamedSuite && programOf(failed.step) === programOf(passed.step) ? undefined : replaced;
  }
  // A script may wrap the missing tool, but a package script is unlikely to wrap another language's.
  const isNode = (run: Run): boolean =>
    NODE_MANAGER.test(commandOf(run)[0] ?? "") || NODE_TOOL.test(programOf(run.step));
  const mayWrapIt = got.runner.includes(":") && (!isNode(passed) || isNode(failed));
  // A language's toolchain is not a tool that a project would bring along.
  const isToolchain = /^(?:cargo|go|dotnet|g?make)$/.test(programOf(failed.step));
  return failure.cause === "not-found" && mayWrapIt && !isToolchain ? replaced : undefined;
}
