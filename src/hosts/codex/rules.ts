import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { AS_TYPED } from "../../prompt/hint.ts";
import { ifPresent, namesIn, parseJson } from "../../store/files.ts";
import type { Env } from "../../store/home.ts";
import { type Judge, judgedAlike, spaced } from "../rules.ts";
import { codexHome, projectLayers } from "./home.ts";

/** The words that a command starts with, each as a list of alternatives. The empty pattern is every command's. */
type Pattern = string[][];
/** A command that a rule allows runs outside the sandbox, and unasked. Any other rule forbids it or asks. */
interface PrefixRule {
  pattern: Pattern;
  allows: boolean;
}
const UNREADABLE: PrefixRule[] = [{ pattern: [], allows: false }];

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
 * The rules of a `.rules` file. It is Starlark, and is not run: if it holds other than a plain
 * `prefix_rule(pattern = [...], decision = "...")`, it may restrict every command.
 */
function rulesOf(source: string): PrefixRule[] {
  const strings: string[] = [];
  const code = source.replace(STRING_OR_COMMENT, (found) =>
    found.startsWith("#") ? "" : String(strings.push(found.slice(1, -1)) - 1),
  );
  const rules = [...code.matchAll(RULE)].map(([, rule = ""]): PrefixRule => {
    const list = PATTERN.exec(rule)?.[1]?.replace(/,\s*\]/g, "]");
    const pattern = (numbers.safeParse(parseJson(list ?? "")).data ?? []).map((any) =>
      any.map((one) => strings[one] ?? ""),
    );
    const restricts = RESTRICTS.test(strings[Number(/\bdecision\s*=\s*(\d+)/.exec(rule)?.[1])] ?? "");
    return { pattern, allows: !restricts && pattern.length > 0 };
  });
  const isRead = rules.filter(({ allows }) => !allows).length >= strings.filter((one) => RESTRICTS.test(one)).length;
  return isRead && rules.length === code.split("prefix_rule").length - 1 ? rules : UNREADABLE;
}

function startsWith(rest: string, [alternatives, ...more]: Pattern): boolean {
  if (!alternatives) return true;
  return alternatives
    .map((one) => spaced(`${one} `).trimStart())
    .some((word) => rest.startsWith(word) && startsWith(rest.slice(word.length), more));
}

/** Whether a pattern occurs anywhere in a line. Codex also finds a program by the last part of its path. */
function occursIn(line: string, pattern: Pattern): boolean {
  const words = spaced(` ${line} `);
  // A rule for a line that Codex does not split names the shell that runs it.
  const wanted = pattern[1]?.some((flag) => /^-l?c$/.test(flag)) ? pattern.slice(2) : pattern;
  return [...words.matchAll(/[ /]/g)].some(({ index }) => startsWith(words.slice(index + 1), wanted));
}

const isRestricted = (rules: PrefixRule[], line: string): boolean =>
  FORCED_REMOVAL.test(spaced(` ${line}`)) || rules.some(({ pattern, allows }) => !allows && occursIn(line, pattern));

/** Codex splits only a line of plain words into commands: none with a variable, a wildcard, a redirection or a comment. */
const isPlain = (line: string): boolean =>
  /^[\w @%+=:,./&|;-]*$/.test(line.replace(/'[^']*'|"[^"$`\\]*"/g, "x")) && !/(?:^|[&|;]) *\w+=/.test(line);

const judgeBy =
  (rules: PrefixRule[]): Judge =>
  ({ text }, line) => {
    const near = rules.filter(({ pattern, allows }) => allows && occursIn(line, pattern));
    if (near.length > 0 && !isPlain(line)) return line;
    if (near.some(({ pattern }) => startsWith(spaced(`${text} `), pattern))) return "allow";
    return near.some(({ pattern }) => occursIn(text, pattern)) ? text : "ask";
  };

/**
 * Whether a lesson may stop a line, or run another in its place. `STAGE=dev ./deploy.sh` would slip past a rule that forbids
 * `./deploy.sh`, and lose one that allows it. With `allowsAll` there is neither a sandbox nor a question.
 */
export function permits(
  rules: PrefixRule[],
  typed: string,
  rewritten: string | undefined,
  allowsAll: boolean,
): boolean {
  if (isRestricted(rules, typed) || isRestricted(rules, rewritten ?? typed)) return false;
  return !rewritten || allowsAll || judgedAlike(typed, rewritten, judgeBy(rules));
}

/** A line without its `# as typed`, if that comment would take it past a rule that restricts it. */
export function withoutMark(line: string, rules: () => PrefixRule[]): string | undefined {
  const bare = line.replace(AS_TYPED, "");
  return bare !== line && isPlain(bare) && line.startsWith(bare) && isRestricted(rules(), bare) ? bare : undefined;
}

const read = (path: string): string => ifPresent(() => readFileSync(path, "utf8")) ?? "";

export function rulesIn(env: Env, directory: string): PrefixRule[] {
  const system = process.platform === "win32" ? join(env.ProgramData ?? "", "OpenAI", "Codex") : "/etc/codex";
  const layers = new Set([system, codexHome(env), ...projectLayers(directory)]);
  try {
    if (/\bprefix_rules\b/.test(read(join(system, "requirements.toml")))) return UNREADABLE;
    return [...layers].flatMap((layer) =>
      namesIn(join(layer, "rules"))
        .filter((name) => name.endsWith(".rules"))
        .flatMap((name) => rulesOf(read(join(layer, "rules", name)))),
    );
  } catch {
    return UNREADABLE;
  }
}
