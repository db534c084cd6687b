/** A set written as one space-separated string, which keeps long tables of names and flags readable. */
export const words = (list: string): ReadonlySet<string> =>
  new Set(list.replaceAll("\n", " ").split(" ").filter(Boolean));

/** Splits `--flag=value`. A word without a value comes back alone. */
export function splitFlag(word: string): [flag: string, value?: string] {
  const equals = word.indexOf("=");
  return equals < 0 ? [word] : [word.slice(0, equals), word.slice(equals + 1)];
}

/** The index of the first word from `start` on that is neither a flag nor the value of one of the `valued` flags. */
export function skipFlags(argv: string[], start: number, valued?: ReadonlySet<string>): number {
  let index = start;
  for (let word = argv[index]; word?.startsWith("-") && word !== "-"; word = argv[index]) {
    index += valued?.has(word) ? 2 : 1;
    if (word === "--") break;
  }
  return index;
}

export const isAssignment = (word: string): boolean => /^[A-Za-z_]\w*=/.test(word);

/** One short flag or several, as in `-rf`. A longer word more often holds a value: `-oyaml`. */
export const isShortFlags = (word: string): boolean => /^-[A-Za-z]{1,4}$/.test(word);
