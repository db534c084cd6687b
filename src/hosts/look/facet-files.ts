import { lstatSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { fitsGlobs } from "../../match/text.ts";
import { isWithin } from "../../shell/paths.ts";
import { MAX_FOLDER_BYTES, statOf } from "./files.ts";

const MAX_NAMES = 10_000;
const MAX_READ_MIB = 4;

/** The files that there are for a facet, by their paths from the project's root. */
interface FacetFiles {
  list(glob: string): string[];
  read(path: string): string | undefined;
}

export const statedFiles = (files: Record<string, string>): FacetFiles => ({
  list: (glob) => Object.keys(files).filter((path) => fitsGlobs([glob], path)),
  read: (path) => (Object.hasOwn(files, path) ? files[path] : undefined),
});

/** A project's files, for one run. It throws at a bound. */
export function filesAt(root: string): FacetFiles {
  const realRoot = realpathSync(root);
  let [names, bytes] = [MAX_NAMES, MAX_READ_MIB * 2 ** 20];
  const isInside = (path: string): boolean => isWithin(realRoot, realpathSync(join(root, path)));

  function below(folder: string, depth: number): string[] {
    const stat = statOf(join(root, folder));
    if (!stat?.isDirectory() || depth < 1) return [];
    if (!isInside(folder)) throw new Error(`${folder} leads out of the project`);
    const entries = stat.size > MAX_FOLDER_BYTES ? undefined : readdirSync(join(root, folder), { withFileTypes: true });
    names -= entries?.length ?? Number.POSITIVE_INFINITY;
    if (!entries || names < 0) throw new Error("it searched too many files");
    return entries.flatMap((entry) => {
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.isDirectory()) return /^(?:\.git|node_modules)$/.test(entry.name) ? [] : below(path, depth - 1);
      return entry.isFile() || (statOf(join(root, path))?.isFile() && isInside(path)) ? path : [];
    });
  }

  return {
    list(glob) {
      const parts = glob.split("/");
      const fixed = parts.findIndex((part, at) => /[*?]/.test(part) || at === parts.length - 1);
      const depth = glob.includes("**") ? Number.POSITIVE_INFINITY : parts.length - fixed;
      return below(parts.slice(0, fixed).join("/"), depth).filter((path) => fitsGlobs([glob], path));
    },
    read(path) {
      if (!statOf(join(root, path))) return undefined;
      if (!isInside(path)) throw new Error(`${path} leads out of the project`);
      const real = realpathSync(join(root, path));
      const stat = lstatSync(real);
      if (!stat.isFile()) return undefined;
      bytes -= stat.size;
      if (bytes < 0) throw new Error(`it read more than ${MAX_READ_MIB} MiB`);
      return readFileSync(real, "utf8");
    },
  };
}
