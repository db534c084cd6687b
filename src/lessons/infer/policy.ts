import { BYSTANDERS, OTHER_INPUT } from "./bystanders.ts";
import { type Difference, isFront, isInCommand, type Repair } from "./repair.ts";
import { SIGNALS, type Signal } from "./signals.ts";
import { VETOES } from "./vetoes.ts";

export interface DraftDecision {
  /** `hold` waits until a second session shows the same. */
  verdict: "draft" | "hold" | "drop";
  /** The differences that make up the fix; of a drop, those that were ruled out. */
  fix: Difference[];
  fired: Signal[];
  weight: number;
}

interface Weighed {
  difference: Difference;
  fired: Signal[];
  weight: number;
}

/** One strong reason, or two weak ones. */
const SURE = 2;
const MAX_STEPS = 2;
const UNTIED: Signal = {
  name: "untied",
  says: "Too little ties this change to the error.",
  effect: "against",
  test: () => true,
};

function weigh(signals: readonly Signal[], difference: Difference, repair: Repair): Weighed {
  const fired = signals.filter(({ test }) => test(difference, repair));
  return {
    difference,
    fired,
    weight: fired.reduce((sum, { effect }) => sum + (typeof effect === "number" ? effect : 0), 0),
  };
}

/** A command that made what the changed command relies on: it copied the file that is sourced, or installed the tool. */
function prepares({ step }: Difference, fix: Weighed[], { failure }: Repair): boolean {
  const texts = fix.map(({ difference }) => difference.change.text);
  const isLaunched =
    failure.cause === "not-found" &&
    fix.every(({ difference }) => difference.part === "wrapper" && difference.removed.length === 0);
  return Boolean(
    step &&
      (isLaunched ||
        step.argv.slice(1).some((word) => /^\.\w/.test(word) && texts.some((text) => text.includes(word)))),
  );
}

/** The weightiest differences, and what they cannot work without. In a tie the command's own change comes first. */
function choose(all: Weighed[], repair: Repair): Weighed[] {
  const most = Math.max(...all.map(({ weight }) => weight));
  const best = all.filter(({ weight }) => weight === most);
  const own = best.filter(({ difference }) => isInCommand(difference));
  const edits = best.filter(({ difference }) => difference.part === "edit");
  if (edits.length > 0) return edits;
  if (own.length === 0) {
    const steps = best.slice(best.some(({ fired }) => fired[0]?.name === "formats") ? -1 : -MAX_STEPS);
    const earlier = all.slice(
      0,
      all.findIndex((one) => steps.includes(one)),
    );
    return [...earlier.filter(({ difference }) => prepares(difference, steps, repair)), ...steps].slice(-MAX_STEPS);
  }
  const startsAnew = own.some(
    ({ difference }) => difference.part === "directory" || (isFront(difference) && difference.added.length > 0),
  );
  const fix = all.filter(
    (one) => own.includes(one) || (startsAnew && isFront(one.difference) && one.difference.added.length > 0),
  );
  const steps = all.filter(({ difference, weight }) => weight > 0 && prepares(difference, fix, repair));
  return [...steps.slice(-MAX_STEPS), ...fix];
}

const firedOf = (all: Weighed[]): Signal[] => [...new Set(all.flatMap(({ fired }) => fired))];
const dropped = (all: Weighed[]): DraftDecision => ({
  verdict: "drop",
  fix: all.map(({ difference }) => difference),
  fired: firedOf(all),
  weight: 0,
});

/** The one place that decides whether a repair is a lesson. */
export function decide(repair: Repair): DraftDecision {
  const vetoed = repair.differences.map((one) => weigh(VETOES, one, repair)).filter(({ fired }) => fired.length > 0);
  if (vetoed.length > 0) return dropped(vetoed);
  const sifted = repair.differences.map((one) => weigh(BYSTANDERS, one, repair));
  const differences = sifted.flatMap(({ difference, fired }) => (fired.length === 0 ? difference : []));
  if (differences.length === 0) return dropped(sifted);

  const standing = {
    ...repair,
    differences,
    inputChanged: sifted.some(({ fired }) => fired.includes(OTHER_INPUT)),
  };
  const chosen = choose(
    differences.map((one) => weigh(SIGNALS, one, standing)),
    standing,
  );
  const weight = Math.max(...chosen.map((one) => one.weight));
  const fired = firedOf(chosen.filter((one) => one.weight === weight));
  const isDoubted = fired.some(({ effect }) => effect === "against");
  if (weight < SURE && !isDoubted) fired.push(UNTIED);
  return {
    verdict: isDoubted || weight < SURE ? "hold" : "draft",
    fix: chosen.map(({ difference }) => difference),
    fired,
    weight,
  };
}
