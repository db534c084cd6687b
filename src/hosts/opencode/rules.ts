import { parseCommandLine } from "../../shell/parse.ts";
import { isMove } from "../../shell/steps.ts";
import { Recent } from "../../store/recent.ts";
import { type Judge, judgedAlike, matches } from "../rules.ts";
import { unlessLate } from "../unless-late.ts";

/** One of the user's permission rules. Of those that match a command, the last decides. */
export interface PermissionRule {
  tool: string;
  pattern: string;
  effect: string;
}

const ruleFor = (rules: PermissionRule[], text: string): PermissionRule | undefined =>
  rules.findLast(({ pattern }) => matches(pattern, text, "."));

/** Whether the rules deny a part of a command line, or single it out for a question. */
const isHeldBack = (rules: PermissionRule[], line: string): boolean =>
  parseCommandLine(line, "/", "/").commands.some((command) => {
    const rule = isMove(command) ? undefined : ruleFor(rules, command.text);
    return rule?.effect === "deny" || (rule?.effect === "ask" && rule.pattern !== "*");
  });

const judgeBy =
  (rules: PermissionRule[]): Judge =>
  (command, line) => {
    if (isMove(command) || command.program === "export") return "allow";
    // The text that the host matches includes a command's redirections.
    const texts = /[<>]/.test(line) ? [command.text, `${command.text} >`] : [command.text];
    return [...new Set(texts.map((text) => ruleFor(rules, text)?.effect ?? "ask"))].join();
  };

/** The host matches a command's text, so `STAGE=dev ./deploy.sh` meets no rule for `./deploy.sh*`, whatever that rule says. */
export function permits(rules: PermissionRule[], typed: string, rewritten: string | undefined): boolean {
  if (isHeldBack(rules, typed) || isHeldBack(rules, rewritten ?? typed)) return false;
  return !rewritten || rules.at(-1)?.pattern === "*" || judgedAlike(typed, rewritten, judgeBy(rules));
}

/** Each session's rules, asked of the host once a turn. */
export class SessionRules {
  readonly #known = new Recent<PermissionRule[]>();
  readonly #ask: (session: string, agent: string | undefined) => Promise<PermissionRule[]>;

  constructor(ask: (session: string, agent: string | undefined) => Promise<PermissionRule[]>) {
    this.#ask = ask;
  }

  /** A new turn may come with another agent, or other rules. */
  forget(session: string): void {
    this.#known.take(session);
  }

  /** The rules for one tool, unless the host does not tell them in time. */
  async of(session: string, agent: string | undefined, tool: string): Promise<PermissionRule[] | undefined> {
    const rules = this.#known.get(session) ?? (await unlessLate(this.#ask(session, agent)));
    if (rules) this.#known.set(session, rules);
    return rules?.filter((rule) => matches(rule.tool, tool, "."));
  }
}
