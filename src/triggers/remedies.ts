import { type Cause, type Failure, isFormatter, type Step } from "../detect/index.ts";
import type { Fix } from "./findings.ts";
import type { Deed } from "./session.ts";
import { programOf, sameWords, typed } from "./steps.ts";

const words = (list: string): RegExp => new RegExp(`(?:^|[ :/_-])(?:${list})(?:$|[ :._-])`);

const INSTALL = words("install|i|ci|add|sync|restore|tidy|download|bootstrap|setup|init|rebuild|get|activate|enable");
const GENERATE = words("build|compile|generate|gen|codegen|typegen|prepare|configure|cmake|migrate|seed");
const START = words("up|start|restart|serve|launch|open|kill|pkill|login");
const CLEAN = words("clean|clear|rm");
const SET = words("export|source|\\.|cp|mkdir|touch|ln|config");

/** The kinds of command that can cure each kind of fault. */
const CURES: Partial<Record<Cause, RegExp[]>> = {
  "not-found": [INSTALL, GENERATE, SET],
  "missing-module": [INSTALL, GENERATE],
  "missing-file": [INSTALL, GENERATE, SET],
  "missing-variable": [SET, INSTALL],
  "runtime-version": [INSTALL, words("use|upgrade|update|local|global|default")],
  permission: [words("chmod|chown|login|trust|allow")],
  unavailable: [START],
};
/** What can cure a failure that looks like the code's, when no code changed. */
const UPKEEP = [INSTALL, GENERATE, START, CLEAN, words("chmod")];

/** A probe or a pause: the agent finding out, not fixing. */
const isProbe = (step: Step): boolean =>
  /^(?:sleep|wait|curl|wget|git|gh)$/.test(programOf(step)) ||
  step.argv.some((word) => /^(?:-[ec]|--eval|-)$/.test(word));

/** The error itself says to run it. */
const isAskedFor = ({ argv }: Step, { excerpt }: Failure): boolean =>
  argv.length > 1 && excerpt.includes(argv.slice(0, 3).join(" "));

/** A formatter's command without this time's files. */
function formatterText({ wrapper, argv }: Step): string {
  const isFile = (word: string, index: number): boolean =>
    index > 1 && !word.startsWith("-") && /\w\/|\w\.\w+$/.test(word);
  const kept = typed([...wrapper, ...argv.filter((word, index) => !isFile(word, index))]);
  return argv.some(isFile) ? `${kept} <files>` : kept;
}

/** The separate command that cured a failure, among all that were run before the failing one passed. */
export function remedyFix(failure: Failure, failed: Step, deeds: Deed[]): Fix | undefined {
  const runs = deeds.flatMap(({ call, step, edit }) =>
    step && !sameWords(step.argv, failed.argv) ? [{ call, step, edits: Boolean(edit) }] : [],
  );
  const textOf = (step: Step, text: string): string =>
    step.dir === failed.dir || step.dir === "." ? text : `cd ${step.dir} && ${text}`;
  const edited = deeds.some(({ edit }) => edit);
  const formatter = runs.findLast(({ step }) => isFormatter(step));
  if (formatter && (failure.family || (!edited && failure.fault === "code"))) {
    const text = textOf(formatter.step, formatterText(formatter.step));
    return {
      kind: "command",
      ref: formatter.call,
      changes: [{ kind: "first", text, formats: Boolean(failure.family) }],
    };
  }

  const candidates = runs.filter(({ step, edits }) => !edits && !isProbe(step) && !isFormatter(step));
  const isOwnCode = failure.fault === "code" || /^\.{1,2}\//.test(failure.subject ?? "");
  const cures = edited && isOwnCode ? [] : (CURES[failure.cause] ?? UPKEEP);
  const head = ({ argv }: Step): string => argv.slice(0, 4).join(" ");
  const onlyOne = new Set(candidates.map(({ step }) => step.text)).size === 1;
  const chosen = [
    runs.filter(({ step }) => isAskedFor(step, failure)),
    candidates.filter(({ step }) => cures.some((cure) => cure.test(head(step)))),
    failure.fault === "environment" && !edited && onlyOne ? candidates : [],
  ].find((some) => some.length > 0);
  if (!chosen) return undefined;
  const texts = [...new Set(chosen.map(({ step }) => textOf(step, step.text)))].slice(-2);
  return { kind: "command", ref: chosen.at(-1)?.call, changes: [{ kind: "first", text: texts.join(" && ") }] };
}
