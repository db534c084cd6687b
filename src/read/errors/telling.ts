/** The report of one test or package that passed. */
export const PASSED =
  /^\s*(?:[✓✔√] |\(pass\) |--- PASS: |PASS\b|ok \d|ok\s+\S+\s+[\d(])|\.\.\. ?(?:ok|[Pp]assed)$| PASSED\b/;

/** A frame of a stack, in JavaScript, Java, Python, Ruby, Go or Rust. */
const FRAME =
  /^\s+(?:at |❯ |from \S+:\d|File "|\.\.\. \d+ (?:more|common)|\d+: (?:0x|\S+::))|^\s*\S+:\d+(?: \+0x\w+)?$|^(?:created by |goroutine \d|Traceback |stack backtrace)|^[\w./*()-]+\(.*\)$/;

/** Lines that are never the error, whatever words they hold. */
const NOISE = [
  PASSED,
  FRAME,
  // Progress, timings and the echo of a command.
  /^\s*(?:=== (?:RUN|CONT|PAUSE|NAME)|--- SKIP|\?\s+\S+\s+\[no test|[$>+#] |0 \w+|==> |(?:Finished|Done|Completed?|Checked|Ran|Duration|Time:|Took)\b.*\d)/,
  // Advice that follows an error.
  /^\W*(?:hint|help|note|tip|info|debug)\b|^\W*(?:npm )?warn(?:ing)?\b|^.{0,60}\b(?:WARN(?:ING)?|INFO|DEBUG)\b/i,
  /^\s*(?:\S+ ERROR )?(?:[Ss]ee|[Tt]ry|(?:Re-?)?[Rr]un|Use|For more|Did you mean|Learn more|Consider)\b/,
  // Quoted source, a pointer into it, a row of a usage text, and data.
  /^\s*(?:>\s*)?\d*\s*\d*\s*[|│]|^\d+[:-](?!\d)|^At (?:line|\S+):\d+ char:|^\s+-{1,2}\w|^\s*--> |^\S+$(?<=\.\w+)|^\s*[{[]["{]|^\s*"[\w-]+": /,
  /[{;]$|^\s*(?:\/\/|return |throw |raise |var |if .*[=(])|^\s*[\w.]+\(.*[,)]$| := /,
];

/** Says that something failed, or how many things did, and not why. */
const VERDICTS = [
  /^\W*(?:FAIL(?:ED|URE)?|[Ff]ailed|[Ee]rror|ERROR)\W*$|^FAIL\s|^FAILED: /,
  /\b[1-9]\d* (?:\w+ )?(?:fail(?:s|ed|ing|ures?)?|errors?|issues?|problems?|broken)\b|^\* \w+: \d+$/i,
  /\b(?:script|task|hook|command|process|build|step|job|tests?|run|checks?|compilation)\b.{0,40}\b(?:failed|exited)\W*(?:$|\(|with (?:exit |status |code |an? |errors))/i,
  /^\W*(?:error: )?(?:exit(?:ed with)? (?:status|code)|Some (?:errors|warnings) were)|(?:didn't|did not) (?:exit|run|complete) successfully|\bCommand failed: |exited-with-error|returned (?:a )?non-zero/i,
];

/** Words that give a reason. */
const REFUSAL =
  /\b(?:can(?:no|')t|could(?: no|n')t|unable to|failed to|denied|refus\w+|rejected|forbidden|unauthori[sz]ed|invalid|illegal|unknown|unrecogni[sz]ed|unsupported|unexpected|missing|must|not (?:found|allowed|permitted|supported|trusted|installed))\b/i;
/** These may give one, and are as common in a log. */
const NEGATION =
  /\b(?:requires?|required|needed|already|ignored by|deprecated|replaced|removed|exceed\w+|too (?:many|few|long|large)|timed out|at (?:most|least)|conflicts?|exclude|no|not|nothing|\w+n't)\b/i;
const TROUBLE = /\b(?:fail(?:s|ed|ure)?|errors?|fatal|panic|broken|abort\w*|crash\w*)\b|^\W*[✗✘✖×❌⚠]/iu;
/** The report of one test or check that failed, or of a crash that ended them all. */
const FAILED =
  /\b(?:FAIL(?:ED)?|BROKEN)\b|^\s*(?:[✗✘✖✕×❌●] |\(fail\) |not ok\b)|^(?:FATAL\b|fatal error: |Segmentation fault)/u;
/** A program's log mentions what it lacks and then goes on without it. */
export const COPES =
  /\b(?:disabled|skipp(?:ed|ing)|default(?:s|ing)?|fall(?:ing)? ?back|optional|ignored(?! by)|ignoring|retrying)\b/i;
/** What follows is a list of what would have been accepted. */
const MENU = /^\s*(?:usage:|(?:available|valid|possible|supported) [\w ]+:$)/i;
/** The message of a line of JSON or logfmt. */
const FIELD = /(?:"(?:message|msg|error|detail)": ?|\blevel=(?:error|fatal) msg=)"(?<text>(?:[^"\\]|\\.)+)"/;
/** The border that Terraform and PowerShell draw beside a message. */
const BOX = /^\s*[│|] (?=[A-Z])/;
const EXCEPTION = /^[\w.:$]+(?:Error|Exception): \S/;
/** How far from the end of an output a line may be that only hints at a reason. */
const LAST_WORDS = 20;

export const givesReason = (text: string): boolean => REFUSAL.test(text) || NEGATION.test(text);

/** How much a line says about a failure. */
export const SAYS = { nothing: 0, something: 1, verdict: 2, trouble: 3, hint: 4, reason: 5 } as const;

export function weigh(line: string): number {
  if (!/\p{L}/u.test(line) || NOISE.some((pattern) => pattern.test(line))) return SAYS.nothing;
  if (VERDICTS.some((pattern) => pattern.test(line))) return SAYS.verdict;
  if (EXCEPTION.test(line)) return SAYS.reason;
  if (TROUBLE.test(line)) return givesReason(line) ? SAYS.reason : SAYS.trouble;
  if (COPES.test(line)) return SAYS.something;
  if (REFUSAL.test(line)) return SAYS.reason;
  return NEGATION.test(line) ? SAYS.hint : SAYS.something;
}

/** Whether a line is the log of a test that went on to pass, before any had failed. */
export function isPassingLog(lines: string[], index: number): boolean {
  const next = lines.slice(index + 1, index + 30).find((line) => !FRAME.test(line));
  return next !== undefined && PASSED.test(next) && lines.findIndex((line) => FAILED.test(line)) > index;
}

export interface TellingLine {
  index: number;
  text: string;
  says: number;
}

/**
 * The line that says most about a failure that no pattern knows. Of two reasons the first counts, since later ones
 * follow from it. Of lines that only report, the last does.
 * @param lines With those that are known to say nothing left empty.
 * @param ranTests Tests log all sorts of errors, so only a line that marks a failure is then believed.
 */
export function mostTelling(lines: string[], ranTests: boolean): TellingLine | undefined {
  let best: TellingLine | undefined;
  for (const [index, line] of lines.entries()) {
    const text = FIELD.exec(line)?.groups?.text ?? line.replace(BOX, "");
    if (MENU.test(line) && !ranTests) return best ?? { index, text, says: SAYS.verdict };
    let says = weigh(text);
    const isStray = ranTests ? !FAILED.test(line) : says === SAYS.hint && index < lines.length - LAST_WORDS;
    if (says > SAYS.verdict && (isStray || isPassingLog(lines, index))) says = SAYS.something;
    if (says > (best?.says ?? SAYS.nothing) || (says === best?.says && says <= SAYS.verdict))
      best = { index, text, says };
  }
  return best;
}
