import { demandsOf, type Facet, type FacetCall, type Facts } from "./facts.ts";
import type { Needs } from "./form.ts";

/** The files that an `if` names. */
export const facetNames = (needs: Needs | undefined): string[] => [
  ...new Set(demandsOf(needs).flatMap(({ kind, names }) => (kind === "facet" ? names : []))),
];

/** The facets of a lesson that a person has approved. `memory` is its id. */
export interface Approved {
  memory: string;
  facets: Facet[];
}

/** Puts a facet's source and its call into a question about it. A question without them runs nothing. */
export const withFacets =
  (facts: Facts, approved: Approved | undefined, call: FacetCall): Facts =>
  (question) => {
    const facet = approved?.facets.find(({ name }) => name === question.name);
    const isAsked = approved && facet && (question.kind === "facet" || question.kind === "verdict");
    return facts(isAsked ? { ...question, run: { facet, memory: approved.memory, call } } : question);
  };
