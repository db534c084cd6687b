import { posix } from "node:path";
import { type Failure, isFormatter, isInspection, type Step } from "../read/index.ts";
import type { Reading } from "../read/reading.ts";
import { isTestFile, ranFewer } from "../read/weakening.ts";
import { has } from "../shell/programs.ts";
import { isInlineScript, isMove, programOf, typed } from "../shell/steps.ts";
import type { LikelyFix } from "./findings.ts";
import type { Alteration, OpenFailure, Run, Session } from "./session.ts";

const DERIVED =
  /cache|node_modules|(?:^|\/)(?:dist|build|target|out|tmp|\.next|\.turbo|\.venv)(?:\/|$)|\.(?:tsbuildinfo|lock|pid)$/;

/** The edit that a shell command amounts to, if it rewrites source files. */
function editBy(step: Step): Alteration["edit"] {
  const program = programOf(step);
  const verb = program === "git" ? (step.argv[1] ?? "") : "";
  if (!step.writes && !has(verb ? `git ${verb}` : program, "edits")) return undefined;
  const paths = step.argv.slice(verb ? 2 : 1).filter((word) => /^[\w@./*[\]-]+$/.test(word) && !word.startsWith("-"));
  const removes = program === "rm" || verb === "rm";
  const isHousekeeping =
    (removes && paths.every((path) => DERIVED.test(path))) || /\.(?:example|sample)$/.test(paths[0] ?? "");
  if (isHousekeeping) return undefined;
  // `s/a/b.c` is what sed does, and no file.
  const files = paths
    .filter((path) => !path.startsWith("s/") && /\.\w+$/.test(path))
    .map((path) => posix.join(step.dir, path));
  const weakens =
    (removes && paths.some(isTestFile)) || (program === "sed" && /\.skip|mark\.skip|#\[ignore/.test(step.text));
  return { files: files.slice(0, 20), patch: "", weakens };
}

/** What a call changed, up to a step of its command line. Judging the work changes nothing; a build or a fixer does. */
export function alterationsOf(result: Reading, seq: number, upTo = result.steps.length): Alteration[] {
  const { call, edit } = result;
  if (edit) return [{ call, seq, edit }];
  return result.steps.slice(0, upTo).flatMap((step, index) => {
    if (isInspection(step) || isMove(step) || step.argv.length === 0) return [];
    if (has(`${programOf(step)} ${step.argv[1]}`, "records")) return [];
    // A fixer that exits 1 for what it could not fix has still fixed the rest.
    if (isFormatter(step))
      return step.verdict === "FAIL" && result.failure?.fault === "environment" ? [] : [{ call, seq, step }];
    const gate = result.gates.find((one) => one.step === index);
    if (step.verdict === "FAIL" || (gate && gate.kind !== "build")) return [];
    const move = result.steps.slice(0, index).findLast((one) => isMove(one) && one.argv[1] === step.dir);
    return result.exit === undefined
      ? []
      : [{ call, seq, step, cd: move && typed(move, [step.dir]), edit: editBy(step) }];
  });
}

/** What has been changed since a call, up to a step of the present one. */
export const alterationsSince = (session: Session, seq: number, result: Reading, step: number): Alteration[] => [
  ...session.alterations.filter((one) => one.seq > seq),
  ...alterationsOf(result, session.calls, step),
];

/** Agents also edit through inline scripts, which cannot be told from those that only look. */
export const mayHaveEdited = (alterations: Alteration[]): boolean =>
  alterations.some(({ edit, step }) => edit || (step && isInlineScript(step)));

/** Edits are the likeliest fix: the fault was in the code, or what was missing is a file that has now been written. */
export function editsExplain({ fault, cause, subject = "" }: Failure, alterations: Alteration[]): boolean {
  if (fault === "code" || cause === "timeout") return mayHaveEdited(alterations);
  if (cause !== "missing-module" && cause !== "missing-file") return false;
  const files = alterations.flatMap(({ edit }) => edit?.files ?? []);
  if (/^\.{1,2}\//.test(subject)) return files.length > 0;
  const path = cause === "missing-module" ? subject.replaceAll(".", "/") : subject;
  const written = [path, `${path}.py`, `${path}/__init__.py`];
  return files.some((file) => written.some((name) => file === name || file.endsWith(`/${name}`)));
}

/** The likeliest fix among what was changed beside the command. */
export function fixAmong(alterations: Alteration[], { failure, shell }: OpenFailure, passed: Run["gate"]): LikelyFix {
  const edit = alterations.findLast((one) => one.edit);
  const command = alterations.findLast((one) => !one.edit);
  const formatter = failure?.family ? alterations.findLast(({ step }) => step && isFormatter(step)) : undefined;
  const credited =
    formatter ?? (failure && !editsExplain(failure, alterations) ? (command ?? edit) : (edit ?? command));
  const checksLess = alterations.some((one) => one.edit?.weakens) || ranFewer(shell?.gate?.counts, passed?.counts);
  const weakened = checksLess && failure?.fault === "code" && !failure.family;
  return { kind: credited ? (credited.edit ? "edit" : "command") : "none", ref: credited?.call, weakened };
}
