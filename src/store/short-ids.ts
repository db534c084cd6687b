import { Refusal } from "./refusal.ts";

const MAX_NAMED = 8;

/** Says that a start fits several ids, and names them. */
export function ambiguous(typed: string, kind: string, ids: string[]): Refusal {
  const named = ids.slice(0, MAX_NAMED).join(", ") + (ids.length > MAX_NAMED ? " and more" : "");
  return new Refusal("invalid", `More than one ${kind} starts with ${typed}: ${named}. Type more of it.`);
}

/** The one id that starts with what was typed. If none does, that comes back, for the caller to refuse in its own words. */
export function fullId(typed: string, kind: string, ids: string[]): string {
  const fitting = [...new Set(ids)].filter((id) => typed !== "" && id.startsWith(typed));
  if (fitting.length > 1 && !fitting.includes(typed)) throw ambiguous(typed, kind, fitting.sort());
  return fitting.length === 1 ? (fitting[0] ?? typed) : typed;
}
