import { posix } from "node:path";
import type { Said } from "../read/index.ts";
import { listOf, type Needs } from "./form.ts";
import { filled, type Names } from "./text.ts";

export type FactKind = Exclude<keyof Needs, "not">;

/** Something to find out about the machine, for a command that starts in `dir`, whatever a flag such as `git -C` aims it at. */
export interface Question {
  /** A `verdict` is what a facet's `read` makes of a result. */
  kind: FactKind | Listing | "verdict";
  name: string;
  dir: string;
  /** Only a facet that may run has this. */
  run?: { facet: Facet; memory: string; call: FacetCall };
}

/** A module, as it was when its lesson's file was read. */
export interface Facet {
  name: string;
  source: string;
  hash: string;
}

/** All that a facet is told of a call. */
export interface FacetCall {
  command?: string | undefined;
  line?: string | undefined;
  edit?: string | undefined;
  output?: string | undefined;
  exit?: number | undefined;
  dir: string;
}

/**
 * What a named test can have listed, with the fact that each entry is. `files` are the project's files and folders whose
 * path ends in `name`; `scripts` those of the manifest in or above `dir` that the program `name` reads; `refs` git's
 * branches and tags; `variables` the names that the dotenv file `name` assigns; `packages` the names in the
 * project's manifests called `name`, or only in that of `dir` if it is not the root.
 */
export const LISTINGS = {
  files: "file",
  scripts: "script",
  refs: "ref",
  variables: "variable",
  packages: "package",
} as const;
export type Listing = keyof typeof LISTINGS;

const IN_PACKAGE = "workspace:";
/** Stands for a package's folder as the `dir` of a question. */
export const inPackage = (name: string): string => IN_PACKAGE + name;
export const packageOf = (dir: string): string | undefined =>
  dir.startsWith(IN_PACKAGE) ? dir.slice(IN_PACKAGE.length) : undefined;

/** `undefined` for what is not known, for a listing the names, and for a facet that failed the reason. */
export type FactAnswer = boolean | string[] | Said | { fault: string } | undefined;
export type Facts = (question: Question) => FactAnswer;

/** A last part of `*` is any name. */
export const endsIn = (path: string, end: string): boolean =>
  end.endsWith("/*") ? endsIn(posix.dirname(path), end.slice(0, -2)) : `/${path}`.endsWith(`/${end}`);

/** What a list of names asks for. Where the machine has only one of a kind, it is any of them. */
const LISTS: Record<FactKind, "any" | "all"> = {
  os: "any",
  shell: "any",
  file: "all",
  program: "all",
  bsd: "all",
  variable: "all",
  script: "all",
  package: "all",
  ref: "all",
  port: "all",
  failing: "all",
  facet: "all",
};
const isChoice = (kind: string): boolean => LISTS[kind as FactKind] === "any";

/** Each fact that is asked for, and whether it must hold or must not. */
export function demandsOf({ not = {}, ...needs }: Needs = {}): { kind: FactKind; names: string[]; wanted: boolean }[] {
  return [needs, not].flatMap((side) =>
    Object.entries(side).flatMap(([kind, value]) => {
      const names = listOf<string | number>(value).map((name) =>
        String(name === "darwin" && kind === "os" ? "macos" : name),
      );
      const groups = isChoice(kind) && side === needs && names.length > 0 ? [names] : names.map((name) => [name]);
      return groups.map((group) => ({ kind: kind as FactKind, names: group, wanted: side === needs }));
    }),
  );
}

/** A fact that is not known does not hold, and nor does its opposite. `known` fills a `<name>` in one. Facets are asked last. */
export const allHold = (needs: Needs | undefined, dir: string, facts: Facts, known: Names): boolean =>
  demandsOf(needs)
    .sort((a, b) => Number(a.kind === "facet") - Number(b.kind === "facet"))
    .every(({ kind, names, wanted }) =>
      names.some((name) => facts({ kind, name: filled(name, known), dir }) === wanted),
    );

/** The facts as some `if`s state them. The first that speaks of one decides. */
export function stated(...all: (Needs | undefined)[]): Facts {
  const demands = all.flatMap(demandsOf);
  return ({ kind, name }) => {
    if (kind in LISTINGS) {
      const listed = demands.flatMap((one) => (one.wanted && one.kind === LISTINGS[kind as Listing] ? one.names : []));
      const names = kind === "files" ? listed.filter((path) => endsIn(path, name)) : listed;
      return names.length > 0 ? names : undefined;
    }
    const isNamed = (names: string[]): boolean => names.some((one) => one === name || one.startsWith("<"));
    const said = demands.find((one) => one.kind === kind && (isNamed(one.names) || (isChoice(kind) && one.wanted)));
    return said && said.wanted === isNamed(said.names);
  };
}

export const inPowerShell = (facts: Facts): boolean => facts({ kind: "shell", name: "powershell", dir: "." }) === true;

/** The first answer that is known. */
export const firstOf =
  (...all: Facts[]): Facts =>
  (question) => {
    for (const facts of all) {
      const answer = facts(question);
      if (answer !== undefined) return answer;
    }
    return undefined;
  };
