import { isTypo } from "../match/typo.ts";
import { failedToStart, isAbout } from "../read/errors/about.ts";
import { isInspection } from "../read/index.ts";
import { baseName } from "../shell/paths.ts";
import { shareRow } from "../shell/programs.ts";
import { isChore, programOf, splitAtTail, wordsOf } from "../shell/steps.ts";
import type { Attempts } from "./findings.ts";

/** Any program has these, so two commands that share nothing else do different jobs. */
const ANY_PROGRAMS = /^(?:list|ls|status|version|info|help|\.|-.*)$/;
/** The most words that name a program, as in `uv run python`. */
const MAX_HEAD = 3;

const stemOf = (program: string): string => baseName(program).replace(/(?<=\w{3})(?:w|[\d.]+|\.\w+)$/, "");
const share = (trait: "kin" | "rivals", one: string, other: string): boolean =>
  shareRow(trait, baseName(one), baseName(other));

/** One program under two names: `python3`, `./gradlew`, `vendor/bin/phpunit`, GNU's `gsed`. */
const isTwin = (one: string, other: string): boolean => [stemOf(one), `g${one}`].includes(stemOf(other));

/** Whether the later command gives the failed one's job to another program. */
export function isOtherProgram({ failure, failed, later, isFresh }: Attempts): boolean {
  const [before, after] = [wordsOf(failed.step), wordsOf(later.step)];
  const [old = "", fresh = ""] = [before[0], after[0]];
  const isRefused = failure.cause === "not-found" && isAbout(failure, old);
  if (isRefused && (isTwin(old, fresh) || (isFresh && share("rivals", old, fresh)))) return true;
  // `python app/main.py` became `python -m app.main`.
  const module = failed.step.argv[1]?.replace(/\.py$/, "").replaceAll("/", ".");
  if (later.step.wrapper.at(-1) === "-m" && later.step.argv[0] === module) return true;

  const { was, is, tail } = splitAtTail(before, after);
  const onlyHandles = (isInspection(later.step) && !isInspection(failed.step)) || isChore(later.step);
  if (tail.length === 0 || onlyHandles || (programOf(later.step) === "git" && was.length === 0)) return false;
  // In front of a lone word, most programs only take it as a file: `shellcheck ./run.sh`.
  if (was.length === 0) return !failure.test && !failure.file && (tail.length > 1 || share("kin", fresh, fresh));
  // A gate that got as far as judging the code was started well enough.
  if (failed.gate && failure.cause === "code") return false;
  if (was.length > MAX_HEAD) return false;
  if (is.some((word) => isTwin(old, word)) && (old !== fresh || failedToStart(failure))) return true;
  if (is.length > MAX_HEAD) return false;
  if (share("kin", old, fresh)) return old !== fresh || failure.fault === "environment";
  // A task runner has a task of every name, and a slip of the keys is not made again.
  const isTask = later.gate?.runner.includes(":") ?? false;
  return (
    isRefused && isFresh && !isTask && !isTypo(`${old} `, `${fresh} `) && !tail.every((word) => ANY_PROGRAMS.test(word))
  );
}
