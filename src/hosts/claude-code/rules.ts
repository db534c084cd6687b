import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { parseJsonc } from "../../runtime/settings.ts";
import { has } from "../../shell/programs.ts";
import { isInspection } from "../../shell/roles.ts";
import { ifPresent, namesIn, readText } from "../../store/files.ts";
import type { Env } from "../../store/home.ts";
import { type Judge, judgedAlike, matches, spaced } from "../rules.ts";
import { claudeHome } from "./home.ts";

const list = z.array(z.unknown()).default([]);
const rulesSchema = z.object({ allow: list, deny: list, ask: list }).prefault({});
const settingsSchema = z.object({ permissions: rulesSchema }).prefault({});
type Rules = Partial<z.infer<typeof rulesSchema>>;

const MANAGED: Record<string, string> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

/** Beside inspections, these may run with no rule, depending on their arguments. The host does not tell its list. */
const MAY_RUN =
  /^(?:tac|rev|seq|expr|paste|fold|fmt|(?:un)?expand|numfmt|tsort|pr|base64|hexdump|sha\d+sum|nproc|arch|free|uptime|cal|locale|groups|history|xargs)$/;
const MAY_EDIT = /^(?:mkdir|rmdir|rm|cp|mv|touch|sed)$/;
/** These run with no rule, whatever their flags and quotes. */
const READS = /^(?:cat|grep|ls|echo|head|tail|wc)$/;

/**
 * Whether a rule's words stand anywhere in a line, in order. That is wider than the host's own matching, whichever wrappers
 * and variables it looks past, and a match too many costs only a rewrite.
 */
function mayMatch(pattern: string, line: string): boolean {
  const text = spaced(` ${line} `);
  let from = 0;
  for (const part of spaced(` ${pattern.replace(/:\*$/, "*")} `).split("*")) {
    const at = text.indexOf(part, from);
    if (at === -1) return false;
    // One space can end this part and begin the next.
    from = at + part.trimEnd().length;
  }
  return true;
}

const rulesOf = (text: string): Rules => settingsSchema.parse(parseJsonc(text)).permissions;
const rulesIn = (path: string): Rules => rulesOf(ifPresent(() => readText(path)) ?? "");
const patternsOf = (rules: unknown[]): string[] =>
  rules.flatMap((rule) => /^Bash\((.+)\)$/s.exec(String(rule).trim())?.[1] ?? (rule === "Bash" ? "*" : []));

/** The rules of `--allowedTools`, `--disallowedTools` and `--settings`. */
function rulesOfFlags(commandLine: string, directory: string): Rules[] {
  // A rule can hold flags of its own.
  return commandLine.split(/\s(?=--)(?<!Bash\([^)]*)/).map((flag) => {
    const [, name = "", value = ""] = /^--((?:dis)?allowed-?tools|settings)[=\s]+(.*)/is.exec(flag) ?? [];
    if (name !== "settings")
      return { [name.startsWith("dis") ? "deny" : "allow"]: value.match(/\bBash\b(?:\([^)]+\))?/g) ?? [] };
    if (value.startsWith("{")) return rulesOf(value.slice(0, value.lastIndexOf("}") + 1));
    const path = [value.split("\n")[0], value.split(/\s/)[0]]
      .map((one = "") => resolve(directory, one))
      .find(existsSync);
    if (!path) throw new Error("the file of --settings was not found");
    return rulesIn(path);
  });
}

interface RuleSources {
  env: Env;
  /** The folders whose `.claude` may hold rules. The host was started in the first. */
  folders: [string, ...string[]];
  commandLine(): string;
  /** The session's permission mode. */
  mode?: string;
}

const judgeBy =
  (allowed: string[], mode: string | undefined): Judge =>
  (command) => {
    const { text, env, wrapper, argv, program } = command;
    if (allowed.some((pattern) => matches(pattern.replace(/:\*$/, " *"), text))) return "allow";
    // The host looks past some variables and wrappers, such as `CI=1` and `timeout`, and not past others.
    const near = allowed.filter((pattern) => mayMatch(pattern, text));
    const front = [...env, ...wrapper].join(" ");
    if (READS.test(program)) return `${front} ${near} ${argv.filter((word) => !word.startsWith("-"))}`;
    const mayRun = !program || has(program, "prepares") || isInspection({ argv }) || MAY_RUN.test(program);
    if (mayRun || (mode !== "default" && MAY_EDIT.test(program))) return text;
    return near.length === 0 ? "ask" : front ? `${front} ${near}` : text;
  };

/** `permits` by the host's own verdicts on the typed line and its rewrite. A rule for the whole tool holds for both alike. */
export const verdictsPermit = (verdicts: { decision: string; rule: string }[]): boolean =>
  verdicts.every(
    ({ decision, rule }) =>
      decision === verdicts[0]?.decision && (decision === "allow" || (decision === "ask" && !rule.includes("("))),
  );

/**
 * Whether a lesson may stop a line, or run another in its place. Not if a deny or ask rule may match either, since
 * `pnpm publish` would slip past a rule that denies `npm publish`, and not while the rules cannot be read.
 */
export function permits(typed: string, rewritten: string | undefined, sources: RuleSources): boolean {
  const { env, folders, commandLine, mode } = sources;
  const managed = MANAGED[process.platform] ?? "/etc/claude-code";
  const dropIns = join(managed, "managed-settings.d");
  try {
    const files = [
      join(managed, "managed-settings.json"),
      ...namesIn(dropIns).flatMap((name) => (name.endsWith(".json") ? join(dropIns, name) : [])),
      ...["settings.json", "remote-settings.json"].map((name) => join(claudeHome(env), name)),
    ];
    const own = [...files.filter(existsSync).map(rulesIn), ...rulesOfFlags(commandLine(), folders[0])];
    const ofProject = [...new Set(folders)].flatMap((folder) =>
      ["settings.json", "settings.local.json"].map((name) => join(folder, ".claude", name)),
    );
    const all = [...own, ...ofProject.filter(existsSync).map(rulesIn)];
    const held = patternsOf(all.flatMap(({ deny = [], ask = [] }) => [...deny, ...ask]));
    const isHeld = (line: string): boolean => held.some((pattern) => pattern !== "*" && mayMatch(pattern, line));
    if (isHeld(typed) || isHeld(rewritten ?? typed)) return false;
    if (!rewritten || held.includes("*") || mode === "bypassPermissions") return true;
    // A project's allow rules count only once it is trusted, and auto mode drops a rule for every command.
    return [own, all].every((rules) => {
      const allowed = patternsOf(rules.flatMap(({ allow = [] }) => allow)).filter(
        (one) => one !== "*" || mode !== "auto",
      );
      return allowed.includes("*") || judgedAlike(typed, rewritten, judgeBy(allowed, mode));
    });
  } catch {
    return false;
  }
}
