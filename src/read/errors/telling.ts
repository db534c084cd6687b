import { anyOf } from "../any-of.ts";

/** The report of one test or package that passed. */
export const PASSED =
  /^\s*(?:[✓✔√] |\(pass\) |--- PASS: |PASS\b|ok \d|ok\s+\S+\s+[\d(])|\.\.\. ?(?:ok|[Pp]assed)$| PASSED\b/;

/** A frame of a stack, in JavaScript, Java, Python, Ruby, Go or Rust. */
export const FRAME =
  /^\s+(?:at |❯ |from \S+:\d|File "|\.\.\. \d+ (?:more|common)|\d+: (?:0x|\S+::))|^\s*\S+:\d+(?: \+0x\w+)?$|^(?:created by |goroutine \d|Traceback |stack backtrace)|^[\w./*()-]+\(.*\)$/;

/** Lines that are never the error, whatever words they hold. */
const isNoise = anyOf([
  PASSED,
  FRAME,
  // Progress, timings and the echo of a command.
  /^\s*(?:=== (?:RUN|CONT|PAUSE|NAME)|--- SKIP|\?\s+\S+\s+\[no test|[$>+#] |==> |(?:Finished|Done|Completed?|Ran|Duration|Time:|Took)\b.*\d)/,
  // Advice that follows an error.
  /^\W*(?:hint|help|note|tip|info|debug)\b|^\W*(?:npm )?warn(?:ing)?\b|^.{0,60}\b(?:WARN(?:ING)?|INFO|DEBUG)\b/i,
  /^\s*(?:\S+ ERROR )?(?:[Ss]ee|[Tt]ry|(?:Re-?)?[Rr]un|Use|For more|Did you mean|Learn more|Consider)\b/,
  // Quoted source, a pointer into it, a row of a usage text, and data.
  /^\s*(?:>\s*)?\d*\s*\d*\s*[|│]|^\d+[:-](?!\d)|^At (?:line|\S+):\d+ char:|^\s+-{1,2}\w|^\s*[{[]["{]|^\s*"[\w-]+": /,
  /[{;]$|^\s*(?:\/\/|return |throw |raise |var |if .*[=(])|^\s*[\w.]+\(.*[,)]$| := /,
]);

/** Says that something failed, or how many things did, and not why. */
const isVerdict = anyOf([
  /^\W*(?:FAIL(?:ED|URE)?|[Ff]ailed|[Ee]rror|ERROR)\W*$|^FAIL\s|^FAILED: /,
  /\b\d+ (?:\w+ )?(?:fail(?:s|ed|ing|ures?)?|errors?|issues?|problems?|broken)\b|^\* \w+: \d+$/i,
  /\b(?:script|task|hook|command|process|build|step|job|tests?|run|checks?|compilation)\b.{0,40}\b(?:failed|exited)\W*(?:$|\(|with (?:exit |status |code |an? |errors))/i,
  /^\W*(?:error: )?(?:exit(?:ed with)? (?:status|code)|Some (?:errors|warnings) were)|didn't exit successfully|returned (?:a )?non-zero/i,
]);

/** Words that give a reason. */
export const REASON =
  /\b(?:can(?:no|')t|could(?: no|n')t|unable to|failed to|denied|refus\w+|rejected|forbidden|unauthori[sz]ed|invalid|illegal|unknown|unrecogni[sz]ed|unsupported|unexpected|missing|must|requires?|required|needed|already|ignored by|deprecated|exceed\w+|too (?:many|few|long|large)|timed out|at (?:most|least)|conflicts?|exclude|no|not|nothing|\w+n't)\b/i;
const TROUBLE = /\b(?:fail(?:s|ed|ure)?|errors?|fatal|panic|broken|abort\w*|crash\w*)\b|^\W*[✗✘✖×❌⚠]/iu;
/** What follows is a list of what would have been accepted. */
const MENU = /^\s*(?:usage:|(?:available|valid|possible|supported) [\w ]+:$)/i;

/** How much a line says about a failure. */
export const SAYS = { nothing: 0, something: 1, verdict: 2, trouble: 3, reason: 4 } as const;

export function weigh(line: string): number {
  if (!/\p{L}/u.test(line) || isNoise(line)) return SAYS.nothing;
  if (isVerdict(line)) return SAYS.verdict;
  if (REASON.test(line)) return SAYS.reason;
  return TROUBLE.test(line) ? SAYS.trouble : SAYS.something;
}

/** Whether a line is the log of a test that then passed: the next line that is no part of its stack says so. */
export function isPassingLog(lines: string[], index: number): boolean {
  const next = lines.slice(index + 1, index + 30).find((line) => !FRAME.test(line));
  return next !== undefined && PASSED.test(next);
}

/**
 * The line that says most about a failure that no pattern knows. Of two reasons the first counts, since later ones
 * follow from it. Of lines that only report, the last does.
 */
export function mostTelling(
  lines: string[],
  isSpent: (line: string) => boolean,
): { index: number; says: number } | undefined {
  const menu = lines.findIndex((line) => MENU.test(line));
  let best: { index: number; says: number } | undefined;
  for (const [index, line] of lines.entries()) {
    if (index === menu && best) break;
    const says = isSpent(line) ? SAYS.nothing : weigh(line);
    const beats = says > (best?.says ?? SAYS.nothing) || (says === best?.says && says <= SAYS.verdict);
    if (beats && (says <= SAYS.verdict || !isPassingLog(lines, index))) best = { index, says };
    if (index === menu) return { index, says: SAYS.verdict };
  }
  return best;
}
