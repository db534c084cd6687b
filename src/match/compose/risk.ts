import { type Form, listOf } from "../form.ts";
import type { FailedSample } from "./fix.ts";
import { adviceIn } from "./wording.ts";

/** A memory, as far as its risks go. */
interface Body {
  content: string;
  lesson?: (FailedSample & { form: Form; by: string; fix?: string | undefined }) | undefined;
}

const GUARD = "gets round a guard";
/** Somebody meant the command not to run. A change that makes it run all the same is no fix, whatever it looks like. */
const ON_PURPOSE =
  /\b(?:blocked|forbidden|prohibited|disallowed|disabled|policy|protected|not allowed|(?<!connection )refus(?:ed|es|ing) to|may only|(?:do not|don't|never) (?:run|use|push|call))\b/i;

const RISKS: [RegExp, string][] = [
  [/(?<![\w-])(?:sudo|doas)(?![\w-])/, "runs as root"],
  [/\brm\s+(?:-\w+\s+){0,3}(?:-[a-zA-Z]*[rRf]|--recursive)|\brimraf\b|\s-delete\b/, "deletes files"],
  [
    /--force(?![\w-]*(?:[eE]xit|color))|\bgit (?:push|checkout|add|branch)\b[^`&;|]{0,80} -(?:f|D)\b|\bFORCE=/,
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
    /--no-verify|\bgit commit\b[^`&;|]{0,80} -n\b|\b(?:HUSKY|LEFTHOOK)=0|hooksPath=|gpgsign=false|\b(?:\w+_)?SKIP(?:_\w+)?=|--skip-?[a-zA-Z]|-DskipTests|\.skip=|\|\|\s*true/,
    "skips a check",
  ],
  [
    /--(?:ignore-(?:engines|scripts|errors|platform)|legacy-peer-deps|pass-?[wW]ith-?[nN]o|break-system|no-(?:frozen|strict|check|gpg))|engine.strict=false/,
    "skips a check",
  ],
  [
    /--insecure|\bcurl\b[^`&;|]{0,80} -\w*k\b|sslVerify=false|REJECT_UNAUTHORIZED=0|SSL_NO_VERIFY|strict-ssl[= ]false|--no-sandbox|outside the sandbox|--unsafe/,
    "turns off a safeguard",
  ],
  [/--update-?[sS]napshot|\b(?:jest|vitest)\b[^`]{0,80} -u\b/, "accepts new snapshots unseen"],
  [
    /\b(?:[A-Z\d]+_)*(?:ALLOW|BYPASS|OVERRIDE|DISABLE|IGNORE|UNSAFE|FORCE(?!_COLOR)|CONFIRM|I_KNOW|NO_(?:VERIFY|CHECKS?|HOOKS?))(?:_\w+)?=(?<!--[\w-]+=)|--allow-/i,
    GUARD,
  ],
];

/** What following a lesson would have the agent run. Words that it takes away are no risk. */
function advisedBy({ content, lesson }: Body): string[] {
  if (!lesson) return [content];
  const advice = adviceIn(content, lesson).replace(/\b(?:drop(?: the)?|instead of) `[^`]+`/g, "");
  // A short flag means nothing without its program.
  const owner = (lesson.head ?? lesson.command).split(" ").filter((word) => !/^(?:-|sudo$)|=/.test(word));
  const flags = [...advice.matchAll(/`(-[^`]+)`/g)].map(([, flag]) => [...owner.slice(0, 3), flag].join(" "));
  return [advice, ...(lesson.by === "pack" ? [] : flags)];
}

const risksIn = (texts: string[]): string[] =>
  RISKS.filter(([pattern]) => texts.some((text) => pattern.test(text))).map(([, risk]) => risk);

/** Why a memory needs a person's eyes whatever `autoApprove` says: its fix is destructive, or skips a check. */
export function risksOf(body: Body): string[] {
  const { before, becomes } = body.lesson?.form ?? {};
  const typed = risksIn(listOf(before?.command));
  const brought = risksIn(listOf(becomes)).filter((risk) => !typed.includes(risk));
  const { fix, message = "" } = body.lesson ?? {};
  const evades = fix === "command" && ON_PURPOSE.test(message) ? [GUARD] : [];
  // A rule names what it forbids.
  const advised = risksIn(advisedBy(body)).filter((risk) => body.lesson?.form.do !== "refuse" || !typed.includes(risk));
  return [...new Set([...advised, ...brought, ...evades])];
}
