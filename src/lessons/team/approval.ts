import type { Body, Standing } from "../../memory/memory.ts";

export const hasFacet = ({ lesson }: Body): boolean => Boolean(lesson?.facets);

/** Code that runs is approved by each person, whatever they trust. */
export const needsApproval = (body: Body): boolean => body.lesson?.form.becomes !== undefined || hasFacet(body);

/** How a version of a governed lesson stands when it arrives. */
export function standingOf(body: Body): Standing {
  if (hasFacet(body)) return { state: "proposed" };
  if (needsApproval(body))
    return { state: "active", note: "the repository asks for a rewrite, which is a hint until you approve it" };
  const asks = body.lesson?.form.do;
  return { state: "active", granted: asks === "stop" || asks === "refuse" ? asks : undefined };
}
