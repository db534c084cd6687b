import { withoutInvisible } from "./invisible.ts";

/** A piece of text for a model. It goes in whole or not at all. */
export interface Part {
  text: string;
  /** An optional part is dropped if it does not fit. Earlier ones have the first claim on the room. */
  optional?: boolean;
  /** Names the part in the list of what was dropped. */
  id?: string;
}

export interface Assembled {
  text: string;
  dropped: Part[];
}

export class BudgetError extends Error {
  override readonly name = "BudgetError";

  constructor(what: string, needed: number, budget: number) {
    super(`The ${what} needs ${needed} characters, and its budget is ${budget}.`);
  }
}

interface Budget {
  /** What is being assembled, for the error. */
  what: string;
  limit: number;
  /** The last line, given the number of dropped parts. An empty one is left out. */
  notice?: (dropped: number) => string;
}

/** Whether a host passes a text on uncut. */
export type Fits = (text: string) => boolean;

/** What `make` gives for its budget or, if the host would cut that, for a smaller one. */
export function shrunkToFit<T extends { text: string }>(budget: number, fits: Fits, make: (limit: number) => T): T {
  let made = make(budget);
  while (!fits(made.text)) made = make(Math.floor(made.text.length * 0.97));
  return made;
}

const defaultNotice = (dropped: number): string => (dropped ? `(${dropped} more left out for length)` : "");

/** Joins parts, one a line and in their order, within a budget in characters. Every text for a model passes here, and loses what is invisible. */
export function assemble(parts: Part[], { what, limit, notice = defaultNotice }: Budget): Assembled {
  const cost = (text: string): number => (text ? text.length + 1 : 0);
  const total = (some: Part[]): number => some.reduce((sum, part) => sum + cost(part.text), -1);
  const join = (some: Part[], dropped: number): string =>
    withoutInvisible([...some.map((part) => part.text), notice(dropped)].filter(Boolean).join("\n"));
  if (total(parts) + cost(notice(0)) <= limit) return { text: join(parts, 0), dropped: [] };

  const optional = parts.filter((part) => part.optional);
  let used = total(parts.filter((part) => !part.optional)) + cost(notice(optional.length));
  if (used > limit) throw new BudgetError(what, used, limit);
  const dropped = new Set<Part>();
  for (const part of optional) {
    if (used + cost(part.text) <= limit) used += cost(part.text);
    else dropped.add(part);
  }
  const kept = parts.filter((part) => !dropped.has(part));
  return { text: join(kept, dropped.size), dropped: [...dropped] };
}
