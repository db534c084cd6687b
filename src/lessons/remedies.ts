import { type Cause, type Failure, isFormatter, type Step } from "../read/index.ts";
import { isChore, isInlineScript, programOf, sameWords, typed } from "../read/steps.ts";
import { editsExplain, mayHaveEdited } from "../session/deeds.ts";
import type { Fix } from "../session/findings.ts";
import type { Alteration, FailedStep } from "../session/session.ts";

/** A command that ran between a failure and its pass. */
interface Candidate {
  call: string;
  step: Step;
}

/** Matches a command that has one of these verbs as a word, or as part of a script's name. */
const verbs = (list: string): RegExp => new RegExp(`(?:^|[ :/._-])(?:${list})(?:$|[ :._-])`);

const INSTALL = verbs("install|i|ci|add|sync|restore|tidy|download|bootstrap|setup|init|rebuild|get|activate|enable");
const GENERATE = verbs("build|compile|generate|gen|codegen|typegen|prepare|configure|cmake|migrate|upgrade|seed");
const START = verbs("up|start|restart|serve|launch|open|kill|pkill|login");
const CLEAN = verbs("clean|clear|rm");
const SET = verbs("export|source|\\.|cp|mkdir|touch|ln|config");

/** The kinds of command that can cure each kind of fault. */
const CURES: Partial<Record<Cause, RegExp[]>> = {
  "not-found": [INSTALL, GENERATE, SET],
  "missing-module": [INSTALL, GENERATE],
  "missing-file": [INSTALL, GENERATE, SET],
  "missing-variable": [SET, INSTALL],
  "runtime-version": [INSTALL, verbs("use|upgrade|update|local|global|default")],
  permission: [verbs("chmod|chown|login|trust|allow")],
  unavailable: [START],
};
/** What can cure a failure that looks like the code's, when no code changed. */
const UPKEEP = [INSTALL, GENERATE, START, CLEAN, verbs("chmod")];
/** A verb stands this near the front, behind a few options at most. */
const VERB_WITHIN = 6;
const MAX_COMMANDS = 2;

const doesAny = (kinds: RegExp[], { argv }: Step): boolean =>
  kinds.some((kind) => kind.test(argv.slice(0, VERB_WITHIN).join(" ")));

/** The agent finding out, waiting, or doing what cannot be done the same way again. */
function isOneOff(step: Step): boolean {
  const program = programOf(step);
  if (program === "git") return !/^(?:submodule|lfs|config)$/.test(step.argv[1] ?? "");
  if (program === "kill") return /^\d+$/.test(step.argv.at(-1) ?? "");
  return /^(?:sleep|wait|curl|wget|gh)$/.test(program) || isInlineScript(step);
}

/** The error itself says to run it. */
function isAskedFor({ argv }: Step, { excerpt }: Failure): boolean {
  const start = argv.slice(0, 3).join(" ").replace(/^\.\//, "");
  return /[ /]/.test(start) && excerpt.includes(start);
}

/** A formatter's command without this time's files. */
function formatterText({ wrapper, argv }: Step): string {
  const isFile = (word: string, index: number): boolean =>
    index > 0 && !word.startsWith("-") && /\w\/|\w\.\w+$/.test(word);
  // The script that `node` or `bash` runs is the formatter itself.
  const from = /^(?:node|bun|python[\d.]*|(?:ba|z)?sh)$/.test(argv[0] ?? "") ? 1 : 0;
  const kept = argv.filter((word, index) => !isFile(word, index - from));
  return typed([...wrapper, ...kept]) + (kept.length < argv.length ? " <files>" : "");
}

/** A command as it must be typed to run where it did. */
const placed = (text: string, { dir }: Step, failed: Step): string =>
  dir === failed.dir || dir === "." ? text : `cd ${dir} && ${text}`;

/** A formatter cures formatting whatever else was done, and a linter's complaint if nothing else was. */
function formatterFix(failure: Failure, failed: FailedStep, deeds: Alteration[], runs: Candidate[]): Fix | undefined {
  const formatter = runs.findLast(({ step }) => isFormatter(step));
  const mayBeLint = failure.fault === "code" && !failure.test && failed.gate?.kind !== "test";
  if (!formatter || !(failure.family || (mayBeLint && !mayHaveEdited(deeds)))) return undefined;
  const text = placed(formatterText(formatter.step), formatter.step, failed.step);
  return { kind: "command", ref: formatter.call, changes: [{ kind: "first", text, formats: Boolean(failure.family) }] };
}

/** The error speaks of something that the command acts on. */
const actsOnIt = ({ argv }: Step, { excerpt }: Failure): boolean =>
  argv.slice(1).some((word) => /^\w[\w./@-]{3}/.test(word) && !INSTALL.test(word) && excerpt.includes(word));

/** A script or task of the project's own. */
const isOwn = ({ argv: [program = "", verb] }: Step): boolean =>
  /^[\w.].*\//.test(program) || /^(?:g?make|just|task|rake)$/.test(program) || verb === "run";

/** With nothing else to go by, the only command that ran in between, if it is likely enough to be the cure. */
function soleCure(failure: Failure, candidates: Candidate[]): Candidate[] {
  const step = candidates[0]?.step;
  if (!step || candidates.some((other) => other.step.text !== step.text)) return [];
  // What was down may come back by itself, and no build brings it back.
  if (failure.cause === "unavailable")
    return /^\d+$|^docker$/.test(failure.subject ?? "") && !doesAny([GENERATE], step) ? candidates : [];
  return failure.fault === "environment" || isOwn(step) || actsOnIt(step, failure) ? candidates : [];
}

/** Leaves out what an agent does on the side: a file chore beside a real cure, or a package to debug a test with. */
function withoutAsides(failure: Failure, candidates: Candidate[]): Candidate[] {
  const onlyChores = candidates.every(({ step }) => isChore(step));
  const isAside = (step: Step): boolean =>
    isChore(step) ? !onlyChores : failure.fault === "code" && Boolean(failure.test) && /\binstall \w/.test(step.text);
  return candidates.filter(({ step }) => !isAside(step) || actsOnIt(step, failure));
}

/** An installer that was piped into a shell, which is two steps and one command. */
function pipedInstallers(runs: Candidate[]): Candidate[] {
  return runs.flatMap(({ call, step }, index) => {
    const next = runs[index + 1];
    const isPiped =
      /^(?:curl|wget)$/.test(programOf(step)) &&
      next?.call === call &&
      /^(?:ba|z)?sh(?: -|$)/.test(next.step.argv.join(" "));
    return isPiped ? { call, step: { ...step, text: `${step.text} | ${next.step.text}` } } : [];
  });
}

/** The commands to credit. In order of trust: what the error asked for, what cures its kind of fault, all there was. */
function cures(failure: Failure, deeds: Alteration[], runs: Candidate[]): Candidate[] {
  const asked = runs.filter(({ step }) => isAskedFor(step, failure));
  if (asked.length > 0 || editsExplain(failure, deeds)) return asked;
  const installers = failure.cause === "not-found" ? pipedInstallers(runs) : [];
  if (installers.length > 0) return installers;
  const isEdit = (step: Step): boolean => deeds.some((deed) => deed.step === step && deed.edit);
  const candidates = runs.filter(({ step }) => !isEdit(step) && !isOneOff(step) && !isFormatter(step));
  const known = candidates.filter(({ step }) => doesAny(CURES[failure.cause] ?? UPKEEP, step));
  return withoutAsides(failure, known.length > 0 || mayHaveEdited(deeds) ? known : soleCure(failure, candidates));
}

/** The separate command that cured a failure, among all that were run before the failing one passed. */
export function remedyFix(failure: Failure, failed: FailedStep, deeds: Alteration[]): Fix | undefined {
  const runs = deeds.flatMap(({ call, step }) =>
    step && !sameWords(step.argv, failed.step.argv) ? { call, step } : [],
  );
  const formatted = formatterFix(failure, failed, deeds, runs);
  if (formatted) return formatted;
  const chosen = cures(failure, deeds, runs);
  if (chosen.length === 0) return undefined;
  const texts = [...new Set(chosen.map(({ step }) => placed(step.text, step, failed.step)))].slice(-MAX_COMMANDS);
  return { kind: "command", ref: chosen.at(-1)?.call, changes: [{ kind: "first", text: texts.join(" && ") }] };
}
