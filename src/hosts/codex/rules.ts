import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { ifPresent, namesIn, parseJson } from "../../store/files.ts";
import type { Env } from "../../store/home.ts";
import { codexHome } from "./home.ts";

/** The words that a command starts with, each as a list of alternatives. The empty pattern is every command's. */
type Pattern = string[][];

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const STRING_OR_COMMENT = new RegExp(`${STRING}|#.*`, "g");
const LIST = String.raw`\[(?:[\s,\d]|\[[\s,\d]*\])*\]`;
/** These two read a file in which each string stands as its number. */
const RULE = /\bprefix_rule\s*\(([^()]*)\)/g;
const PATTERN = new RegExp(String.raw`\bpattern\s*=\s*(${LIST})\s*(?:,|$)`);
const RESTRICTS = /^(?:prompt|forbidden)$/;
const numbers = z.array(z.union([z.number().transform((one) => [one]), z.array(z.number())]));

/** Codex asks about a forced removal by itself, with no rule in any file. */
const FORCED_REMOVAL = /[ /]rm (?:\S+ )*?(?:-\w*f|--force)/;

/**
 * The patterns that a `.rules` file forbids or asks about. It is Starlark, and is not run: if it restricts anything in
 * other than a plain `prefix_rule(pattern = [...], decision = "...")`, the answer is every command.
 */
export function restrictedBy(source: string): Pattern[] {
  const strings: string[] = [];
  const code = source.replace(STRING_OR_COMMENT, (found) =>
    found.startsWith("#") ? "" : String(strings.push(found.slice(1, -1)) - 1),
  );
  const patterns = [...code.matchAll(RULE)].flatMap(([, rule = ""]): Pattern[] => {
    if (!RESTRICTS.test(strings[Number(/\bdecision\s*=\s*(\d+)/.exec(rule)?.[1])] ?? "")) return [];
    const list = PATTERN.exec(rule)?.[1]?.replace(/,\s*\]/g, "]");
    const pattern = numbers.safeParse(parseJson(list ?? "")).data ?? [];
    return [pattern.map((alternatives) => alternatives.map((one) => strings[one] ?? ""))];
  });
  return patterns.length < strings.filter((one) => RESTRICTS.test(one)).length ? [[]] : patterns;
}

/** Words between single spaces, without quotes and operators, so that a command is also found inside `bash -c '...'`. */
const spaced = (text: string): string =>
  text
    .replace(/["'\\]/g, "")
    .replace(/[\s;&|()<>`]+/g, " ")
    .trim();

function startsWith(rest: string, [alternatives, ...more]: Pattern): boolean {
  if (!alternatives) return true;
  return alternatives
    .map((one) => `${spaced(one)} `.trimStart())
    .some((word) => rest.startsWith(word) && startsWith(rest.slice(word.length), more));
}

/** Whether a pattern occurs anywhere in a line. Codex also finds a program by the last part of its path. */
export function isRestricted(patterns: Pattern[], line: string): boolean {
  const words = ` ${spaced(line)} `;
  if (FORCED_REMOVAL.test(words)) return true;
  if (patterns.length === 0) return false;
  return [...words.matchAll(/[ /]/g)].some(({ index }) =>
    patterns.some((pattern) => startsWith(words.slice(index + 1), pattern)),
  );
}

const upFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];
const read = (path: string): string => ifPresent(() => readFileSync(path, "utf8")) ?? "";

/**
 * Codex judges only the command that runs, by its first words, and does not split a line that sets a variable:
 * `STAGE=dev ./deploy.sh` slips past a rule that forbids `./deploy.sh`. So what these patterns match must stay as typed.
 */
export function restrictions(env: Env, directory: string): Pattern[] {
  const system = process.platform === "win32" ? join(env.ProgramData ?? "", "OpenAI", "Codex") : "/etc/codex";
  const layers = new Set([system, codexHome(env), ...upFrom(directory).map((folder) => join(folder, ".codex"))]);
  try {
    if (/\bprefix_rules\b/.test(read(join(system, "requirements.toml")))) return [[]];
    return [...layers].flatMap((layer) =>
      namesIn(join(layer, "rules"))
        .filter((name) => name.endsWith(".rules"))
        .flatMap((name) => restrictedBy(read(join(layer, "rules", name)))),
    );
  } catch {
    // Rules that cannot be read may restrict anything.
    return [[]];
  }
}
