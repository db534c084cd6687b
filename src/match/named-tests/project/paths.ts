import { posix } from "node:path";
import { isWithin, resolvePath } from "../../../shell/paths.ts";
import { commandName, isFlag, isMove, programOf } from "../../../shell/steps.ts";
import { endsIn } from "../../facts.ts";
import { several } from "../../say.ts";
import { fitsGlobs } from "../../text.ts";
import { isTypo } from "../../typo.ts";
import { hasFallback, listed, type NamedTest } from "../named-test.ts";
import { ofCommand } from "./failed.ts";
import { type Missing, ofMissingPath } from "./missing-path.ts";
import { exists, foldersUp, isOutside, runsInProject, seenFrom } from "./places.ts";

const MAX_CANDIDATES = 2;
/** Many folders have one of these, so one that is elsewhere is another file. */
const COMMON =
  /^(?:\..*|(?:index|main|mod|lib|app|src|tests?|docs?|scripts|bin|build|dist|out|readme|license|changelog|agents|claude|skill|package(?:-lock)?|[jt]sconfig|cargo|go|pyproject|requirements|makefile|dockerfile|setup|conftest|config|settings|base|common|types?|utils?|helpers?|constants|errors?|models?|schema|client|server|page|route|layout|node_modules|__\w+__|\w+\.config)(?:[._](?:test|spec))?(?:\.\w+)?)$/i;

/** `ls a b c` asks which of them exist. */
const isGuess = ({ step }: Missing): boolean =>
  step !== undefined && programOf(step) === "ls" && step.argv.filter((word) => !isFlag(word)).length > 2;

/** No other file can stand in for one that is to be removed or replaced, or for what may be a branch. */
const needsThatPath = ({ step, path }: Missing): boolean =>
  step !== undefined &&
  (/^(?:git )?(?:rm|rmdir|unlink|mv|trash|restore|checkout)\b/.test(commandName(step)) ||
    (programOf(step) === "git" && !posix.extname(path)));

/** How many parts two paths end with alike. */
function sharedEnd(one: string, other: string): number {
  const [ours, theirs] = [one.split("/").reverse(), other.split("/").reverse()];
  const differs = ours.findIndex((part, at) => part !== theirs[at]);
  return differs === -1 ? ours.length : differs;
}

/** Two paths that end alike share enough to be meant as one file. */
function isSameFile(path: string, other: string): boolean {
  const shared = path.split("/").slice(-sharedEnd(path, other));
  // Folders of one name are often twins, as under `src` and `tests`.
  if (!posix.extname(path) || shared.every((part) => COMMON.test(part))) return false;
  if (shared.length > 1) return true;
  // Any package may have a file whose name is one word, so that counts only above or below the place that was tried.
  const [{ dir, name }, there] = [posix.parse(path), posix.dirname(other)];
  const isCompound = /[a-z\d](?:[-_]\w|[A-Z])/.test(name.replace(/^test_|[._](?:test|spec)$/, ""));
  return isCompound || dir === "" || isWithin(dir, there) || isWithin(there, dir);
}

export const patternElsewhere: NamedTest = {
  says: "another folder of that name holds files that match <word>",
  run({ call, names: { word = "" } }) {
    if (!("failure" in call)) return false;
    const step = call.steps.find(({ argv }) => argv.includes(word));
    const { dir: folder, base } = posix.parse(word);
    const isPlain = /^[\w.@/-]+$/.test(folder) && !isOutside(folder) && /\w/.test(base);
    if (!step || !isPlain || !runsInProject(step) || hasFallback(call, step) || /^(?:rm|mv)$/.test(programOf(step)))
      return false;
    const holders = listed(call, "files", `${resolvePath(".", folder)}/*`)
      .filter((path) => !isOutside(path) && fitsGlobs([base], posix.basename(path)))
      .map((path) => posix.dirname(path));
    const found = [...new Set(holders)].filter((one) => one !== resolvePath(step.dir, folder));
    if (found.length === 0 || found.length > MAX_CANDIDATES) return false;
    return { found: several(found.map((one) => `${seenFrom(step.dir, one)}/${base}`)) };
  },
};

/** Extensions that are taken for one another count as one. */
const kindOf = (extension: string): string =>
  extension.replace(/^\.[cm]?[jt]sx?$/, ".js").replace(/^\.(?:yml|mdx|jsonc)$/, (one) => SAME_KIND[one] ?? one);
const SAME_KIND: Record<string, string> = { ".yml": ".yaml", ".mdx": ".md", ".jsonc": ".json" };

function isMisspelling(wrong: string, right: string): boolean {
  const [ours, theirs] = [posix.parse(wrong), posix.parse(right)];
  const bare = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
  if (kindOf(ours.ext) !== kindOf(theirs.ext)) return false;
  if (bare(ours.name) === bare(theirs.name)) return true;
  // Names that differ in a number, or in one letter put for another, are those of a series.
  const isSwap = [...ours.name].sort().join() === [...theirs.name].sort().join();
  const isSeries = ours.name.replace(/\D/g, "") !== theirs.name.replace(/\D/g, "");
  return (
    !isSeries && (isSwap || Math.abs(ours.name.length - theirs.name.length) === 1) && isTypo(ours.name, theirs.name)
  );
}

export const PATH_TESTS: Record<string, NamedTest> = {
  "already-there": {
    says: "the shell already stands in the folder that `cd` names",
    run({ call, names: { path = "" } }) {
      if (!("failure" in call)) return false;
      const folder = resolvePath(".", path);
      const step = call.steps.find(
        (one) => isMove(one) && one.verdict !== "PASS" && one.argv.includes(path) && endsIn(one.dir, folder),
      );
      return step && folder !== "." && !hasFallback(call, step) ? { dir: step.dir } : false;
    },
  },
  "path-from-above": {
    says: "the path is right from a folder above",
    run: ofMissingPath((call, missing) => {
      const { path, dir, isRelative, step } = missing;
      if (!isRelative || isOutside(path)) return undefined;
      const folders = foldersUp(dir).slice(1);
      // With no look, a path that leads through the very folder that the shell is in tells as much.
      const retraced = folders.find(
        (folder) => resolvePath(folder, path).startsWith(`${dir}/`) || resolvePath(folder, path) === dir,
      );
      const isSure = retraced && call.subject.includes(path) && exists(call, resolvePath(retraced, path)) !== false;
      const base = isSure ? retraced : folders.find((folder) => exists(call, resolvePath(folder, path)));
      if (
        !base ||
        (!isSure && (isGuess(missing) || (step && !isMove(step) && needsThatPath(missing) && !path.includes("/"))))
      )
        return undefined;
      return { found: seenFrom(dir, resolvePath(base, path)), base: seenFrom(dir, base) };
    }),
  },
  "path-elsewhere": {
    says: "the project has that file or folder in another place",
    run: ofMissingPath((call, missing) => {
      const { path, wanted, dir, step } = missing;
      if (isGuess(missing) || path.includes("node_modules")) return undefined;
      const [name, parts] = [posix.basename(path), path.split("/").length];
      const all = listed(call, "files", name).filter(
        (one) => !isWithin(wanted, one) && !isOutside(one) && !one.includes("node_modules"),
      );
      const best = Math.max(...all.map((one) => sharedEnd(path, one)));
      const found = all.filter((one) => sharedEnd(path, one) === best);
      const isWhole = best === parts && (parts > 1 || (step !== undefined && isMove(step)));
      if (found.length === 0 || found.length > (best > 1 ? MAX_CANDIDATES : 1)) return undefined;
      if (!isWhole && (needsThatPath(missing) || !found.every((one) => isSameFile(path, one)))) return undefined;
      return { found: several(found.map((one) => seenFrom(dir, one))) };
    }),
  },
  "pattern-elsewhere": patternElsewhere,
  "path-misspelled": {
    says: "a file beside it has nearly that name",
    run: ofMissingPath((call, missing) => {
      const { wanted, dir } = missing;
      if (isGuess(missing) || needsThatPath(missing)) return undefined;
      const folder = posix.dirname(wanted);
      const [found, ...others] = listed(call, "files", `${folder}/*`).filter(
        (one) => one !== wanted && posix.dirname(one) === folder && isMisspelling(wanted, one),
      );
      return found && others.length === 0 ? { found: seenFrom(dir, found) } : undefined;
    }),
  },
  "not-executable": {
    says: "the script is there, and may not be executed",
    run: ofCommand((call, { argv: [word = ""], dir }, { path = "" }) => {
      if (word !== path || !posix.extname(path) || !exists(call, resolvePath(dir, path))) return false;
      return call.facts?.({ kind: "program", name: path, dir }) === false;
    }),
  },
  "package-is-folder": {
    says: "the package's name is that of a folder here",
    run: ofCommand(
      (call, { argv, dir }, { path = "" }) =>
        argv.includes(path) && exists(call, resolvePath(dir, path)) && { found: `./${path}` },
    ),
  },
};
