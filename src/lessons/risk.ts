import type { Body } from "../memory/memory.ts";
import { situationOf } from "./wording.ts";

/** A draft that adds a short flag names it without its program, hence the patterns such as "use `-f`". */
const RISKS: [RegExp, string][] = [
  [/(?<![\w-])(?:sudo|doas)(?![\w-])/, "runs as root"],
  [/\brm\s+(?:-\w+\s+){0,3}(?:-[a-zA-Z]*[rRf]|--recursive)|\brimraf\b|\s-delete\b/, "deletes files"],
  [
    /--force(?![\w-]*(?:[eE]xit|color))|\bgit (?:push|checkout|add|branch)\b[^`&;|]{0,80} -(?:f|D)\b|use `-f`|\bFORCE=/,
    "forces past a refusal",
  ],
  [/\bgit (?:reset --hard|clean -|checkout -- |checkout \.|restore |stash (?:drop|clear))/, "discards work"],
  [/\b(?:drop|truncate) (?:table|database)|\b(?:db|migrate)[: ](?:reset|drop)|\bprune\b|\bdown -v\b/i, "destroys data"],
  [
    /\b(?:curl|wget)\b[^`\n]{0,300}\|\s*(?:sudo\s+)?(?:\w{0,2}sh|python3?|node)\b|[<$]\((?:curl|wget)\b/,
    "runs a download",
  ],
  [/\b(?:kill|pkill|killall)(?![\w-])/, "ends other processes"],
  [/\bchmod\s+(?:-R\s+)?(?:777|a\+rwx)/, "opens permissions to everyone"],
  [
    /--no-verify|\bgit commit\b[^`&;|]{0,80} -n\b|use `-n`|\b(?:HUSKY|LEFTHOOK)=0|hooksPath=|gpgsign=false|\b(?:\w+_)?SKIP(?:_\w+)?=|--skip-?[a-zA-Z]|-DskipTests|\.skip=|\|\|\s*true/,
    "skips a check",
  ],
  [
    /--(?:ignore-(?:engines|scripts|errors|platform)|legacy-peer-deps|pass-?[wW]ith-?[nN]o|break-system|no-(?:frozen|strict|check|gpg))|engine.strict=false/,
    "skips a check",
  ],
  [
    /--insecure|use `-k`|sslVerify=false|REJECT_UNAUTHORIZED=0|SSL_NO_VERIFY|strict-ssl[= ]false|--no-sandbox|--unsafe/,
    "turns off a safeguard",
  ],
  [/--update-?[sS]napshot|\b(?:jest|vitest)\b[^`]{0,80} -u\b|use `-u`/, "accepts new snapshots unseen"],
];

/** Why a memory needs a person's eyes whatever `autoApprove` says: its fix is destructive, or skips a check. */
export function risksOf({ content, lesson }: Pick<Body, "content" | "lesson">): string[] {
  // A draft also quotes the command that failed and the words to leave out, which are no advice.
  const advice = lesson
    ? content.replace(situationOf(lesson), "").replace(/(?:drop(?: the)?|instead of) `[^`]*`/g, "")
    : content;
  return [...new Set(RISKS.filter(([pattern]) => pattern.test(advice)).map(([, risk]) => risk))];
}
