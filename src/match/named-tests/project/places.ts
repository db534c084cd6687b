import { posix } from "node:path";
import type { ParsedStep } from "../../../shell/command.ts";
import { isRooted, resolvePath } from "../../../shell/paths.ts";
import { wrapperKind, wrappersOf } from "../../../shell/steps.ts";
import type { Call } from "../../call.ts";
import { isElsewhere } from "../../unsettled.ts";
import { listed } from "../named-test.ts";

export const isOutside = (path: string): boolean => isRooted(path) || /^\.\.(?:\/|$)/.test(path);

/** A path from the root, and each folder above it. The root is the last. */
export const foldersUp = (path: string): string[] =>
  path === "." || isOutside(path) ? ["."] : [path, ...foldersUp(posix.dirname(path))];

/** A path from the root, as it is written in `dir`. */
export const seenFrom = (dir: string, path: string): string => posix.relative(`/${dir}`, `/${path}`) || ".";

export function exists({ facts }: Call, path: string): boolean | undefined {
  const found = facts?.({ kind: "file", name: path, dir: "." });
  return typeof found === "boolean" ? found : undefined;
}

/** The first of some names that is in `dir`, or else in the nearest folder above it. */
export const nearest = (call: Call, dir: string, names: string[]): string | undefined =>
  foldersUp(dir)
    .flatMap((folder) => names.map((name) => resolvePath(folder, name)))
    .find((path) => exists(call, path));

export const SAMPLES = /(?:^|\/)(?:_*fixtures?_*|testdata|templates?)\//;

/** The folders that hold a file of one of these names. */
export const foldersWith = (call: Call, names: string[]): string[] => [
  ...new Set(
    names
      .flatMap((name) => listed(call, "files", name))
      .filter((path) => !isOutside(path) && !SAMPLES.test(path))
      .map((path) => posix.dirname(path)),
  ),
];

/** The project's files are the ones that the command sees. */
export const runsInProject = (step: ParsedStep): boolean =>
  !isElsewhere(step.dir) && !isOutside(step.dir) && !wrappersOf(step).some((one) => wrapperKind(one) === "confines");
