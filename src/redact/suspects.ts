import { type Cell, findCells } from "./columns.ts";
import { anyOf, isPublicName, oneOf, STEM, tellingOf, wordsOf } from "./names.ts";
import { type Looks, looksOf, UUID } from "./shapes.ts";
import type { Span } from "./spans.ts";
import { isRandom, isReference, isSecretValue, looksSecret } from "./values.ts";

/** A value and its surroundings are judged by a bounded part, which keeps the search linear. */
const MAX_JUDGED = 120;
const MAX_WORD = 20;

/** A short text in quotes, or else a word. Only one with a digit among letters, or a run of capitals, can have a shape. */
const WORD = /["'][\w!#$%^&*()<>?+~@.-]{8,40}(?=\\?["'])|[^\s"'`,;:=|<>()[\]{}\\]{8,}(?:==?(?![\w=]|["']\w))?/g;
const MAY_HAVE_SHAPE = /[A-Za-z][\w!#$%^*@&.-]?\d|\d[!#$%^*@&.-]?[A-Za-z]{3}|[a-z][A-Z]{2}\S{8}/;
const MAY_HEAD_COLUMN = /(?:pass|pw|secret|token|cred|key|id)\w{0,12}"?(?: ?[|│\t]| {2}|[,;]\S|\r?\n)/i;
/** Talk of passwords or of logging in. */
const CUE = anyOf(
  /assw|pass(?:phrase|code)|secret|cred(?!it)|crypt|unlock|hmac|jwt|api.?key/i,
  /auth(?!or(?!i))|log ?in\b|log[io]n|sign.?in|superuser|connect(?:ion)?\(/,
  /community|wi-?fi|snmp/,
  /(?:\b|_)(?:(?:require)?pass|pwd?|psk|bind|user(?:s|add)?|admin|root)(?![a-z.])/, // only as whole words
  /\s[-/][pw][ :]/, // an option that often takes one
  /, ["'][\w@.-]+["'], ["']$/, // a call's third argument, after a user's name
);
/** Words that tell of a generated value, but not of one that a person chose. */
const FAINT_CUE = /token(?!i[sz])|bearer|key(?!word|board|error)|vault|webhook|licen[cs]e|account|client\(|\s-[kt] /i;
/** A call or a command that is handed a key next. */
const TAKES_KEY =
  /(?:(?:log[io]n|auth|hmac|jwt|client|key)[\w.]*\((?:[^()]*, *)?b?|\b(?:login|auth)(?: .*-t)? |\s-k |authorization\W+\w+ |bearer\W+)["']?$/i;
const SETS = /(?:[A-Z]=|\bset\b.* )["']?$/;
/** What a value that looks like a secret may be instead. */
const HARMLESS = oneOf(String.raw`
  (?:u|uu|gu|c|k|o|tx)?ids? sha\d*(?:sum)? md5(?:sum)? h1 hash(?:es)? digest checksum integrity etag fingerprint thumbprint serial nonce
  commit revision rev version tag branch build release trace span request correlation cursor marker pub(?:lic|key)? publishable
  cert(?:ificate)? address tx transaction cache idempotency site next page continuation challenge state verification accessor
  file folder document bucket container image pod node cluster pool job run order invoice sku class method module function
  table column index constraint alias profile ssid peer host plugin algorithm cipher migration arn policy tenant sub jti ray lease handle iterator entry region`);
/** After these stands the name of a thing: `user 'Kim-Lee-2'`, `-d Orders2024`. */
const NAMES_THING =
  /(?:(?:\b(?:user|database|secrets?|role|account|connect|login|show|get|symbol|for|of|in|on)|^\s*PASS|\s-[bdfghnosu]|(?:mkdir|cp) -p) |login\(|::)["']?$/i;
/** A command that prints a secret, or a file of them. */
const REVEALS = anyOf(
  /secret|passw|cred(?!it)|token(?!i[sz])|vault|cookie|_(?:pass|pwd?)\b|psk/i,
  /key(?:s\b|chain|ring|gen)|(?:gen|api|access|master|private|[ ._-])key\b/,
  /userlist|from users|auth\.(?:txt|conf)/,
  /decrypt|base64 (?:-d|--decode)/,
  /\b(?:(?:go|l)?pass|op|bw|sops|pwgen|rand) /, // password managers and generators
);
/** A command that asks for something else about a secret, or whose code merely deals with secrets. */
const ASKS_OTHER = anyOf(
  /pub(?:lic|key|\b)|fingerprint|sum\b|hash|dgst|--list-|_(?:id|arn|name)\b/i,
  /\b(?:git(?! cred)|(?:py|vi)?test|jest|docker (?:run|\w+ create))\s/,
  /(?:--query|-field|--format|-o|jq|-raw|item get \S+)[ =](?:-r )?\S{0,60}(?:id|name|arn|user|host|version)\b/,
);
/** The name in `name=`, `name: ` or `--name `, just in front of a value. */
const LABEL = /(?:^|[^\w-])([\w-]+)["']?(?: ?=|: |":) *["']?$|\s--([\w-]+) ["']?$/;
const EMPTY_LABEL = /(?:^|value|data|text|error|parameters|\d)$/i;
/** What is said of a thing's name, and never of a secret. */
const IS_LOOKED_UP = /^\W*(?:\w+ )?(?:not (?:found|exist)|already )/;
const ENDS_LINE = /^["',\s*]*$/;
const OPENS_QUOTE = /["']$/;

/** An address, a file's name or another long value. */
const SAYS_NOTHING = /[\w.-]{1,30}(?:@[a-z-]+\.[\w.-]+|\.[a-z]{2,3} )|\w{20,40}\d\w*/g;

/** At least the last `count` words of a line, read from its end so that the rest costs nothing. */
function lastWords(line: string, count: number): string[] {
  const words: string[] = [];
  const near = line.slice(-MAX_WORD * count);
  for (let end = near.length; end > 0 && words.length < count; ) {
    const start = end > 1 ? near.lastIndexOf(" ", end - 2) + 1 : 0;
    words.unshift(...wordsOf(near.slice(start, end).replace(SAYS_NOTHING, " ")));
    end = start;
  }
  return words;
}

/** What the words in front of a value make of it. The nearest that says anything decides. */
function calledBy(lead: string, reach: number): "secret" | "harmless" | undefined {
  const words = lastWords(lead, reach + 1);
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
  /(?:[\\<]|\/\/[^\s?]*|base64,|ssh-\w+ )$/.test(lead) ||
  /^(?:\(|\[\w|::|=[^=]|["']?: )/.test(tail) ||
  /^[\w+/]{60,}\r?$|BEGIN /.test(above.at(-1) ?? "");

interface Suspect extends Surroundings {
  value: string;
  /** The name that it is given to, unless that says nothing, like `value`. */
  label?: string;
  /** Whether the words in front of it call it a secret. */
  isCalledSecret: boolean;
  /** Whether the command prints secrets. */
  isRevealed: boolean;
}

/** A value's own label says what it is, whatever else is talked of nearby. */
function isCued({ label, above, lead, tail }: Suspect): boolean {
  const near = label ?? [tail, ...above, lead].join("\n");
  return CUE.test(near) || FAINT_CUE.test(near);
}

/** The less a shape says, the more its surroundings must. */
const IS_SECRET: Record<Looks, (suspect: Suspect) => boolean> = {
  password(suspect) {
    const { value, lead, isRevealed } = suspect;
    // These signs also name a member or a host: `Outer$Inner2`, `ci@Build01`.
    const isPlain = /^[\w!%^*&]+$/.test(value) || (/\d\d/.test(value) && OPENS_QUOTE.test(lead));
    return !lead.endsWith("::") && (isRevealed || isCued(suspect) || (isPlain && /[A-Z][a-z]{2}/.test(value)));
  },
  random(suspect) {
    const { value, lead, isRevealed, isCalledSecret } = suspect;
    // After a name and a colon in quotes, it is that user's password.
    if (isRevealed || isCalledSecret || isCued(suspect) || /["']\w+:$/.test(lead)) return true;
    return value.length >= (SETS.test(lead) ? 24 : 32) && !calledBy(lead, MAX_JUDGED);
  },
  phrase({ value, label, above, lead, tail, isRevealed, isCalledSecret }) {
    if (CUE.test(value) || NAMES_THING.test(lead.slice(-MAX_WORD))) return false;
    if (isCalledSecret || (isRevealed && (ENDS_LINE.test(tail) || tail.startsWith("|")))) return true;
    // One word and a number is too common to go on a hint.
    if (/^[A-Za-z][a-z]+[_-]?\d+$/.test(value) && !OPENS_QUOTE.test(lead)) return false;
    if (CUE.test(label ?? lead)) return true;
    // The lines above speak for a value only if its own says little.
    return !label && CUE.test(`${above.join(" ")} ${lead}`) && (wordsOf(lead).length <= 3 || /\W[[(]/.test(lead));
  },
  opaque({ value, label, lead, tail, isRevealed, isCalledSecret }) {
    const standsApart =
      (ENDS_LINE.test(tail) || tail.startsWith("\t")) &&
      /^\W*(?:(?:value|\w*key ?\d?|data)\W+)?$|\t$| {2}$/i.test(lead);
    if (isRevealed && standsApart) return true;
    // A secret's id is often given by the word alone: `token 3f2b… has expired`.
    if (UUID.test(value)) return isCalledSecret && !label && /[:=(]\W*$/.test(lead);
    if (isCalledSecret) return !lead.endsWith(" (") && (!label || tellingOf(label) !== undefined);
    // What is not hexadecimal is no hash.
    const isGiven = /[g-z]/i.test(value) && (/ -[pt] ["']?$/i.test(lead) || (isRandom(value) && SETS.test(lead)));
    return isGiven || TAKES_KEY.test(lead);
  },
};

function isSecret(value: string, shape: Looks, around: Surroundings, isRevealed: boolean): boolean {
  const { above, lead, tail } = around;
  const given = LABEL.exec(lead.slice(-2 * MAX_WORD));
  const name = given?.[1] ?? given?.[2] ?? "";
  const label = EMPTY_LABEL.test(name) ? undefined : name;
  if (isPart(around) || isPublicName(wordsOf(label ?? "").at(-1) ?? "")) return false;
  const isAlone = ENDS_LINE.test(tail) && !/[A-Za-z]/.test(lead);
  // Of a call's other arguments, only the one before may be its name.
  const reach = (shape === "random" && !/["'], ?["']$/.test(lead)) || shape === "opaque" ? 4 : 1;
  const verdict = isAlone ? calledBy(above.at(-1) ?? "", 6) : calledBy(lead, reach);
  if (verdict === "harmless" || (!verdict && IS_LOOKED_UP.test(tail))) return false;
  return IS_SECRET[shape]({ ...around, value, label, isRevealed, isCalledSecret: verdict === "secret" });
}

/** The whole output of a command that prints a secret. */
function soleValue(text: string, command: string): Span[] {
  const value = text.trim();
  if (!/^[^\s"'{[]{8,400}$/.test(value) || /^v?\d+[-.]\d|^arn:|\/[a-z]{4,}\//.test(value)) return [];
  const start = text.indexOf(value);
  // Words with dashes between them are a passphrase, unless the command lists names.
  const isPassphrase =
    /^[a-z]{3,}(?:-[a-z]{3,}){2,}/i.test(value) && !CUE.test(value) && !/\b(?:ls|list|find|grep)\b/.test(command);
  return looksSecret(value) || (isPassphrase && isSecretValue(value, "password"))
    ? [{ kind: "credential", start, end: start + value.length }]
    : [];
}

/** Under `password`, any word is one. A column of tokens or of secrets may list their names. */
function isSecretCell({ heading, value }: Cell): boolean {
  const telling = value.length >= 6 && heading.search(STEM) >= 0 && tellingOf(heading);
  if (!telling || !isSecretValue(value, telling)) return false;
  if (telling === "password" && !/^pass$/i.test(heading)) return !/\s/.test(value);
  return (telling === "token" || looksOf(value) !== "opaque") && looksOf(value) !== undefined;
}

/** The values that their looks give away, with what is said near them or by the command that printed them. */
export function findSuspects(text: string, command: string): Span[] {
  const isAbout = command !== "" && REVEALS.test(command);
  const isRevealed = isAbout && !ASKS_OTHER.test(command);
  if (isAbout && !isRevealed && !/\s/.test(text.trim())) return [];
  const spans = isRevealed ? soleValue(text, command) : [];
  const cells = text.includes("\n") && (isRevealed || MAY_HEAD_COLUMN.test(text)) ? findCells(text) : [];
  for (const { start, value } of cells.filter(isSecretCell))
    spans.push({ kind: "credential", start, end: start + value.length });
  const headings = new Map(cells.map(({ start, heading }) => [start, heading]));
  for (const { 0: word, index } of MAY_HAVE_SHAPE.test(text) ? text.matchAll(WORD) : []) {
    if (!MAY_HAVE_SHAPE.test(word)) continue;
    const start = index + (/^["']/.test(word) ? 1 : 0);
    const value = word.slice(start - index, word.endsWith(".") ? -1 : undefined);
    const shape = looksOf(value.slice(0, MAX_JUDGED));
    if (!shape || isReference(value)) continue;
    const span = { kind: "credential", start, end: start + value.length };
    if (isSecret(value, shape, surroundings(text, span, headings.get(start)), isRevealed)) spans.push(span);
  }
  return spans;
}
