import { isAbout, mentions, nameOf } from "../../read/errors/about.ts";
import type { Failure } from "../../read/index.ts";
import { isFlag } from "../../shell/steps.ts";
import type { Difference } from "./repair.ts";

/** The error is about a word that the difference takes away. */
export const dropsRefusedWord = ({ removed, part }: Difference, failure: Failure): boolean =>
  (part === "flag" || part === "program" || part === "wrapper" ? removed.slice(0, 1) : removed).some((word) =>
    isAbout(failure, word),
  );

/** A text names a flag or a variable that the difference adds. */
export function isAskedFor({ added, step }: Difference, text: string): boolean {
  const names = added
    .map((word) => nameOf(word.replace("$env:", "")))
    .filter((name) => /^(?:--?\w[\w-]+|[A-Z][A-Z0-9_]{2,})$/.test(name));
  return names.some((name) => !(step && isFlag(name)) && mentions(text, name));
}

export const isNamed = (difference: Difference, failure: Failure): boolean =>
  dropsRefusedWord(difference, failure) || isAskedFor(difference, failure.excerpt);

/** Words that errors and commands share by chance. */
const EVERYDAY =
  /^(?:tests?|build|error|file|files|install|node|main|true|false|local|check|scripts?|packages?|module|types?|name|from|with|exec|index|data|server)$/i;

/** The error speaks of something that the difference acts on. */
export function isEchoed({ added, step, part }: Difference, { message }: Failure): boolean {
  const values = added
    .slice(step || (part === "tool" && added.length > 1) ? 1 : 0)
    .flatMap((word) => (isFlag(word) || word.includes("=") ? word.split("=").slice(part === "flag" ? 0 : 1) : word));
  const terms = values
    .flatMap((value) => [value, ...value.split(/[^A-Za-z0-9]+/)])
    .filter((term) => term.length > 3 && !EVERYDAY.test(term));
  return terms.some((term) => mentions(message.toLowerCase(), term.toLowerCase()));
}

/** The error spells out the command to run. */
export function isSpelledOut({ step }: Difference, { excerpt }: Failure): boolean {
  const start = step?.argv.slice(0, 3).join(" ").replace(/^\.\//, "") ?? "";
  // A launcher echoes the command that it runs, which is no advice.
  return (
    /[ /]/.test(start) && excerpt.split("\n").some((line) => line.includes(start) && !/^(?:\[\S+\] )?[$>] /.test(line))
  );
}

/** What runners say that none of ours reads. */
const SOME_TEST_FAILED =
  /\bassert|\bexpect\(|\btests? failed|\bfailed tests?\b|^(?:--- )?FAIL\b(?!.*\[\w+ failed\]|$)/im;
const COMPARES = /assert|expect|\b(?:want(?:ed)?|got|should|must|actual|to be)\b|equal|mismatch|differ|[!=]=| failed$/i;

/** A test compared two things and found them to differ, which says nothing of how it was started. */
export const isAssertion = ({ fault, test, message, excerpt }: Failure): boolean =>
  fault === "code" && (test === undefined ? SOME_TEST_FAILED.test(excerpt) : COMPARES.test(message));

export const leavesSandbox = ({ change }: Difference): boolean =>
  change.kind === "option" && change.name === "unsandboxed";

/** Something was out of reach, as it is from a sandbox. */
export const isDenial = ({ cause, message }: Failure): boolean =>
  cause === "permission" ||
  cause === "unavailable" ||
  /permitted|denied|read-only|network|connect|could not (?:fetch|resolve)/i.test(message);
