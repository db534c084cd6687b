import type { Span } from "./spans.ts";
import { isSecretValue } from "./values.ts";

const MAX_CALL = 300;
const TYPING =
  /\.(?:fill|type|send_?keys|press_?sequentially|(?:set|add)_?value|(?:type|replace|enter|change|insert)_?text|fill_?(?:in|field)|change|input|set)(?:async)?\(|\bfill_?in[ (]|- (?:fill|type)\(/gi;
const SECRET_FIELD =
  /pass(?:wo?r?d|phrase|code)|secret|(?:api|access|private)[ _-]?key|(?<![a-z])(?:pass|pwd?|pin|otp|token)(?![a-z])/i;
/** After the telling word, these name another field: `#forgot-password-email`. */
const OTHER_FIELD = /e-?mail|user_?name|search|hint|question|length|^[ _-]?name/i;

const STRING = String.raw`"[^"\n]*"|'[^'\n]*'|\x60[^\x60\n]*\x60`;
const PLAIN = String.raw`[^()"'\x60`;
const TARGET = String.raw`(?:${STRING}|\((?:${STRING}|\([^()]*\)|${PLAIN}])*\)|${PLAIN},;])+`;
/** Space between arguments, with the gutter of a code frame. */
const GAP = String.raw`(?:\s*\n[ >]*\d+ \|)?\s*`;
const ARGUMENTS = new RegExp(
  String.raw`^(?:(?<target>${TARGET}),)?${GAP}(?:with: |\{\s*target: \{\s*value: )?(?<quote>["'\x60])(?<typed>(?:(?!\k<quote>)(?:\\.|[^\\\n]))*)`,
  "d",
);

/** What a call is made on. A chain may start some lines above, and a code frame puts a caret's line among them. */
function receiverOf(text: string, at: number): string {
  const lines = text
    .slice(Math.max(0, at - MAX_CALL), at)
    .split("\n")
    .map((line) => line.replace(/^[\s>\d|^]+/, ""));
  // Playwright's call log names the field on a line of its own.
  if (text[at] === "-") return lines.findLast((line) => line.includes("waiting for")) ?? "";
  const first = lines.findLastIndex((line) => line !== "" && !line.startsWith("."));
  const chain = lines.slice(Math.max(0, first)).join("");
  return chain.split(/;|=> | = |\.(?:type|fill)\(.*?\)(?=\.(?:get|find))/).at(-1) ?? "";
}

function isSecretField(target: string): boolean {
  const parts = target.replace(/(?<=[a-z])(?=(?:Pass|Pwd|Token|Input|Field)(?![a-z]))/g, " ").split(SECRET_FIELD);
  return parts.length > 1 && !OTHER_FIELD.test(parts.at(-1) ?? "");
}

/** What a UI test types into a field that is named like a secret. */
export function findTypedValues(text: string): Span[] {
  if (!/pass|pw|secret|key|pin|otp|token/i.test(text)) return [];
  const spans: Span[] = [];
  for (const { 0: call, index } of text.matchAll(TYPING)) {
    const from = index + call.length;
    if (!SECRET_FIELD.test(text.slice(Math.max(0, index - MAX_CALL), from + MAX_CALL))) continue;
    const match = ARGUMENTS.exec(text.slice(from, from + MAX_CALL));
    const place = match?.indices?.groups?.typed;
    if (!place) continue;
    const { target, typed = "" } = match.groups ?? {};
    // Maps and the like have these methods too, and then the first argument is a key.
    if (/^\.set\(/i.test(call) && (target || !/find\(/.test(receiverOf(text, index)))) continue;
    if (!isSecretField(target ?? receiverOf(text, index))) continue;
    // Cypress writes keys among the text: `{selectall}…{enter}`.
    const keys = /^(?:\{\w+\})*/.exec(typed)?.[0].length ?? 0;
    const value = typed.slice(keys).replace(/\{\w+\}$/, "");
    const start = from + place[0] + keys;
    const isSelector = !target && /^(?:#|\w*\[)/.test(value) && SECRET_FIELD.test(value);
    if (!isSelector && isSecretValue(value, "password"))
      spans.push({ kind: "password", start, end: start + value.length });
  }
  return spans;
}
