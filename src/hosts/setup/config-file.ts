import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync, realpathSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { ifPresent, namesIn, replaceFile } from "../../store/files.ts";
import { JsonFolder } from "../../store/json-folder.ts";
import { Refusal } from "../../store/refusal.ts";
import type { ConfigChange } from "../host.ts";

/** How hardwon goes into one kind of config file, and out again. */
export interface ConfigEditor {
  add(path: string, text: string): string;
  /** Names what `add` has to make to hold its entries, such as a list. */
  lacking?(path: string, text: string): string[];
  /** `made` is what `lacking` gave at the time, with "file" if there was none. That goes too, unless it holds more by now. */
  remove(path: string, text: string, made: string[]): string;
}

export const untouched = (problem: string): Refusal => new Refusal("invalid", `${problem}. It was left as it is.`);

/** Another encoding is refused, since its bytes would not survive an edit. */
export function readConfig(path: string): string | undefined {
  const bytes = ifPresent(() => readFileSync(path));
  if (bytes && (!isUtf8(bytes) || bytes.includes(0)))
    throw untouched(`${path} is not UTF-8, which is what the host reads`);
  return bytes?.toString("utf8");
}

/** What `install` had to make in each file. A single name may stand without a list round it. */
const installs = (home: string): JsonFolder<string | string[]> => new JsonFolder(join(home, "installs"));
const madeIn = (home: string, path: string): string[] => [installs(home).read(path) ?? []].flat();

function write(path: string, text: string): void {
  // A config is often a link into a dotfiles repository, and may be private.
  if (existsSync(path)) replaceFile(realpathSync(path), text, statSync(path).mode & 0o777);
  else replaceFile(path, text, 0o644);
}

export function planAddition({ add, lacking, remove }: ConfigEditor, path: string, home: string): ConfigChange {
  const before = readConfig(path);
  const text = before ?? "";
  const after = add(path, text);
  if (after === before) return { path, before, after, apply() {} };
  const made = [...(before === undefined ? ["file"] : []), ...(lacking?.(path, text) ?? [])];
  const hadEntries = remove(path, text, []) !== text;
  function apply(): void {
    write(path, after);
    installs(home).write(path, hadEntries ? [...madeIn(home, path), ...made] : made);
  }
  return { path, before, after, apply };
}

/** With `withFolder`, the file's folder goes too if that leaves it empty. */
export function planRemoval({ remove }: ConfigEditor, path: string, home: string, withFolder: boolean): ConfigChange[] {
  const before = readConfig(path);
  if (!before) return [];
  const made = madeIn(home, path);
  const rest = remove(path, before, made);
  if (rest === before) return [];
  const after = made.includes("file") && /^\s*(?:\{\s*\}\s*)?$/.test(rest) ? undefined : rest;
  function apply(): void {
    if (after === undefined) rmSync(path);
    else write(path, after);
    installs(home).remove(path);
    if (withFolder && namesIn(dirname(path)).length === 0) rmdirSync(dirname(path));
  }
  return [{ path, before, after, apply }];
}
