import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { parseJsonc } from "../../runtime/settings.ts";
import { ifPresent, namesIn, readText } from "../../store/files.ts";
import type { Env } from "../../store/home.ts";
import { claudeHome } from "./home.ts";

const list = z.array(z.unknown()).default([]);
const settingsSchema = z.object({ permissions: z.object({ deny: list, ask: list }).optional() }).optional();

const MANAGED: Record<string, string> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

const words = (text: string): string => text.replace(/["'\\]/g, "").replace(/[\s;&|()<>`]+/g, " ");

/**
 * Whether a rule's words stand anywhere in a line, in order. That is wider than the host's own matching, whichever wrappers
 * and variables it looks past, and a match too many costs only a rewrite.
 */
export function mayMatch(pattern: string, line: string): boolean {
  const text = words(` ${line} `);
  let from = 0;
  for (const part of words(` ${pattern.replace(/:\*$/, "*")} `).split("*")) {
    const at = text.indexOf(part, from);
    if (at === -1) return false;
    // One space can end this part and begin the next.
    from = at + part.trimEnd().length;
  }
  return true;
}

function patternsIn(path: string): string[] {
  const { deny = [], ask = [] } =
    settingsSchema.parse(parseJsonc(ifPresent(() => readText(path)) ?? ""))?.permissions ?? {};
  return [...deny, ...ask].flatMap((rule) => /^Bash\((.+)\)$/s.exec(String(rule).trim())?.[1] ?? []);
}

/** The arguments of the process that started this one, a line each. `ps` gives them on one line, and Windows not at all. */
export function parentArguments(): string {
  if (process.platform === "linux") return readFileSync(`/proc/${process.ppid}/cmdline`, "utf8").replaceAll("\0", "\n");
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return (
    spawnSync("/bin/ps", ["-ww", "-o", "args=", "-p", String(process.ppid)], { encoding: "utf8", timeout: 1000 })
      .stdout ?? ""
  );
}

/** The rules of `--disallowedTools` and `--settings`. Of settings that are given inline, the allowed ones count too. */
function patternsOfFlags(commandLine: string, directory: string): string[] {
  // A rule can hold flags of its own.
  return commandLine.split(/\s(?=--)(?<!Bash\([^)]*)/).flatMap((flag) => {
    const [, name, value = ""] = /^--(disallowed-?tools|settings)[=\s]+(.*)/is.exec(flag) ?? [];
    if (name !== "settings" || value.startsWith("{"))
      return [...value.matchAll(/Bash\(([^)]+)/g)].map(([, rule = ""]) => rule);
    const path = [value.split("\n")[0], value.split(/\s/)[0]]
      .map((one = "") => resolve(directory, one))
      .find(existsSync);
    if (!path) throw new Error("the file of --settings was not found");
    return patternsIn(path);
  });
}

export interface RuleSources {
  env: Env;
  /** The folders whose `.claude` may hold rules. The host was started in the first. */
  folders: [string, ...string[]];
  commandLine(): string;
}

/**
 * The host judges only the command that runs, so `pnpm publish` would slip past a rule that denies `npm publish`. A line that
 * a deny or ask rule may match must stay as typed, and so must every line while the rules cannot be read.
 */
export function isHeldBack(line: string, { env, folders, commandLine }: RuleSources): boolean {
  const managed = MANAGED[process.platform] ?? "/etc/claude-code";
  const dropIns = join(managed, "managed-settings.d");
  try {
    const files = [
      join(managed, "managed-settings.json"),
      ...namesIn(dropIns).flatMap((name) => (name.endsWith(".json") ? join(dropIns, name) : [])),
      ...["settings.json", "remote-settings.json"].map((name) => join(claudeHome(env), name)),
      ...[...new Set(folders)].flatMap((folder) =>
        ["settings.json", "settings.local.json"].map((name) => join(folder, ".claude", name)),
      ),
    ];
    const patterns = [...files.filter(existsSync).flatMap(patternsIn), ...patternsOfFlags(commandLine(), folders[0])];
    // A rule for every command holds for the rewritten one too.
    return patterns.some((pattern) => pattern !== "*" && mayMatch(pattern, line));
  } catch {
    return true;
  }
}
