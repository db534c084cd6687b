import { readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { BUNDLED_SKILLS, skillsAt } from "../../skills/folders.ts";
import { ifPresent, namesIn, replaceFile } from "../../store/files.ts";
import type { ConfigChange } from "../host.ts";
import { SERVER_NAME } from "./launch.ts";

/** A plugin's files, by their paths in its folder. An object is written as JSON. */
export type PluginFiles = Record<string, string | object>;

export const PLUGIN_MANIFEST = { name: SERVER_NAME, version: manifest.version, description: manifest.description };

const read = (path: string): string | undefined => ifPresent(() => readFileSync(path, "utf8"));

/** The skills that come with the package, as files of a plugin. */
export function skillFiles(): PluginFiles {
  const files = skillsAt(BUNDLED_SKILLS).flatMap((skill) =>
    readdirSync(skill, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name))
      .map((path) => [join("skills", basename(skill), relative(skill, path)), readFileSync(path, "utf8")]),
  );
  return Object.fromEntries(files);
}

export function planFolder(folder: string, files: PluginFiles): ConfigChange[] {
  return Object.entries(files).map(([name, content]) => {
    const path = join(folder, name);
    const [before, after] = [
      read(path),
      typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`,
    ];
    return { path, before, after, apply: () => void (after === before || replaceFile(path, after, 0o644)) };
  });
}

/** Removes these files and no others, and then the folders below `above` that this leaves empty. */
export function planFolderRemoval(folder: string, files: PluginFiles, above = dirname(folder)): ConfigChange[] {
  return Object.keys(files).flatMap((name) => {
    const path = join(folder, name);
    const before = read(path);
    const apply = (): void => {
      rmSync(path);
      for (let up = dirname(path); up.length > above.length && namesIn(up).length === 0; up = dirname(up))
        rmdirSync(up);
    };
    return before === undefined ? [] : { path, before, after: undefined, apply };
  });
}
