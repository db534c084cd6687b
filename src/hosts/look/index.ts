import { realpathSync } from "node:fs";
import { delimiter, dirname, resolve } from "node:path";
import { type Facts, packageOf, type Question } from "../../match/facts.ts";
import { askFacet } from "./facet.ts";
import { hasFile, hasScript, isProgram } from "./files.ts";
import { type Finder, finderAt } from "./find.ts";
import { hasRef, refsAt } from "./git.ts";
import { packagesIn, scriptsAt, variablesIn, WORKSPACE_MANIFESTS } from "./manifests.ts";
import { openPorts } from "./ports.ts";
import type { AgentShell } from "./shell.ts";

const SYSTEMS: Record<string, string> = { darwin: "macos", win32: "windows" };
const POSIX = `. : [ alias bg break cd command continue echo eval exec exit export false fg getopts hash jobs kill local
  printf pwd read readonly return set shift test times trap true type ulimit umask unalias unset wait`;
const SHARED = `[[ builtin declare dirs disown enable fc history let logout popd pushd source suspend time typeset`;
const BUILTINS: Record<string, string> = {
  bash: `${SHARED} bind caller compgen complete compopt coproc help mapfile readarray shopt`,
  zsh: `${SHARED} autoload bindkey emulate functions noglob print rehash repeat setopt unsetopt whence where which zmodload`,
};
/** A shell sets these itself, and exports only some. */
const SHELLS_OWN = /^(?:_|(?:OLD)?PWD|SHLVL|RANDOM|SECONDS|E?UID|PPID|IFS|HOST(?:NAME)?|OSTYPE|(?:BASH|ZSH)(?:_\w+)?)$/;

function isBuiltin(kind: string | undefined, name: string): boolean | undefined {
  const isIn = (list = ""): boolean => list.split(/\s+/).includes(name);
  return isIn(POSIX) || (kind ? isIn(BUILTINS[kind] ?? POSIX) : Object.values(BUILTINS).some(isIn) && undefined);
}

function programAt(name: string, path: string, dir: string, platform: string): string | undefined {
  const endings = platform === "win32" ? (process.env.PATHEXT ?? ".COM;.EXE;.BAT;.CMD").split(";") : [];
  return (name.includes("/") ? [dir] : path.split(delimiter))
    .flatMap((folder) => ["", ...endings].map((ending) => resolve(dir, folder, name + ending)))
    .find(isProgram);
}

/** The folder that a question is about. A package may be named without its scope. */
function folderOf(root: string, find: Finder, dir: string): string | undefined {
  const wanted = packageOf(dir);
  if (wanted === undefined) return dir;
  const all = packagesIn(root, find("package.json") ?? []);
  const scoped = all.filter(({ name }) => name.endsWith(`/${wanted}`));
  return (all.find(({ name }) => name === wanted) ?? (scoped.length === 1 ? scoped[0] : undefined))?.folder;
}

function answer(root: string, shell: () => AgentShell, find: Finder, question: Question, platform: string) {
  const { kind, name, dir } = question;
  // A `<name>` that nothing filled.
  if ((!name && kind !== "refs") || /<\w+>/.test(name)) return undefined;
  const folder = folderOf(root, find, dir);
  if (folder === undefined) return undefined;
  const here = resolve(root, folder);
  switch (kind) {
    case "facet":
    case "verdict":
      return askFacet(question, root);
    case "os":
      return name === (SYSTEMS[platform] ?? platform);
    case "shell":
      return shell().kind === undefined ? undefined : shell().kind === name;
    case "file":
      return hasFile(root, name);
    case "files":
      return find(name);
    case "scripts":
      return scriptsAt(root, here, name);
    case "variables":
      return variablesIn(root, resolve(root, name));
    case "script":
      return hasScript(root, here, name);
    case "packages": {
      const files = folder === "." ? find(name) : [`${folder}/${name}`];
      return files && packagesIn(root, files).map((one) => one.name);
    }
    case "package": {
      const files = WORKSPACE_MANIFESTS.flatMap((manifest) => find(manifest) ?? []);
      // The search is bounded, so it cannot show that there is none.
      return packagesIn(root, files).some((one) => one.name === name) || undefined;
    }
    case "ref":
      return hasRef(here, name);
    case "refs":
      return refsAt(here);
    case "port":
      return openPorts()?.includes(Number(name));
    case "variable": {
      const isSet = shell().hasVariable?.(name);
      return isSet || (SHELLS_OWN.test(name) ? undefined : isSet);
    }
    case "program":
    case "bsd": {
      if (kind === "bsd" && !/darwin|bsd/.test(platform)) return false;
      const { path, defines, kind: shellKind } = shell();
      const file = path === undefined ? undefined : programAt(name, path, here, platform);
      const owns = [isBuiltin(shellKind, name), defines?.(name)];
      if (kind === "program" && (file || owns.includes(true))) return true;
      // Only a shell expands `~`, and an alias may stand for any version.
      if (path === undefined || /(?:^|:)~/.test(path) || /^[~$]/.test(name)) return undefined;
      if (owns.some((own) => own !== false)) return undefined;
      return file !== undefined && /^(?:\/usr)?\/bin$/.test(dirname(realpathSync(file)));
    }
    // The session knows this one.
    case "failing":
      return undefined;
    default:
      return kind satisfies never;
  }
}

/** Looks at the machine, and runs nothing of the project's but an approved facet. The shell is described once, and only if a question needs it. */
export function lookAt(root: string, describe: () => AgentShell, platform: string = process.platform): Facts {
  let described: AgentShell | undefined;
  const shell = (): AgentShell => (described ??= describe());
  const find = finderAt(resolve(root));
  return (question) => {
    try {
      return answer(resolve(root), shell, find, question, platform);
    } catch {
      return undefined;
    }
  };
}
