import type { GateIdentity } from "../types.ts";
import { WORKSPACE } from "./scope.ts";

/** Whether the later run is the same gate over the same or wider targets, so that its verdict replaces the earlier one. */
export function covers(later: GateIdentity, earlier: GateIdentity): boolean {
  // The kind is not compared: that of a script called `check` depends on how far its output got.
  if (later.runner !== earlier.runner || later.dir !== earlier.dir) return false;
  if (!later.filters.every((filter) => earlier.filters.includes(filter))) return false;
  const isPackage = (target: string): boolean => target.startsWith(WORKSPACE);
  const isPath = (target: string): boolean => !isPackage(target);
  return [isPackage, isPath].every((sort) => includesAll(later.targets.filter(sort), earlier.targets.filter(sort)));
}

/** No targets means everything. */
function includesAll(wide: string[], narrow: string[]): boolean {
  if (wide.length === 0) return true;
  return narrow.length > 0 && narrow.every((target) => wide.some((outer) => contains(outer, target)));
}

/** A folder contains its files, and a file its tests (`a.py::one`, `a_spec.rb:12`). */
function contains(outer: string, inner: string): boolean {
  return inner === outer || inner.startsWith(`${outer}/`) || inner.startsWith(`${outer}:`);
}

/** A readable name that is equal for equal identities: `pytest tests/api -k login (in server)`. */
export function gateKey({ runner, dir, targets, filters }: GateIdentity): string {
  return [runner, ...targets.toSorted(), ...filters.toSorted(), ...(dir === "." ? [] : [`(in ${dir})`])].join(" ");
}
