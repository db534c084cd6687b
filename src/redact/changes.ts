import { tellingOf } from "./names.ts";
import type { Span } from "./spans.ts";
import { isSecretValue, looksSecret } from "./values.ts";

const SIDE = String.raw`("(?:[^"\\\n]|\\.){0,400}"|'[^'\n]{0,400}'|\([a-z ]{1,30}\)|[^\s"'(][^\s"']{0,200})`;
const NEXT_LINE = String.raw`[ \t]{0,8}\r?\n[ \t│├└─]{0,40}`;
/** From the end of a field's name to its old and its new value. */
const CHANGES = [
  String.raw`["']?\]?[ \t]{0,80}[:=][ \t]{0,80}${SIDE} {1,4}(?:--?>|==?>|→) {1,4}${SIDE}`,
  `["']?:? (?:(?:was |will be )?(?:changed|updated|rotated):? )?from ${SIDE} to ${SIDE}`,
  `["']? (?:changed|updated|rotated): ${SIDE} (?:->|=>|→) ${SIDE}`,
  String.raw`["']? ?(?::|=>) ?\{\s{0,40}"?(?:old|from|before)\w{0,6}"?: ?${SIDE},\s{0,40}"?(?:new|to|after)\w{0,6}"?: ?${SIDE}`,
  // The trees of `cdk diff` and of dyff.
  String.raw`(?: \([^()\n]{1,60}\))?(?:${NEXT_LINE}± value change)?${NEXT_LINE}(?:\[-\]|-) ${SIDE}${NEXT_LINE}(?:\[\+\]|\+) ${SIDE}`,
];
const CHANGE = new RegExp(CHANGES.join("|"), "dy");

/** Both sides of a change to the field whose name ends at `end`, if that name is telling. */
export function findChange(text: string, start: number, end: number): Span[] {
  CHANGE.lastIndex = end;
  const sides = CHANGE.exec(text)?.indices?.slice(1);
  const telling = sides && tellingOf(text.slice(start, end));
  if (!sides || !telling) return [];
  return sides.flatMap((side) => {
    if (!side) return [];
    const quote = /["']/.test(text.charAt(side[0])) ? 1 : 0;
    const value = text.slice(side[0] + quote, side[1] - quote);
    // Without quotes, an arrow may be code: `token: string => void`.
    return isSecretValue(value, telling) && (quote || looksSecret(value))
      ? { kind: "credential", start: side[0] + quote, end: side[1] - quote }
      : [];
  });
}
