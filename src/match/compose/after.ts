import { isAbout } from "../../read/errors/about.ts";
import type { Failure, Step } from "../../read/index.ts";
import { baseName } from "../../shell/paths.ts";
import { programOf, wordsOf } from "../../shell/steps.ts";
import { type After, oneOrMore } from "../form.ts";
import type { Change } from "./fix.ts";

/** The error says what it is about, so it is the same wall whichever program ran into it. */
const identifiesItself = ({ subject, file, test, family }: Failure): boolean =>
  Boolean(family ?? file ?? test ?? (subject && !subject.includes(" ")));

export const placeOf = (changes: Change[]): string | undefined =>
  changes.find(({ kind, text }) => kind === "directory" && text !== ".")?.text;

/** What another call must have in common with the one that failed, for the same fix to hold. */
export function likenessOf(failure: Failure, step: Step, targets: string[], changes: Change[]): After {
  const all = [...step.env, ...wordsOf(step)];
  const taken = changes.flatMap((change) =>
    change.kind === "drop" ? change.text : change.kind === "replace" ? change.instead : [],
  );
  const words = all.filter((word) => taken.some((text) => text.split(" ")[0] === word));
  const isOwnWord = words.some((word) => isAbout(failure, word)) && failure.cause === "not-found";
  const touchesArguments =
    changes.some(({ kind }) => kind === "flag") ||
    (taken.length > 0 && !isOwnWord && !changes.some((one) => one.kind === "drop" && one.wrapper));
  const place = placeOf(changes);
  // A word that names the place says that the call was about that place.
  const aim = all.slice(1).filter((word) => place && baseName(word) === baseName(place));
  const needed = [...(words.some((word) => isAbout(failure, word)) ? [] : words), ...aim];
  const needsProgram = touchesArguments || !identifiesItself(failure) || failure.cause === "wrong-directory";
  return {
    program: (needsProgram && programOf(step)) || undefined,
    words: needed.length > 0 ? needed : undefined,
    package: place ? packagesOf(place, targets) : undefined,
  };
}

export const packagesOf = (place: string, targets: string[]): After["package"] =>
  oneOrMore([...new Set([place, ...targets.flatMap((target) => /^workspace:(.+)/.exec(target)?.[1] ?? [])])]);
