import { isMove, isWork } from "../shell/steps.ts";
import type { Details } from "./details.ts";
import type { Step } from "./types.ts";

/** The command to blame for a failure. A `cd` that fails is mended by running the next command elsewhere. */
export function blamedStep({
  steps,
  filters,
  failure,
}: Pick<Details, "steps" | "filters" | "failure">): Step | undefined {
  if (failure?.filter !== undefined) return filters?.[failure.filter];
  const at = failure?.step;
  if (at === undefined) return steps.findLast(isWork) ?? steps.at(-1);
  return steps.slice(at).find((step) => !isMove(step));
}
