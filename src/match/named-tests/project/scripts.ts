import type { Step } from "../../../read/index.ts";
import { programOf } from "../../../shell/steps.ts";
import { findTask } from "../../../shell/tasks.ts";
import { printedBy } from "../../call.ts";
import { isTypo } from "../../typo.ts";
import { asFound, listed, MAX_MEANT, type NamedTest, surestOf } from "../named-test.ts";
import { type FailedWithFacts, ofCommand } from "./failed.ts";
import { manifestsOf } from "./manifests.ts";
import { foldersUp, foldersWith, seenFrom } from "./places.ts";

const MAX_MANIFESTS = 16;
/** npm also suggests its own commands, which are no scripts. */
const SUGGESTS = /Did you mean [`"]| {2}npm run [^\s-]/;

/** The command asks the manifest of its own folder for this script. */
function asksFor({ argv }: Step, script: string): boolean {
  const task = findTask(argv);
  return (
    task?.names.includes(script) === true &&
    task.options.every((one) => /^(?:run(?:-script)?|-s|--silent|-j\d*|\w+=.*)$/.test(one))
  );
}

function foldersWithScript(call: FailedWithFacts, step: Step, script: string): string[] {
  const program = programOf(step);
  const hasIt = (folder: string): boolean => listed(call, "scripts", program, folder).includes(script);
  // A folder without a manifest answers for the one above it, so the highest is the one that has it.
  const above = foldersUp(step.dir).slice(1).findLast(hasIt);
  if (above) return [above];
  const others = foldersWith(call, manifestsOf(program)).filter((folder) => folder !== step.dir);
  return others.length > MAX_MANIFESTS ? [] : others.filter(hasIt);
}

const SHORT: Record<string, string> = { fmt: "format", gen: "generate", tsc: "typecheck" };
export const partsOf = (name: string): string[] =>
  name
    .split(/[^a-zA-Z\d]+|(?<=[a-z])(?=[A-Z])/)
    .map((part) => part.toLowerCase().replace(/(?<=...)s$/, ""))
    .map((part) => (Object.hasOwn(SHORT, part) ? (SHORT[part] ?? part) : part));

/** Ways in which a script may be the one that was meant, the surest first. */
const LIKENESS: ((wanted: string[], other: string[]) => boolean)[] = [
  (wanted, other) =>
    [other, other.toReversed()].some((one) =>
      [wanted, wanted.toReversed()].some((two) => one.join("") === two.join("")),
    ),
  (wanted, other) => isTypo(wanted.join(""), other.join("")) && wanted.join("")[0] === other.join("")[0],
  (wanted, other) => wanted.every((part) => other.includes(part)),
  (wanted, other) =>
    wanted.length > 1 &&
    other.length === 1 &&
    other[0] === wanted[0] &&
    /^(?:test|lint|build|check|format)$/.test(other[0] ?? ""),
];

/** The few scripts that may have been meant. None if the error suggests one itself. */
export function scriptsLike(call: FailedWithFacts, script: string, all: string[]): string[] {
  if (SUGGESTS.test(printedBy(call))) return [];
  const scripts = all.filter((one) => one !== script);
  return surestOf(LIKENESS.map((isLike) => scripts.filter((one) => isLike(partsOf(script), partsOf(one)))));
}

export const SCRIPT_TESTS: Record<string, NamedTest> = {
  "script-elsewhere": {
    says: "another folder of the project has that script",
    run: ofCommand((call, step, { script = "" }) => {
      const found = asksFor(step, script) ? foldersWithScript(call, step, script) : [];
      return found.length <= MAX_MEANT && asFound(found.map((folder) => seenFrom(step.dir, folder)));
    }),
  },
  "script-misnamed": {
    says: "the manifest has a script of a like name, and the error does not suggest it",
    run: ofCommand((call, step, { script = "" }) => {
      if (!asksFor(step, script)) return false;
      return asFound(scriptsLike(call, script, listed(call, "scripts", programOf(step), step.dir)));
    }),
  },
};
