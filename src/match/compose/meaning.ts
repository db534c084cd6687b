import { isAbout } from "../../read/errors/about.ts";
import type { Failure } from "../../read/index.ts";
import type { ParsedStep } from "../../shell/command.ts";
import { programName } from "../../shell/paths.ts";
import { has, shareRow } from "../../shell/programs.ts";
import { isSetup } from "../../shell/roles.ts";
import { sitesOf } from "../../shell/sites.ts";
import { isMove, wordsOf, wrapperKind, wrappersOf } from "../../shell/steps.ts";
import { nameWords } from "../../shell/task-names.ts";
import { isAssignment, splitFlag } from "../../shell/words.ts";
import { type Change, takenBy, wordsOfText } from "./fix.ts";

/* A missed rewrite costs one call, and a wrong one can cost the user's data. So this lists what is allowed, and all else is a hint. */

interface Changed {
  change: Change;
  /** The words that go, and those that come. */
  gone: string[];
  come: string[];
  step: ParsedStep;
  failure: Failure;
}

/** What stands for something that was left out of a lesson: a secret, a list of files, the end of a long word. */
const PLACEHOLDER = /\[REDACTED|<files>|…/;
/** A variable that the change does not set itself, and that not every shell has. */
const holdsVariable = ({ text }: Change): boolean =>
  [...text.matchAll(/\$\{?(?!(?:HOME|PWD|USER|TMPDIR|\w*PATH)\b)([A-Za-z_]\w*)/g)].some(
    ([, name]) => !text.includes(`${name}=`),
  );
/** A wrapper that nobody listed can still say by its name what it is for. */
const CONFINING = /sandbox|jail|guard|safe|limit|lock|policy|dry/i;

const confines = (wrapper: string[]): boolean =>
  wrapperKind(wrapper) === "confines" || CONFINING.test(wrapper[0] ?? "");

/** Only such an error is a reason to look for the program elsewhere. Any other may be a wrapper's, which is there on purpose. */
const lacksProgram = ({ cause }: Failure): boolean =>
  /^(?:not-found|missing-file|missing-module|runtime-version)$/.test(cause);

/** Variables that the command lacks, then a launcher; and before those, commands that set up the shell. */
function isLacking({ change, step, failure }: Changed): boolean {
  const commands = change.kind === "prefix" ? sitesOf(`${change.text} :`)?.map(({ command }) => command) : undefined;
  const last = commands?.pop();
  if (!commands || !last) return false;
  const launcher = wordsOf(last).slice(0, -1);
  const isSet = (word: string): boolean => step.env.some((own) => splitFlag(own)[0] === splitFlag(word)[0]);
  return (
    commands.every((one) => isSetup(one) && !isMove(one) && one.argv[0] !== "unset") &&
    (lacksProgram(failure) || !/(?<!\w)PATH=/.test(change.text)) &&
    !last.env.some(isSet) &&
    !(launcher.length > 0 && confines(launcher))
  );
}

function dropsRefusedWrapper({ change, gone, step, failure }: Changed): boolean {
  if (change.kind !== "drop" || !change.wrapper || confines(gone)) return false;
  return (
    isAbout(failure, gone[0] ?? "") ||
    (failure.fault === "environment" && failure.subject === step.argv[0] && failure.cause !== "not-found")
  );
}

/** `python3`, `./gradlew`, `docker compose`, or a path to it. An operand, another version or another folder's file is not the same. */
function namesSameProgram({ gone: [old = "", ...more], come, step, failure }: Changed): boolean {
  const name = come.join("-");
  const [short = "", long = ""] = [old, name].map(programName).sort((a, b) => a.length - b.length);
  const isSame = long.startsWith(short) && /^(?:w|[\d.]*|\.\w+)$/.test(long.slice(short.length));
  const [from = "", to = ""] = [old, name].map((path) => path.replace(/^\.\/|[^/]*$/g, ""));
  return (
    more.length === 0 &&
    [...wrappersOf(step), step.argv].some(([program]) => program === old) &&
    (isSame || shareRow("same", short, long)) &&
    (from.endsWith(to) || to.endsWith(from)) &&
    lacksProgram(failure) &&
    !name.includes("$(")
  );
}

/** The same words in another spelling, or two in another order: `type-check` for `typecheck`, `test` for `tests`. */
function namesSameScript({ gone, come, failure }: Changed): boolean {
  const spellings = (name = ""): string[] => {
    const parts = nameWords(name).map((part) => part.replace(/s$/, ""));
    return [parts.join(""), (parts.length === 2 ? parts.toReversed() : parts).join("")];
  };
  const isRest = gone.slice(0, -1).join() === come.slice(0, -1).join() && gone.at(-1) === failure.subject;
  return (
    failure.cause === "missing-script" && isRest && spellings(come.at(-1)).includes(spellings(gone.at(-1))[0] ?? "")
  );
}

const swapsPackageManager = ({ gone, come }: Changed): boolean =>
  [gone, come].every(([program = "", ...rest]) => has(program, "packages") && rest.every((word) => word === "run"));

/** The same program behind another launcher, as `uv run pytest` for `python -m pytest`, or behind one at all. */
function swapsLauncher({ gone, come, step }: Changed): boolean {
  const [later] = sitesOf(come.join(" ")) ?? [];
  const hasLauncher = later && later.command.wrapper.length > 0 && !wrappersOf(later.command).some(confines);
  const isSame =
    later?.command.argv.length === 1 && later.command.argv[0] === step.argv[0] && gone.at(-1) === step.argv[0];
  return Boolean(hasLauncher && isSame) && !wrappersOf(step).some(confines) && !gone.some(isAssignment);
}

const isReplacement = ({ change }: Changed): boolean => change.kind === "replace" && !change.loose;

const KEEPS_MEANING: ((changed: Changed) => boolean)[] = [
  isLacking,
  dropsRefusedWrapper,
  ({ change }) => change.kind === "quote" && !/[$`~]/.test(change.instead),
  ...[namesSameProgram, namesSameScript, swapsPackageManager, swapsLauncher].map(
    (test) => (one: Changed) => isReplacement(one) && test(one),
  ),
];

/** Why a fix cannot be inferred as a rewrite, unless every change in it keeps what the command means. */
export function meaningChangedBy(changes: Change[], step: ParsedStep, failure: Failure): string | undefined {
  const isMechanical = (change: Change): boolean =>
    /^(?:prefix|drop|replace|flag|quote)$/.test(change.kind) &&
    !PLACEHOLDER.test(change.text + takenBy(change)) &&
    !holdsVariable(change);
  if (changes.length === 0 || !changes.every(isMechanical)) return "its fix is no mechanical change to the command";
  const keeps = (change: Change): boolean => {
    const [gone, come] = [wordsOfText(takenBy(change)), change.kind === "drop" ? [] : wordsOfText(change.text)];
    return KEEPS_MEANING.some((test) => test({ change, gone, come, step, failure }));
  };
  return changes.every(keeps)
    ? undefined
    : "its fix may change what a command does, as another tool, flag or operand can";
}
