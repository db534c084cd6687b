import { findChange } from "./changes.ts";
import { STEM, type Telling, tellingOf } from "./names.ts";
import { findHeadedValue } from "./records.ts";
import type { Span } from "./spans.ts";
import { isGenerated, isSecretValue, looksSecret } from "./values.ts";

const MAX_NAME = 100;
/** A value is judged by its start, which keeps the search linear. */
const MAX_JUDGED = 100;
const NAME_PART = /[\w.-]/;

const GAP = String.raw`(?:[ \t]|\\\r?\n){1,80}`;
const QUOTE = String.raw`(?:\\?["'\x60])`;
type Way = "pair" | "login" | "fallback" | "block" | "element" | "sign" | "argument" | "beside";
/** The ways from a name to its value, and what must stand before the name. The first that fits is taken. */
const LINKS = (
  [
    // Kubernetes' `name:` and `value:`, and their like in JSON, XML and flags. A list's dash starts another pair.
    [
      "pair",
      String.raw`["']?,?[\s+-]{1,80}(?!(?<=\s- )value:)"?(?:Parameter)?value"?[ \t]?[:=][ \t]{0,8}|"?,"?(?:Parameter)?value"?[:=]|["']? --value `,
    ],
    ["element", String.raw`</\w+>\s{0,80}<(?:value|string)>`],
    ["element", ">", "<"],
    ["fallback", ":?[-=]", "${"],
    ["fallback", String.raw`(?:=|: )"?\$\{\w{1,100}:?[-=]`],
    // A user and a password, as in `auth=("me", "…")`.
    ["login", String.raw`(?:=| = )\(["'][^"'\n]{1,60}["'], ?(?=["'])`],
    // Go prints a header's values as a list.
    ["element", String.raw`:\[(?=[^\s\]]{9,200}\])`],
    ["block", String.raw`:[ \t]+[|>]-?\r?\n[ \t]{1,80}`],
    [
      "sign",
      String.raw`${QUOTE}?\]?(?:: ?(?:string|&?str)(?= ?=))?([ \t]{0,80}(?::=|\?=|=>|=(?!=)|:(?!:))[ \t]{0,80})`,
    ],
    ["argument", `["'], ?(?=["'])`],
    [
      "beside",
      String.raw`${QUOTE}?(?: (?:is|was|provided|given|used|generated|set|to|for \S{0,60}[^\s:])){0,3}(?::|[ \t]{1,80}[|│])?${GAP}`,
    ],
  ] satisfies Array<[Way, string, string?]>
).map(([way, source, opening = ""]) => ({ way, pattern: new RegExp(source, "iy"), opening }));

function linkAt(text: string, start: number, end: number): { way: Way; link: string; at: number } | undefined {
  for (const { way, pattern, opening } of LINKS) {
    if (opening && !text.endsWith(opening, start)) continue;
    pattern.lastIndex = end;
    const match = pattern.exec(text);
    if (match) return { way, link: match[1] ?? match[0], at: pattern.lastIndex };
  }
  return undefined;
}

/** A value needs no closing quote, since output is cut. Quotes may be escaped, or the value may hold escaped ones. */
const QUOTED = /^(\\?["'`])((?:(?!\1)(?:[^\n"'`\\]+|\\?[^\n]))*)/;
const BARE = /^()((?:[^\s"'`\\;&|,)}][^\s"'`&;]*)?)/;
const ENCLOSED = /^()([^\s"'}<\]]*)/;

interface Named {
  name: string;
  telling: Telling;
  way: Way;
  link: string;
  value: string;
  isQuoted: boolean;
  /** A little of the text on either side. */
  before: string;
  after: string;
}

/** Spaced and unquoted, a value may be code or prose: `token = read()`, `password: must be set`. */
function isSetting({ value, after }: Named): boolean {
  if (/^[A-Za-z_][\w.]*[([<]|^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+\W*$/.test(value) && !/\d\D+\d/.test(value)) return false;
  const endsLine = /^(?:\r?\n|$| +#)/.test(after);
  return value.length >= 6 && (/\d/.test(value) || (endsLine && /^[^A-Z]|^[A-Z].*[^a-z,]/.test(value)));
}

function isSignedSecret(named: Named, sign: string, value: string): boolean {
  const { name, isQuoted, before } = named;
  if (sign !== "=" && /(?:unexpected|invalid|expected|bad|unknown) $/i.test(before)) return looksSecret(value);
  // After "`Password:`", the quote closes one and opens none.
  if (isQuoted) return !(sign === ":" && value.startsWith(" "));
  if (/^[a-z_][A-Za-z_.]*\((?:[\w.]*[(),]|$)/.test(named.value)) return false;
  // An argument that passes a variable: `password=password)`, `api_key=settings.MAIL_KEY,`.
  const variable = /^([A-Za-z_][\w.]*)[,)]+$/.exec(named.value)?.[1];
  if (variable && !looksSecret(variable) && (variable.endsWith(name) || /[._]/.test(variable))) return false;
  if (sign === "=") return true;
  // `TOKEN= make` sets nothing, and `auth:build` is a task.
  return /^(?::|=\s+)$/.test(sign) ? looksSecret(value) : isSetting(named);
}

function isSecret(named: Named): boolean {
  const { name, telling, way, link, isQuoted, before } = named;
  const value = isQuoted ? named.value : named.value.slice(0, -4) + named.value.slice(-4).replace(/[.,:)\]}]+$/, "");
  if (way === "login") return isSecretValue(value, "password");
  if (!isSecretValue(value, telling)) return false;
  // A test runner's verdict.
  if (/^pass$/i.test(name) && link !== "=" && (name !== "pass" || way === "beside" || /\s/.test(value))) return false;
  // Alone, these are everyday words.
  if (/^(?:key|auth|signature|seed|licen[cs]e)$/i.test(name) && telling === "maybe")
    if (way === "beside" || (!name.startsWith("KEY") && value.length < 20 && way !== "pair" && !value.includes(":")))
      return false;
  // The name under which a secret is kept: `--secret=orders-db`, `existingSecret: orders-db`.
  if (
    /(?:^-*|existing|pull|tls)[_.-]?secret$/i.test(name) &&
    /^(?:id=|[a-z]+[/:-][a-z])/.test(value) &&
    !looksSecret(value)
  )
    return false;
  if (/^keys?$/i.test(name) && /\bcache\b.*$/i.test(before)) return false;
  if (way === "beside" && /^secrets?$/i.test(name) && link === " ") return false;
  // Part of an ARN.
  if (link === ":" && /\barn:\S*$/.test(before)) return false;
  if (way === "sign") return isSignedSecret(named, link, value);
  if (way !== "beside" && way !== "argument") return true;
  if (name.startsWith("-") && /^[\s\\]+$/.test(link))
    return isQuoted || !/^(?:-|(?:is|was|flag|option|argument|requires|must|or|and|to|for|with|instead)$)/.test(value);
  if (telling === "maybe") return /^[A-Z\d_]+$/.test(name) && isGenerated(value);
  const isSql = isQuoted && /^password$/i.test(name) && link === " ";
  return isSql || /config(?:ure)? set (?:\S*[:/])?$/i.test(before) || looksSecret(value);
}

function secretAfter(text: string, start: number, end: number): Span | undefined {
  const linked = linkAt(text, start, end);
  if (!linked) return undefined;
  const { way, link, at } = linked;
  // A chain of short names is a task or a place: `auth:build:web`, `token:12:5`.
  if (link === ":" && /^\w*:/.test(text.slice(at, at + 7))) return undefined;
  const [name, before] = [text.slice(start, end), text.slice(Math.max(0, start - 80), start)];
  const telling = tellingOf(name, /^key$/i.test(name) ? /(\w+) $/.exec(before.slice(-16))?.[1] : "");
  if (!telling) return undefined;
  const head = text.slice(at, at + MAX_JUDGED);
  const shape = /^\\?["'`]/.test(head) ? QUOTED : way === "fallback" || way === "element" ? ENCLOSED : BARE;
  const [, quote = "", value = ""] = shape.exec(head) ?? [];
  const from = at + quote.length;
  const after = text.slice(from + value.length, from + value.length + 8);
  if (!isSecret({ name, telling, way, link, value, isQuoted: quote !== "", before, after })) return undefined;
  return { kind: "credential", start: from, end: from + (shape.exec(text.slice(at))?.[2]?.length ?? 0) };
}

/** The secrets that a name gives away, in whatever language it is given its value. */
export function findNamedValues(text: string): Span[] {
  const spans: Span[] = [];
  let done = 0;
  for (const { index } of text.matchAll(STEM)) {
    if (index < done) continue;
    let [start, end] = [index, index];
    while (start > done && NAME_PART.test(text.charAt(start - 1))) start--;
    while (NAME_PART.test(text.charAt(end))) end++;
    // A diff's minus is no flag.
    if (/^-[A-Z]{2}/.test(text.slice(start, start + 3))) start++;
    done = end;
    // Most words with such a stem say nothing, such as `passed` and `keyword`.
    if (!tellingOf(text.slice(Math.max(start, end - MAX_NAME), end))) continue;
    const span = text[end - 1] === "." ? undefined : secretAfter(text, Math.max(start, end - MAX_NAME), end);
    if (span) spans.push(span);
    if (end - start <= MAX_NAME) spans.push(...findChange(text, start, end), ...findHeadedValue(text, start, end));
    done = span?.end ?? end;
  }
  return spans;
}
