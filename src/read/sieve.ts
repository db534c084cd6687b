/* Compiling the hundreds of patterns that read an output would cost a session more than all its other work. */

/** An escape, a class, a group's opening, a quantifier, a run of plain characters that no quantifier follows, or one character. */
const TOKEN =
  /\\(?:[pPu]\{[^}]*\}|k<\w+>|u\w{4}|x\w\w|c\w|\d+|.)|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:<\w+>|<?[:=!]))?|(?:[*+?]|\{\d+,?\d*\})\??|[\w :'"-]+(?![*+?{])|./gsu;
const QUANTIFIER = /^(?:[*+?]|\{\d)/;
const OPTIONAL = /^(?:[*?]|\{0)/;
const LOOKAROUND = /^\(\?<?[=!]/;
const NO_TEXT = /^(?:[.^$[]|\\\w)/;

const shortest = (texts: string[]): number => Math.min(...texts.map(({ length }) => length));

/** Texts of which every match holds at least one, for the group that `tokens` start in. It takes that group's tokens. */
function cluesIn(tokens: string[]): string[] {
  const clues: string[] = [];
  let [best, run] = [[""], ""];
  for (let token = tokens.pop(); ; token = tokens.pop()) {
    if (token === undefined || token === ")" || token === "|") {
      clues.push(...best);
      if (token !== "|") return clues;
      [best, run] = [[""], ""];
      continue;
    }
    const group = token.startsWith("(") ? cluesIn(tokens) : undefined;
    const times = QUANTIFIER.test(tokens.at(-1) ?? "") ? tokens.pop() : undefined;
    const isNeeded = !LOOKAROUND.test(token) && !OPTIONAL.test(times ?? "");
    run = group || !isNeeded || NO_TEXT.test(token) ? "" : run + (token.startsWith("\\") ? token.slice(1) : token);
    const found = group && isNeeded ? group : [run];
    if (shortest(found) > shortest(best)) best = found;
    if (times) run = "";
  }
}

/** Clues are filed by a hash of this many characters at their start. */
const START = 3;
const SLOTS = 4096;
const slotAt = (text: string, at: number): number =>
  (text.charCodeAt(at) * 961 + text.charCodeAt(at + 1) * 31 + text.charCodeAt(at + 2)) & (SLOTS - 1);

function indexOf(patterns: RegExp[]) {
  const always: RegExp[] = [];
  const slots = new Array<{ clue: string; pattern: RegExp }[] | undefined>(SLOTS).fill(undefined);
  for (const pattern of new Set(patterns)) {
    const clues = cluesIn(pattern.source.match(TOKEN)?.reverse() ?? []).map((clue) => clue.toLowerCase());
    if (shortest(clues) < START) always.push(pattern);
    else for (const clue of clues) slots[slotAt(clue, 0)] = [...(slots[slotAt(clue, 0)] ?? []), { clue, pattern }];
  }
  return { always, slots };
}

/** Gives the patterns that match a line. It runs only those whose fixed words are in it, and so compiles only those. */
export function sieve(patterns: RegExp[]): (line: string) => RegExp[] {
  let index: ReturnType<typeof indexOf> | undefined;
  return (line) => {
    index ??= indexOf(patterns);
    const { always, slots } = index;
    const text = line.toLowerCase();
    const likely = always.slice();
    for (let at = 0; at + START <= text.length; at++) {
      const filed = slots[slotAt(text, at)];
      if (!filed) continue;
      for (const { clue, pattern } of filed)
        if (text.startsWith(clue, at) && !likely.includes(pattern)) likely.push(pattern);
    }
    return likely.filter((pattern) => pattern.test(line));
  };
}
