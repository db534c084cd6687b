import { words } from "./words.ts";

export const GATE_KINDS = ["test", "lint", "typecheck", "build"] as const;
export type GateKind = (typeof GATE_KINDS)[number];

const KINDS: ReadonlyArray<[GateKind, ReadonlySet<string>]> = [
  ["typecheck", words("typecheck typechecks typing tsc mypy pyright")],
  ["lint", words("lint lints linter eslint biome clippy ruff vet rubocop stylelint")],
  ["test", words("test tests spec specs unittest e2e pytest jest vitest mocha coverage")],
  ["build", words("build rebuild compile bundle")],
];

const CHECKS = words("check checks verify validate ci qa");
const FORMATS = words("format fmt prettier style");
/** A name with one of these does something else, whatever other words it has: `test:watch`, `seed-test-data`. */
const CHORES =
  words(`watch dev start serve preview seed create generate gen setup install clean reset update deploy release
  publish migrate open debug help init stop up down data fixtures download`);

/** `test:unit`, `run-tests.sh` and `typeCheck` as lower-case words. */
export const nameWords = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z0-9]+/);

/**
 * What the name of a script or target promises: a kind of gate, a `check` of some kind,
 * a `chore` or a `formatter` that is no gate, or nothing.
 */
export function meaningOfTaskName(name: string): GateKind | "check" | "chore" | "formatter" | undefined {
  const parts = nameWords(name);
  if (parts.some((word) => CHORES.has(word))) return "chore";
  const checks = parts.some((word) => CHECKS.has(word));
  const kinds = parts.flatMap((word) => KINDS.find(([, names]) => names.has(word))?.[0] ?? []);
  const aboutTypes = parts.some((word) => word === "type" || word === "types" || word === "ts");
  if (aboutTypes && (checks || name === "types" || (kinds[0] === "test" && parts.includes("types"))))
    return "typecheck";
  if (parts.some((word) => FORMATS.has(word))) return checks || kinds[0] === "lint" ? "lint" : "formatter";
  if (kinds[0]) return kinds[0];
  if (parts.includes("fix")) return "formatter";
  return checks ? "check" : undefined;
}
