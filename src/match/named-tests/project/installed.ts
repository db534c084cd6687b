import { posix } from "node:path";
import type { Step } from "../../../read/index.ts";
import { isRooted, isScratch, resolvePath } from "../../../shell/paths.ts";
import { wordsOf, wrapperKind, wrappersOf } from "../../../shell/steps.ts";
import { PACKAGE_MANAGERS } from "../../../shell/tasks.ts";
import { stepsBefore } from "../../call.ts";
import { several } from "../../say.ts";
import { changesEnvironment } from "../../unsettled.ts";
import { listed, type NamedTest } from "../named-test.ts";
import { unprepared } from "../unprepared.ts";
import { type FailedWithFacts, ofCommand } from "./failed.ts";
import { exists, foldersUp, foldersWith, nearest, seenFrom } from "./places.ts";

const VENVS = [".venv", "venv"];
const PYTHONS = VENVS.map((venv) => `${venv}/bin/python`);
const MAX_PACKAGES = 16;
const INSTALLERS: Record<string, string> = {
  "pnpm-lock.yaml": "pnpm install",
  "bun.lock": "bun install",
  "bun.lockb": "bun install",
  "yarn.lock": "yarn install",
  "package-lock.json": "npm ci",
};
const LAUNCHERS: Record<string, string> = { "uv.lock": "uv run", "poetry.lock": "poetry run" };

/** The word that the shell looked up on its own PATH. A launcher, such as `python -m` or `uv run`, is that word. */
function startedBy(call: FailedWithFacts, step: Step): string {
  if (stepsBefore(call, step).some(({ text }) => /\bactivate\b/.test(text))) return "";
  return (wrappersOf(step).find((layer) => wrapperKind(layer) !== "plain") ?? step.argv)[0] ?? "";
}

const IS_PYTHON = /^(?:python[\d.]*|pytest)$/;

export const INSTALL_TESTS: Record<string, NamedTest> = {
  "local-program": {
    says: "the project has installed that program for itself",
    run: ofCommand((call, step, { program = "" }) => {
      if (startedBy(call, step) !== program) return false;
      const folders = ["node_modules/.bin", ...VENVS.map((venv) => `${venv}/bin`)];
      const found = nearest(
        call,
        step.dir,
        folders.map((folder) => `${folder}/${program}`),
      );
      return found !== undefined && { found: seenFrom(step.dir, found) };
    }),
  },
  "nothing-installed": {
    says: "the project has a lockfile and no node_modules",
    run: ofCommand((call, step, { program }) => {
      const starter = wordsOf(step).find((word) => PACKAGE_MANAGERS.has(word));
      if (program !== undefined && (!starter || starter === program)) return false;
      const isMissing = (folder: string): boolean => exists(call, resolvePath(folder, "node_modules")) === false;
      if (!foldersUp(step.dir).every(isMissing) || step.argv.slice(1).some(isScratch)) return false;
      const lock = nearest(call, step.dir, [".pnp.cjs", ...Object.keys(INSTALLERS)]) ?? "";
      const install = INSTALLERS[posix.basename(lock)];
      return install !== undefined && { install, lock: seenFrom(step.dir, lock) };
    }),
  },
  "script-outside": {
    says: "the script lies outside the project that has the package",
    run: ofCommand((call, { argv, dir }, { module = "" }) => {
      const script = argv.slice(1).find((word) => /\.[cm]?[jt]sx?$/.test(word));
      // An error's paths lose the root, so only one outside it is still there in full.
      if (!script || !isRooted(script) || !call.output?.includes(script)) return false;
      return nearest(call, dir, [`node_modules/${module}`]) !== undefined && { script };
    }),
  },
  "module-in-package": {
    says: "only another package of the project has that module",
    run: ofCommand((call, step, { module = "" }) => {
      const [installed, { argv, dir }] = [`node_modules/${module}`, step];
      const isInline = argv.length === 1 || argv.some((word) => /^(?:-[ep]?|--eval)$/.test(word));
      if (!isInline || nearest(call, dir, [installed])) return false;
      const folders = foldersWith(call, ["node_modules"]).slice(0, MAX_PACKAGES);
      const found = folders.filter((folder) => exists(call, resolvePath(folder, installed)));
      return found.length > 0 && { found: several(found.map((folder) => seenFrom(dir, folder))) };
    }),
  },
  "module-in-venv": {
    says: "the command ran outside the project's virtual environment, which has the module",
    run: ofCommand((call, step, { module = "" }) => {
      const python = IS_PYTHON.test(startedBy(call, step)) && nearest(call, step.dir, PYTHONS);
      if (!python || exists(call, resolvePath(python, `../../lib/*/site-packages/${module}*`)) === false) return false;
      return { found: seenFrom(step.dir, python) };
    }),
  },
  "managed-python": {
    says: "the command ran outside the environment that a lockfile describes",
    run: ofCommand((call, step, { program }) => {
      if (!IS_PYTHON.test(startedBy(call, step))) return false;
      if ((program && program !== startedBy(call, step)) || nearest(call, step.dir, PYTHONS)) return false;
      const lock = nearest(call, step.dir, Object.keys(LAUNCHERS)) ?? "";
      const launcher = LAUNCHERS[posix.basename(lock)];
      return launcher !== undefined && { launcher, lock: seenFrom(step.dir, lock) };
    }),
  },
  "no-own-python": {
    says: "neither the line nor the project has a Python of its own",
    run(tested) {
      const { call, step } = tested;
      if ("sites" in call && !unprepared.run(tested)) return false;
      return !nearest(call, step?.dir ?? ".", [...PYTHONS, ...Object.keys(LAUNCHERS)]);
    },
  },
  "variable-in-dotenv": {
    says: "a dotenv file that the line did not load assigns that variable",
    run: ofCommand((call, step, { variable = "" }) => {
      if (call.failure.test || /\.env\b/.test(call.subject) || call.steps.some(changesEnvironment)) return false;
      const found = foldersUp(step.dir)
        .flatMap((folder) => [".env", ".env.local"].map((name) => resolvePath(folder, name)))
        .find((file) => exists(call, file) && listed(call, "variables", file).includes(variable));
      const path = found && seenFrom(step.dir, found);
      return path !== undefined && { found: path, load: `set -a; . ${path.includes("/") ? "" : "./"}${path}; set +a` };
    }),
  },
};
