import { posix } from "node:path";
import type { Step } from "../../../read/index.ts";
import { NAMES_DIRECTORY } from "../../../shell/flags.ts";
import { resolvePath } from "../../../shell/paths.ts";
import { programOf } from "../../../shell/steps.ts";
import { manifestOfWorkspace, packagesNamedBy, valuesOf } from "../../../shell/workspaces.ts";
import { printedBy } from "../../call.ts";
import { inPackage } from "../../facts.ts";
import { isTypo } from "../../typo.ts";
import { asFound, listed, MAX_MEANT, type NamedTest, surestOf } from "../named-test.ts";
import { type FailedWithFacts, ofCommand } from "./failed.ts";
import { exists, isOutside, seenFrom } from "./places.ts";
import { partsOf, scriptsLike } from "./scripts.ts";

const SUGGESTS = /Did you mean|similar name exists/;

const unscoped = (name: string): string => name.replace(/^@[^/]*\//, "");
const wordsIn = (name: string): string[] => partsOf(name).filter(Boolean);

/** Ways in which a package may be the one that was meant, the surest first. */
const LIKENESS: ((wanted: string, other: string) => boolean)[] = [
  (wanted, other) => wordsIn(wanted).join("") === wordsIn(other).join(""),
  (wanted, other) => unscoped(wanted) === unscoped(other),
  (wanted, other) => isTypo(unscoped(wanted), unscoped(other)),
  (wanted, other) => wordsIn(unscoped(wanted)).every((word) => wordsIn(other).includes(word)),
];

/** The packages whose folder has that name. */
const packagesInFolder = (call: FailedWithFacts, manifest: string, folder: string): string[] =>
  listed(call, "files", `${folder}/${manifest}`)
    .slice(0, MAX_MEANT + 1)
    .flatMap((file) => listed(call, "packages", manifest, posix.dirname(file)));

/** The one package that a command is aimed at: as it was typed, and as the place to ask about. */
function aimOf(call: FailedWithFacts, step: Step): { name: string; dir: string } | undefined {
  const [packages, folders] = [packagesNamedBy(step), valuesOf(step.argv, NAMES_DIRECTORY)];
  const [name, ...others] = [...packages, ...folders];
  if (!name || others.length > 0) return undefined;
  const folder = resolvePath(step.dir, name);
  if (folders.length > 0) return isOutside(folder) || folder === "." ? undefined : { name, dir: folder };
  return { name, dir: exists(call, `${folder}/package.json`) ? folder : inPackage(name) };
}

/** A test of a command that asked another package for a script. */
const ofAimed = (
  test: (call: FailedWithFacts, step: Step, script: string, dir: string) => string[] | false,
): NamedTest["run"] =>
  ofCommand((call, step, { script = "" }) => {
    const aim = step.argv.includes(script) ? aimOf(call, step) : undefined;
    return aim && asFound(test(call, step, script, aim.dir) || [], { package: aim.name });
  });

const likeScripts = (call: FailedWithFacts, step: Step, script: string, dir: string): string[] =>
  scriptsLike(call, script, listed(call, "scripts", programOf(step), dir));

export const WORKSPACE_TESTS: Record<string, NamedTest> = {
  "package-misnamed": {
    says: "the workspace has a package of a like name, and the error does not suggest it",
    run: ofCommand((call, step, names) => {
      if (SUGGESTS.test(printedBy(call))) return false;
      const manifest = manifestOfWorkspace(step);
      const all = listed(call, "packages", manifest);
      const wanted = (names.package ? [names.package] : packagesNamedBy(step)).find((name) => !all.includes(name));
      if (!wanted || all.length === 0) return false;
      const [same = [], ...alike] = LIKENESS.map((isLike) => all.filter((one) => isLike(wanted, one)));
      return asFound(surestOf([same, packagesInFolder(call, manifest, unscoped(wanted)), ...alike]), {
        package: wanted,
      });
    }),
  },
  "package-script-misnamed": {
    says: "that package has a script of a like name, and the error does not suggest it",
    run: ofAimed(likeScripts),
  },
  "script-in-root": {
    says: "the project's root has that script, and the package has none like it",
    run: ofAimed(
      (call, step, script, dir) =>
        listed(call, "scripts", programOf(step), ".").includes(script) &&
        likeScripts(call, step, script, dir).length === 0 && [seenFrom(step.dir, ".")],
    ),
  },
  "script-is-program": {
    says: "a program of that name is installed for the package, and the root has no such script",
    run: ofAimed((call, step, script, dir) => {
      const name = `node_modules/.bin/${script}`;
      const isInstalled = exists(call, name) || call.facts?.({ kind: "program", name, dir }) === true;
      return isInstalled && !listed(call, "scripts", programOf(step), ".").includes(script) && [script];
    }),
  },
};
