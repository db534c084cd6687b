import { listOf, type Needs } from "./form.ts";

export type FactKind = Exclude<keyof Needs, "not">;

/** Something to find out about the machine, for a command that runs in `dir`. */
export interface Question {
  kind: FactKind;
  name: string;
  dir: string;
}

/** Gives `undefined` for what is not known. */
export type Facts = (question: Question) => boolean | undefined;

/** A machine has one of each, so a list means any of them. */
const isChoice = (kind: string): boolean => kind === "os" || kind === "shell";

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

/** A fact that is not known does not hold, and nor does its opposite. */
export const allHold = (needs: Needs | undefined, dir: string, facts: Facts): boolean =>
  demandsOf(needs).every(({ kind, names, wanted }) => names.some((name) => facts({ kind, name, dir }) === wanted));

/** The facts as some `if`s state them. The first that speaks of one decides. */
export function stated(...all: (Needs | undefined)[]): Facts {
  const demands = all.flatMap(demandsOf);
  return ({ kind, name }) => {
    const said = demands.find(
      (one) => one.kind === kind && (one.names.includes(name) || (isChoice(kind) && one.wanted)),
    );
    return said && said.wanted === said.names.includes(name);
  };
}
