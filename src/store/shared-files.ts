import { appendFileSync, lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, readMarkingDamage, replaceFile } from "./files.ts";
import { Refusal } from "./refusal.ts";
import { isDamaged, NOT_TEXT, undamaged } from "./text.ts";

export const PUBLIC_MODE = 0o644;

/** A file in the repository's own `.hardwon/`. A clone is not trusted, so a link there is never followed. */
export function sharedPath(root: string, ...names: string[]): string {
  return [".hardwon", ...names].reduce((folder, name) => {
    const path = join(folder, name);
    if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
      throw new Refusal("invalid", `${path} is a symbolic link, which hardwon does not follow.`);
    return path;
  }, root);
}

/** The text for `parseSharedLines`, which names each damaged line. */
export const readShared = (root: string, name: string): string =>
  ifPresent(() => readMarkingDamage(sharedPath(root, name))) ?? "";

function appendText(root: string, name: string, lines: string[]): void {
  const path = sharedPath(root, name);
  const text = undamaged(readShared(root, name), path);
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const added = (text && !text.endsWith("\n") ? eol : "") + lines.map((line) => line + eol).join("");
  // An editor may have saved it in another encoding, which an append would mix with ours.
  const extraBytes = (lstatSync(path, { throwIfNoEntry: false })?.size ?? 0) - Buffer.byteLength(text);
  if (extraBytes === 0 || extraBytes === Buffer.byteLength("\ufeff")) appendFileSync(path, added);
  else replaceFile(path, text + added, PUBLIC_MODE);
}

/** Adds lines to a file that is meant to be committed, and tells git to merge it by keeping both sides' lines. */
export function appendShared(root: string, name: string, lines: string[]): string {
  mkdirSync(sharedPath(root), { recursive: true });
  const rule = `${name} merge=union`;
  if (!readShared(root, ".gitattributes").includes(rule)) appendText(root, ".gitattributes", [rule]);
  appendText(root, name, lines);
  return sharedPath(root, name);
}

export interface LineProblem {
  line: number;
  reason: string;
}

function unreadable(line: string): string | undefined {
  if (isDamaged(line)) return `it is ${NOT_TEXT}`;
  return /^(?:<{7}|={7}|>{7}|\|{7})/.test(line) ? "it is a merge conflict marker" : undefined;
}

/** Reads a file that people merge and edit. `parse` gives a value, or what is wrong; one bad line costs only itself. */
export function parseSharedLines<T extends object>(
  text: string,
  parse: (text: string, line: number) => T | string,
): { items: T[]; problems: LineProblem[] } {
  const items: T[] = [];
  const problems: LineProblem[] = [];
  const known = new Set<string>();
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const line = raw.trim();
    if (!line || line.startsWith("#") || known.has(line)) continue;
    const parsed = unreadable(line) ?? parse(line, index + 1);
    if (typeof parsed === "string") problems.push({ line: index + 1, reason: parsed });
    else if (known.add(line)) items.push(parsed);
  }
  return { items, problems };
}
