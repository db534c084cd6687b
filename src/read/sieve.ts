/* Compiling the hundreds of patterns that read an output would cost a session more than all its other work. */
import { cluesIn, needsOf } from "./clues.ts";

/** Clues are filed by a hash of this many characters at their start. */
const START = 3;
const SLOTS = 4096;
const slotAt = (text: string, at: number): number =>
  (text.charCodeAt(at) * 961 + text.charCodeAt(at + 1) * 31 + text.charCodeAt(at + 2)) & (SLOTS - 1);

function indexOf(patterns: RegExp[]) {
  const always: RegExp[] = [];
  const slots = new Array<{ clue: string; pattern: RegExp }[] | undefined>(SLOTS).fill(undefined);
  for (const pattern of new Set(patterns)) {
    const clues = cluesIn(needsOf(pattern.source)).map((clue) => clue.toLowerCase());
    if (clues.some(({ length }) => length < START)) always.push(pattern);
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
