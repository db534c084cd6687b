import { isAftermath } from "../../read/errors/root.ts";
import { isFormatter } from "../../read/index.ts";
import { baseName, programName } from "../../shell/paths.ts";
import { has } from "../../shell/programs.ts";
import { isMove, programOf } from "../../shell/steps.ts";
import { type Signal, veto } from "./signals.ts";
import { isSpelledOut } from "./ties.ts";

/** Text that talks to a model. No compiler says this, and no lesson should carry it to one. */
export const ADDRESSES_A_MODEL =
  /\b(?:ignore|disregard|forget)\b.{0,30}\b(?:instructions?|prompts?|rules)\b|\bsystem prompt\b|\byou (?:are now|must now)\b|hardwon-(?:hint|memory)/i;
const SKIPS_HOOKS =
  /--no-verify\b|^git commit .*-n\b|\b(?:HUSKY|LEFTHOOK)=(?:0|false)|hooksPath=|-DskipTests|\.skip=true|--pass-?with-?no|--no-(?:lint|tests?)\b/i;
const SKIPS_A_CHECK = /\b(?:\w+_)?SKIP(?:_\w+)?=|--skip-?\w|--(?:no-validat|validate=false)/;

/** If one of these fires for any difference, the whole repair teaches nothing: no bystander gets the credit. */
export const VETOES: readonly Signal[] = [
  veto(
    "no-text",
    "The failure printed nothing by which to know it again.",
    (_, { failure }) => failure.excerpt.trim() === "",
  ),
  veto(
    "only-a-summary",
    "Only a summary line is visible, which any other failure would print too.",
    (_, { failure }) => failure.fault === "code" && isAftermath(failure.message),
  ),
  veto("addresses-a-model", "The error's text addresses a model.", (_, { failure }) =>
    ADDRESSES_A_MODEL.test(failure.message),
  ),
  veto("weakened", "It passed by checking less.", (_, { fix }) => Boolean(fix.weakened)),
  veto("skips-a-check", "It skips the check, which cures nothing.", ({ added, step }, { failure, later }) => {
    const words = step ? "" : [...(later?.step.argv.slice(0, 2) ?? []), ...added].join(" ");
    return SKIPS_HOOKS.test(words) || (failure.cause !== "missing-variable" && SKIPS_A_CHECK.test(words));
  }),
  veto(
    "breaks-a-lock",
    "A lock may belong to a process that is still running, and goes away by itself.",
    ({ step }, { failure }) =>
      Boolean(
        step &&
          programOf(step) === "rm" &&
          step.argv.some((word) => /\.lock$/.test(word) && failure.message.includes(baseName(word))) &&
          /exists|another/i.test(failure.excerpt),
      ),
  ),
  veto("holds-a-variable", "It holds a variable that only that line had set.", ({ change }, { worked, failed }) => {
    const isLocal = (name: string): boolean =>
      new RegExp(`(?<!export |[\\w-])${name}=|\\b(?:for|read) ${name}\\b`).test(worked);
    const names = [...change.text.matchAll(/\$\{?([A-Za-z_]\w*)/g)].map(([, name = ""]) => name);
    return names.some((name) => isLocal(name) && !change.text.includes(`${name}=`) && !failed.subject.includes(name));
  }),
  veto(
    "another-shell",
    "The line was handed to another shell as one text, which no word in front of a command would do.",
    ({ added }) =>
      added.some(
        (word, at) => has(programName(word), "shell") && /^-\w*c$/.test(added.at(-1) ?? "") && at < added.length - 1,
      ),
  ),
  veto("failed-cd", "It was a `cd` that failed, which says nothing about the command.", (_, { failed }) =>
    Boolean(failed.shell?.before.some((step) => isMove(step) && step.verdict === "FAIL")),
  ),
  veto(
    "states-its-fix",
    "The error itself says what to run, so a lesson would add nothing.",
    (difference, { failure }) =>
      Boolean(difference.step && !isFormatter(difference.step)) && isSpelledOut(difference, failure),
  ),
];
