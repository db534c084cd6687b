import { parseCommandLine } from "../../shell/parse.ts";
import { isMove } from "../../shell/steps.ts";
import { Recent } from "../../store/recent.ts";
import { unlessLate } from "../unless-late.ts";

/** One of the user's permission rules. Of those that match a command, the last decides. */
export interface Rule {
  tool: string;
  pattern: string;
  effect: string;
}

/** opencode's wildcards. A closing ` *` also matches a command with no arguments. */
function matches(pattern: string, text: string): boolean {
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, "\\$&")
    .replaceAll("?", ".")
    .replace(/ \*$|\*+/g, (stars) => (stars === " *" ? "(?: .*)?" : ".*"));
  return new RegExp(`^${source}$`, "s").test(text);
}

/** A rule that asks about everything asks about the rewritten command too, unless the user has allowed that one. */
const holdsBack = ({ pattern, effect }: Rule): boolean => effect === "deny" || (effect === "ask" && pattern !== "*");

/** Whether the rules deny a part of a command line, or single it out for a question. */
export function isHeldBack(rules: Rule[], tool: string, line: string): boolean {
  const own = rules.filter((rule) => matches(rule.tool, tool));
  if (!own.some(holdsBack)) return false;
  return parseCommandLine(line, "/", "/").commands.some((command) => {
    const rule = own.findLast(({ pattern }) => matches(pattern, command.text));
    return rule !== undefined && holdsBack(rule) && !isMove(command);
  });
}

/**
 * The host judges only the command that runs, and by its text: `STAGE=dev ./deploy.sh` would slip past a rule that denies
 * `./deploy.sh*`. So a command that the rules hold back must stay as typed.
 */
export class Rules {
  readonly #known = new Recent<Rule[]>();
  readonly #ask: (session: string, agent: string | undefined) => Promise<Rule[]>;

  constructor(ask: (session: string, agent: string | undefined) => Promise<Rule[]>) {
    this.#ask = ask;
  }

  /** A new turn may come with another agent, or other rules. */
  forget(session: string): void {
    this.#known.take(session);
  }

  /** Also true if the host does not tell its rules. */
  async holdBack(session: string, agent: string | undefined, tool: string, line: string): Promise<boolean> {
    const rules = this.#known.get(session) ?? (await unlessLate(this.#ask(session, agent)));
    if (rules) this.#known.set(session, rules);
    return !rules || isHeldBack(rules, tool, line);
  }
}
