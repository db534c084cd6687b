import { type Cell, findCells } from "./columns.ts";
import { isPublicName, oneOf, STEM, tellingOf, wordsOf } from "./names.ts";
import { type Shape, shapeOf, UUID } from "./shapes.ts";
import type { Span } from "./spans.ts";
import { isReference, isSecretValue, looksSecret } from "./values.ts";

/** A value and its surroundings are judged by a bounded part, which keeps the search linear. */
const MAX_JUDGED = 120;

/** A short text in quotes, or else a word. Only one with a digit or a run of capitals can have a shape. */
const WORD = /["'][\w!#$%^&*()<>?+~@.-]{8,40}(?=\\?["'])|[^\s"'`,;:=|<>()[\]{}\\]{8,}(?:==?(?![\w=]|["']\w))?/g;
const MAY_HAVE_SHAPE = /\d|[a-z][A-Z]{2}.{8}/;
/** Talk of credentials, or of logging in. */
const CUE =
  /ass(?:w|phrase|code)|secret|token(?!i[sz])|cred(?!it)|auth(?!or(?!i))|log ?[io]n\b|log[io]n|sign.?in|crypt|unlock|hmac|jwt|api.?(?:key|client)|community|wi-?fi|snmp|connect(?:ion)?\(|(?:\b|_)(?:(?:require)?pass|pwd?|psk|bind|user(?:add)?|admin|root)(?![a-z])|\s-[pw] /i;
/** Words that tell of a generated value, but stand beside names too often to tell of a phrase. */
const FAINT_CUE = /key(?!word|board)|vault|webhook|licen[cs]e|account|client\(|\s-[kt] /i;
/** What a value that looks like a secret may be instead. */
const HARMLESS = oneOf(String.raw`
  (?:u|uu|gu|c|k|o|tx)?ids? sha\d*(?:sum)? md5(?:sum)? h1 hash(?:es)? digest checksum integrity etag fingerprint thumbprint serial nonce
  commit revision rev version tag branch build release trace span request correlation cursor marker pub(?:lic|key)? publishable
  cert(?:ificate)? address tx transaction cache idempotency site next page continuation challenge state verification accessor
  file folder document bucket container image pod node cluster pool job run order invoice sku class method module function
  table column index constraint alias profile ssid peer host plugin algorithm cipher migration arn`);
/** After these stands the name of a thing: `user 'Kim-Lee-2'`, `-d Orders2024`. */
const NAMES_THING = /(?:\b(?:user|database|secrets?|role|account|connect|symbol|for|of|in|on)|\s-[bdfghnouU]) ["']?$/i;
/** A command that prints a secret, or a file of them. */
const REVEALS =
  /secret|passw|cred(?!it)|token(?!i[sz])|vault|cookie|key(?:s\b|chain|ring|gen)|(?:gen|api|access|master|private|[ ._-])key\b|decrypt|userlist|from users|auth\.(?:txt|conf)|_(?:pass|pwd?)\b|psk|base64 (?:-d|--decode)|\b(?:(?:go|l)?pass|op|bw|sops|pwgen|rand) /i;
/** A command that asks for something else about a secret, or whose code merely deals with secrets. */
const ASKS_OTHER =
  /pub(?:lic|key|\b)|fingerprint|sum\b|hash|dgst|\b(?:git(?! cred)|(?:py|vi)?test|jest|docker (?:run|\w+ create))\s|(?:--query|--field|--format|-o|jq|-raw|item get \S+)[ =](?:-r )?\S{0,60}(?:id|name|arn|user|host|version)\b/i;

/** What the words in front of a value make of it. The nearest that says anything decides. */
function verdictOf(lead: string, reach: number): "secret" | "harmless" | undefined {
  const words = wordsOf(lead.replace(/[\w.-]{1,30}@[a-z-]+\.[\w.-]+|\w{20,40}\d\w*/g, " "));
  for (let at = words.length - 1; at >= Math.max(0, words.length - reach); at--) {
    const word = words[at] ?? "";
    if (HARMLESS.test(word)) return "harmless";
    const telling = tellingOf(word, words[at - 1]);
    if (telling && telling !== "maybe") return "secret";
  }
  return undefined;
}

interface Surroundings {
  /** The two lines with text above the value. */
  above: string[];
  /** Its line up to it, or what names it instead: a column's heading, or the name of its record. */
  lead: string;
  /** The rest of its line. */
  tail: string;
}

function surroundings(text: string, { start, end }: Span, heading?: string): Surroundings {
  const lines = text.slice(Math.max(0, start - 2 * MAX_JUDGED), start).split("\n");
  const own = (lines.pop() ?? "").slice(-MAX_JUDGED);
  const above = lines.filter((line) => line.trim()).slice(-2);
  const name = /^\W*value\W*$/i.test(own) ? /\b(?:name|key)\b(.*)/i.exec(above.at(-1) ?? "")?.[1] : undefined;
  const [tail = ""] = text.slice(end, end + MAX_JUDGED).split("\n", 1);
  return { above, lead: heading && !/^value$/i.test(heading) ? `${heading}: ` : name ? `${name} ` : own, tail };
}

/** Whether it is part of a URL's path, of code, or of encoded data such as a certificate. */
const isPart = ({ above, lead, tail }: Surroundings): boolean =>
  /(?:::|[\\<]|\/\/[^\s?]*|base64,|ssh-\w+ )$/.test(lead) ||
  /^(?:[([\\]\w|\(|::|=[^=]|["']?: )/.test(tail) ||
  /^[\w+/]{60,}\r?$|BEGIN /.test(above.at(-1) ?? "");

/** The less a shape says, the more its surroundings must. */
function isSecret(value: string, shape: Shape, around: Surroundings, isRevealed: boolean): boolean {
  const { above, lead, tail } = around;
  const label = /(\w+)["']?(?: ?=|: |":) *["']?$|\s--[\w-]*?(\w+) ["']?$/.exec(lead.slice(-40));
  const name = wordsOf(label?.[1] ?? label?.[2] ?? "").at(-1) ?? "";
  if (isPart(around) || (name !== "error" && isPublicName(name))) return false;
  const endsLine = /^["',\s*]*$/.test(tail);
  const isAlone = endsLine && !/[A-Za-z]/.test(lead);
  const verdict = isAlone
    ? verdictOf(above.at(-1) ?? "", 6)
    : verdictOf(lead, { password: 1, phrase: 2, random: 4, opaque: 4 }[shape]);
  if (verdict === "harmless" || (!verdict && /^\W*(?:(?:was |is |does )?not |already )/.test(tail))) return false;
  const line = `${lead} ${tail}`;
  const near = `${above.join("\n")}\n${line}`;
  switch (shape) {
    case "opaque":
      if (isRevealed && endsLine && /^\W*(?:(?:value|key ?\d?|data)\W+)?$/i.test(lead)) return true;
      // A secret's id is often given by the word alone: `token 3f2b… has expired`.
      if (UUID.test(value)) return verdict === "secret" && /[:=(]\W*$/.test(lead);
      if (verdict) return !/ \($/.test(lead) && (!label || /^(?:value|data|\d)$/.test(name) || tellingOf(name) !== undefined);
      return /(?:(?:log[io]n|auth|hmac|jwt|client|key)[\w.]*\((?:[^()]*, *)?b?|\b(?:login|auth)(?: .*-t)? |\s-k )["']?$/i.test(
        lead,
      );
    case "phrase":
      if (CUE.test(value) || NAMES_THING.test(lead)) return false;
      if (isRevealed && /^(?:["',\s*]*$|\|)/.test(tail)) return true;
      if (!verdict && !/["'{> ]$/.test(lead) && !endsLine) return false;
      // The lines above speak for a value only if its own says nothing else of it.
      return CUE.test(label ? lead : wordsOf(lead).length > 3 ? line : near);
    default:
      if (isRevealed || CUE.test(near) || FAINT_CUE.test(near)) return true;
      if (shape === "password") return /^[\w!%^*&]+$/.test(value) && /[A-Z][a-z]{2}/.test(value);
      return value.length >= (/(?:[A-Z]=|\bset\b.* )["']?$/.test(lead) ? 24 : 32) && !verdictOf(lead, MAX_JUDGED);
  }
}

/** The whole output of a command that prints a secret. */
function soleValue(text: string): Span[] {
  const value = text.trim();
  if (!/^[^\s"'{[]{8,400}$/.test(value) || /^v?\d+[-.]\d|^arn:|\/[a-z]{4,}\//.test(value)) return [];
  const start = text.indexOf(value);
  return looksSecret(value) ? [{ kind: "credential", start, end: start + value.length }] : [];
}

/** Under `password`, any word is one. A column of tokens or of secrets may list their names. */
function isSecretCell({ heading, value }: Cell): boolean {
  const telling = value.length >= 6 && heading.search(STEM) >= 0 && tellingOf(heading);
  if (!telling || !isSecretValue(value, telling)) return false;
  if (telling === "password" && !/^pass$/i.test(heading)) return !/\s/.test(value);
  return (telling === "token" || shapeOf(value) !== "opaque") && shapeOf(value) !== undefined;
}

/** The values that their looks give away, with what is said near them or by the command that printed them. */
export function findSuspects(text: string, command: string): Span[] {
  const isAbout = command !== "" && REVEALS.test(command);
  const isRevealed = isAbout && !ASKS_OTHER.test(command);
  if (isAbout && !isRevealed && !/\s/.test(text.trim())) return [];
  const spans = isRevealed ? soleValue(text) : [];
  const cells = text.includes("\n") && (isRevealed || text.search(STEM) >= 0) ? findCells(text) : [];
  for (const { start, value } of cells.filter(isSecretCell))
    spans.push({ kind: "credential", start, end: start + value.length });
  const headings = new Map(cells.map(({ start, heading }) => [start, heading]));
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (!MAY_HAVE_SHAPE.test(word)) continue;
    const start = index + (/^["']/.test(word) ? 1 : 0);
    const value = word.slice(start - index, word.endsWith(".") ? -1 : undefined);
    const shape = shapeOf(value.slice(0, MAX_JUDGED));
    if (!shape || isReference(value)) continue;
    const span = { kind: "credential", start, end: start + value.length };
    if (isSecret(value, shape, surroundings(text, span, headings.get(start)), isRevealed)) spans.push(span);
  }
  return spans;
}
