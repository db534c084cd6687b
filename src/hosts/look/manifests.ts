import { readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { SAMPLES } from "../../match/named-tests/project/places.ts";
import { isWithin } from "../../shell/paths.ts";
import { PACKAGE_MANAGERS } from "../../shell/tasks.ts";
import { statOf } from "./files.ts";
import { captured } from "./shell.ts";

const MAX_BYTES = 256_000;

/** Only a plain, small file that really lies in the project is read. */
function textOf(root: string, file: string): string | undefined {
  const stat = statOf(file);
  const isReadable = stat?.isFile() && stat.size <= MAX_BYTES && isWithin(realpathSync(root), realpathSync(file));
  return isReadable ? readFileSync(file, "utf8") : undefined;
}

interface Manifest {
  files: string[];
  /** The program also looks in the folders above. */
  climbs: boolean;
  names(text: string): string[];
}

const PACKAGE: Manifest = {
  files: ["package.json"],
  climbs: true,
  names: (text) => Object.keys(JSON.parse(text).scripts ?? {}),
};
const MANIFESTS = new Map<string, Manifest>([
  ...[...PACKAGE_MANAGERS].map((name): [string, Manifest] => [name, PACKAGE]),
  [
    "make",
    {
      files: ["GNUmakefile", "makefile", "Makefile"],
      climbs: false,
      names: (text) => captured(text, /^(\w[\w ./-]{0,200}):(?!:?=)/gm).flatMap((names) => names.trim().split(/ +/)),
    },
  ],
  [
    "just",
    {
      files: ["justfile", "Justfile", ".justfile"],
      climbs: true,
      names: (text) => captured(text, /^@?([a-z][\w-]*)(?: [^:\n]{0,200})?:(?!=)/gim),
    },
  ],
]);

/** The scripts or targets that a program finds from a folder. */
export function scriptsAt(root: string, dir: string, program: string): string[] | undefined {
  const manifest = MANIFESTS.get(program);
  for (let folder = dir; manifest && isWithin(root, folder) && folder !== dirname(folder); folder = dirname(folder)) {
    const file = manifest.files.map((name) => join(folder, name)).find(statOf);
    const text = file && textOf(root, file);
    if (file || !manifest.climbs) return text === undefined ? undefined : [...new Set(manifest.names(text))];
  }
  return undefined;
}

/** The names that a dotenv file assigns. Quoted values go first, so that no line of one is taken for a name. */
export function variablesIn(root: string, file: string): string[] | undefined {
  const text = textOf(root, file)?.replace(/=(?:"[^"]*"|'[^']*')/g, "=_");
  return text === undefined ? undefined : captured(text, /^(?:export )?([A-Z][A-Z\d_]{0,63})=[^\s=]/gm);
}

const MAX_PACKAGES = 200;
export const WORKSPACE_MANIFESTS = ["package.json", "Cargo.toml"];

function nameIn(root: string, file: string): unknown {
  try {
    const text = textOf(root, join(root, file)) ?? "";
    if (file.endsWith(".json")) return JSON.parse(text).name;
    return /^name *= *"([\w-]+)"/m.exec(text.split(/^\[package\]/m)[1]?.split(/^\[/m)[0] ?? "")?.[1];
  } catch {
    return undefined;
  }
}

/** The packages that some manifests name, each with its folder from the root. */
export const packagesIn = (root: string, files: string[]): { name: string; folder: string }[] =>
  files
    .filter((file) => !SAMPLES.test(file))
    .slice(0, MAX_PACKAGES)
    .flatMap((file) => {
      const name = nameIn(root, file);
      return typeof name === "string" ? { name, folder: dirname(file) } : [];
    });
