/* What a /pattern/ spells out must stand in any text that it is found in. Most outputs lack that, and then need no pattern engine. */

/** A text that must be there, or choices of which one must hold. */
type Need = string | Need[][];

/** An escape, a class, a count, the opening of a group, plain words with no count after them, or any other character, as RE2 or JavaScript writes them. */
const ATOM =
  /\\(?:[pPxu]\{[^}]*\}|x..|u.{4}|k<\w+>|[pP].|\d+|.)|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\{\d*,?\d*\}|\((?:\?(?:P?<\w+>|<?[=!]|[\w-]*:?))?|[\w ]+(?![*+?{])|./gs;
const LOOKAROUND = /^\(\?<?[=!]/;
const LITERAL = /^(?:[\w ]+|[ -~](?<![.^$+?*{[\\])|\\\W)$/;

/** Takes atoms up to the end of their group. */
function choicesIn(atoms: string[]): Need[][] {
  let needs: Need[] = [""];
  const choices = [needs];
  for (let atom = atoms.shift(); atom !== undefined && atom !== ")"; atom = atoms.shift()) {
    const isOptional = (): boolean => /^[?*{]/.test(atoms[0] ?? "");
    if (atom === "|") {
      needs = [""];
      choices.push(needs);
    } else if (atom.startsWith("(")) {
      const group = choicesIn(atoms);
      needs.push(...(isOptional() || LOOKAROUND.test(atom) ? [] : [group]), "");
    } else if (LITERAL.test(atom) && !isOptional())
      needs.push(`${needs.pop()}${atom.startsWith("\\") ? atom.slice(1) : atom}`);
    else needs.push("");
  }
  return choices;
}

export const needsOf = (source: string): Need[][] =>
  source.includes("\\Q") ? [[]] : choicesIn(source.match(ATOM) ?? []);

export const areMet = (choices: Need[][], has: (text: string) => boolean): boolean =>
  choices.some((needs) => needs.every((need) => (typeof need === "string" ? has(need) : areMet(need, has))));

const shortest = (texts: string[]): number => Math.min(...texts.map((text) => text.trim().length));

/** The longest texts of which one is sure to be there. */
export const cluesIn = (choices: Need[][]): string[] =>
  choices.flatMap((needs) =>
    needs
      .map((need) => (typeof need === "string" ? [need] : cluesIn(need)))
      .reduce((best, clues) => (shortest(clues) > shortest(best) ? clues : best), [""]),
  );
