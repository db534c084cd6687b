import { isPublicName, tellingOf } from "./names.ts";
import type { Span } from "./spans.ts";
import { isGenerated, isRandom, isReference, isSecretValue, looksSecret } from "./values.ts";

/** A word of a command without the quotes around it, and where that starts. */
interface Word {
  value: string;
  start: number;
}

/** A program that takes a secret where no name says so. */
interface Taker {
  program: string;
  /** Matches an option whose value holds a secret. The value is the rest of the word, or else the next word. */
  option?: RegExp;
  /** Matches what comes before the secret in that value. Without a match, there is none. */
  lead?: RegExp;
  /** Set if the option asks for the secret when nothing is attached to it. */
  isAttached?: boolean;
  /** Picks a secret that is known by its position. */
  operand?(operands: Word[], words: Word[]): Word | undefined;
  /** Picks the values that a command writes to a store of secrets. */
  stored?(words: Word[]): Array<Word | undefined>;
}

const USER = /^[^:]*:/;
const TAKERS: Taker[] = [
  { program: "curl", option: /^(?:-[sSfLkviIgGN#]*[uUE]|--(?:proxy-)?user(?:=|$))/, lead: USER },
  { program: "curl", option: /^(?:-[sSfLkviIgGN#]*b|--cookie(?:=|$))/, lead: /^[^=]+=/ },
  { program: "curl", option: /^--oauth2-bearer$/ },
  { program: "https?|xh|ab|wrk|hey", option: /^(?:-[aA]$|--auth(?:=|$))/, lead: USER },
  { program: "mysql[a-z]*|mariadb(?:-[a-z]+)?|7za?|7zz|rar|unrar", option: /^-p/, isAttached: true },
  {
    program: "sshpass",
    operand: (_, [flag, next]) => (flag && /^-p/.test(flag.value) ? givenTo(flag, 2, next) : undefined),
  },
  { program: String.raw`(?:docker|podman|buildah|skopeo|nerdctl|oras|registry|az|oc|cf)\slogin`, option: /^-p/ },
  { program: "mongo(?:sh|dump|restore|export|import)?|cqlsh|twine|influx", option: /^-p(?!assword|ort)/ },
  { program: "sqlcmd|bcp|osql|isql|zip|unzip|mosquitto_[ps]ub|ipmitool", option: /^-P/ },
  { program: "(?:redis|valkey|keydb)-cli", option: /^(?:-a|auth|AUTH)$/ },
  { program: "ldap(?:search|add|modify|delete|whoami|passwd)|(?:add|find)-generic-password", option: /^-w$/ },
  { program: "ssh-keygen", option: /^-[NP]$/ },
  { program: "openssl", option: /^-(?:k|K|hmac)$/ },
  { program: "openssl", option: /^-pass(?:in|out|word)?$/, lead: /^pass:/ },
  { program: String.raw`(?:unlock|create)-keychain|security\simport`, option: /^-[pP]$/ },
  { program: "smbclient|rpcclient", option: /^(?:-U|--user(?:=|$))/, lead: /^[^%]*%/ },
  { program: "lftp", option: /^-u/, lead: /^[^,]*,/ },
  { program: "sqlplus|expdp|impdp", operand: ([login]) => login && within(login, /^\w+\/([^@]+)/) },
  {
    program: String.raw`secrets?\s(?:set|create|put)|put-secret-value|create-secret`,
    option: /^(?:-b|--(?:body|value|secret-string)(?:=|$))/,
  },
  { program: String.raw`create\ssecret|(?:vault|bao)\s(?:kv\s(?:put|patch)|write)`, stored: assigned },
  {
    program: String.raw`(?:user-)?secrets?[\s:](?:set|create|put|add)|chamber\swrite`,
    stored: (words) => [...assigned(words), afterName(words)],
  },
  { program: "(?:secrets?|env):(?:create|set)|update-secret", option: /^--(?:value|secret-string)(?:=|$)/ },
  { program: "put-parameter", stored: parameterValue },
  {
    program: String.raw`pulumi\sconfig\sset`,
    operand: (operands, words) =>
      has(words, /^--secret$/) ? operands.findLast(({ value }) => looksSecret(value)) : undefined,
  },
  { program: "htpasswd", operand: (operands, words) => (has(words, /^-\w*b/) ? operands.at(-1) : undefined) },
  { program: "mysqladmin", option: /^password$/ },
  { program: "add_user|change_password|authenticate_user", operand: (operands) => operands[1] },
  { program: String.raw`mc\salias\sset`, operand: (operands) => operands[3] },
  {
    program: String.raw`vault\s(?:login|unseal|operator\sunseal)|add-authtoken|encrypt_string|ConvertTo-SecureString`,
    operand: (operands) => operands.find(({ value }) => !/^\w+=./.test(value) && looksSecret(value)),
  },
];
const NAMES = TAKERS.map(({ program }) => new RegExp(`^(?:${program})$`));
const PROGRAM = new RegExp(
  String.raw`\b(${TAKERS.map(({ program }) => program).join("|")}|echo|printf)(?:\.exe)?(?=[ \t])`,
  "g",
);

/** A command that reads a secret from its input, from the start of its words. */
const READS_SECRET = [
  /--(?:pass(?:word|phrase)?|token|secret)[-_](?:stdin|fd)|--with-token/,
  /^sudo (?:-\w+ )*(?:-\w*S|--stdin)/,
  /\b(?:chpasswd|passwd|smbpasswd|kinit|cryptsetup|login)(?![\w./-])/,
  /\bsecrets? (?:set|put|create|versions add)\b|\b(?:vercel env add|(?:vault|bao) kv (?:put|patch)|encrypt_string)\b/,
];
const readsSecret = (command: string): boolean => READS_SECRET.some((pattern) => pattern.test(command));

const WORD_PARTS = [
  /[^\s"'`\\|;&<>()]+|\\[^\r\n]/,
  /(?<=[\s=:]|\s-\w|\s\$)(?:'[^']*(?:'|$)|"[^"\\]*(?:\\[\s\S][^"\\]*)*(?:"|$))/,
  /'[^\s']*'|"[^\s"]*"/,
  /(?<=\$)\([^()\n]{0,200}\)/,
];
/**
 * The shell's parser wants a whole script, and these commands also stand in traces, in sentences and in another
 * command's quotes. So words are read from the program's name on, and end at a quote that it did not open.
 */
const WORD = new RegExp(String.raw`(?:[ \t]|\\\r?\n)+((?:${WORD_PARTS.map(({ source }) => source).join("|")})+)`, "y");
const MAX_WORDS = 200;
const MAX_READER = 300;

function unquoted(text: string, start: number): Word {
  const [quote = ""] = /^(?:\$?'|\\?")/.exec(text) ?? [];
  const value = text.slice(quote.length);
  const closing = quote.replace("$", "");
  return {
    value: quote && value.endsWith(closing) ? value.slice(0, -closing.length) : value,
    start: start + quote.length,
  };
}

const rest = ({ value, start }: Word, skipped: number): Word => unquoted(value.slice(skipped), start + skipped);
const has = (words: Word[], pattern: RegExp): boolean => words.some(({ value }) => pattern.test(value));

function givenTo(option: Word, length: number, next?: Word): Word | undefined {
  if (option.value.length > length) return rest(option, length);
  return next?.value.startsWith("-") ? undefined : next;
}

/** The group with which a pattern's match ends. */
function within({ value, start }: Word, pattern: RegExp): Word | undefined {
  const [all = "", part] = pattern.exec(value) ?? [];
  return part ? { value: part, start: start + all.length - part.length } : undefined;
}

/** The words from a place to the end of its command. Notes in `read` where each one ends. */
function wordsFrom(text: string, from: number, read: Set<number>): { words: Word[]; end: number } {
  const words: Word[] = [];
  let end = from;
  WORD.lastIndex = from;
  for (let match = WORD.exec(text); match?.[1] && words.length < MAX_WORDS; match = WORD.exec(text)) {
    end = WORD.lastIndex;
    words.push(unquoted(match[1], end - match[1].length));
    if (read.has(end)) break;
    read.add(end);
  }
  return { words, end };
}

/** A store of secrets also holds settings, such as `username=app` and `LOG_LEVEL=debug`. */
function isStoredSecret(name: string, value: string): boolean {
  if (/^@|:\/\//.test(value)) return false;
  if (isPublicName(name))
    return looksSecret(value) && (isGenerated(value) || /ur[il]$/i.test(name) || !/^\w+$/.test(value));
  return (
    looksSecret(value) ||
    (value.length >= 12 && !/[./,]/.test(value) && !/^(?:db|database|bucket|policies)$/i.test(name))
  );
}

/** The values of `name=value`, alone or given to `--from-literal`. */
function assigned(words: Word[]): Array<Word | undefined> {
  return words.map((word, at) => {
    if (/^(?:--from-(?:env-)?file|--labels?|-l)$/.test(words[at - 1]?.value ?? "")) return undefined;
    const pair = rest(word, /^--(?:from-)?literal=/.exec(word.value)?.[0].length ?? 0);
    const name = /^\w[\w./:-]*(?==)/.exec(pair.value)?.[0];
    const given = name ? rest(pair, name.length + 1) : undefined;
    return name && given && isStoredSecret(name, given.value) ? given : undefined;
  });
}

/** The value of `NAME value`, where the options come last. */
function afterName(words: Word[]): Word | undefined {
  const end = words.findIndex(({ value }) => value.startsWith("-"));
  const operands = end < 0 ? words : words.slice(0, end);
  const [name, given] = operands.slice(-2);
  if (!name || !given || operands.length > 3 || has(operands, /^\w+=[^=]/)) return undefined;
  // A plain word is more likely part of a sentence.
  if (/^[a-z]+$/.test(name.value) && !tellingOf(name.value) && !isRandom(given.value)) return undefined;
  return looksSecret(given.value) && isStoredSecret(name.value, given.value) ? given : undefined;
}

/** A parameter is a secret if its type or its name says so. */
function parameterValue(words: Word[]): Array<Word | undefined> {
  const given = (option: RegExp) => takenBy({ program: "", option }, words).find(Boolean);
  const value = given(/^--value(?:=|$)/);
  const telling = tellingOf(given(/^--name(?:=|$)/)?.value ?? "");
  return has(words, /SecureString$/) || (value && telling && isSecretValue(value.value, telling)) ? [value] : [];
}

function takenBy({ option, lead, isAttached, operand, stored }: Taker, words: Word[]): Array<Word | undefined> {
  if (stored) return stored(words);
  if (operand)
    return [
      operand(
        words.filter(({ value }) => !value.startsWith("-")),
        words,
      ),
    ];
  return words.map((word, at) => {
    const flag = option?.exec(word.value)?.[0];
    const given = flag ? givenTo(word, flag.length, isAttached ? undefined : words[at + 1]) : undefined;
    if (!given || !lead) return given;
    const [name] = lead.exec(given.value) ?? [];
    if (!name) return undefined;
    const secret = rest(given, name.length);
    // `curl -u KEY:` gives the secret as the user.
    if (secret.value === "" && looksSecret(name.slice(0, -1))) return { ...given, value: name.slice(0, -1) };
    const isPreference =
      name.endsWith("=") && !tellingOf(name) && !/;/.test(secret.value) && !looksSecret(secret.value);
    return isPreference && !/sid=|sess/i.test(name) ? undefined : secret;
  });
}

/** What `echo` or `printf` pipes into a command that reads a secret. */
function piped(text: string, words: Word[], end: number): Word[] {
  const reader = /^(?:\s|\\\r?\n)*\|(?!\|)(?:\s|\\\r?\n)*((?:[^\n|;&\\]|\\[\s\S])*)/.exec(
    text.slice(end, end + MAX_READER),
  )?.[1];
  if (!reader || !readsSecret(reader) || /^(?:e?grep|rg|tee|sed|awk|jq)\b/.test(reader)) return [];
  return words.filter(({ value }) => !/^(?:-[neE]+|(?:%s|\\n)+|[yn])$/.test(value));
}

function hereStrings(text: string): Word[] {
  return [...text.matchAll(/<<< ?('[^'\n]*'|"[^"\n]*"|[^\s"'`;|&<]+)/g)].flatMap(({ 0: all, 1: word = "", index }) => {
    const command = text.slice(Math.max(0, index - MAX_READER), index).split(/[\n|;&] */);
    return readsSecret(command.at(-1) ?? "") ? unquoted(word, index + all.length - word.length) : [];
  });
}

/** The secrets among the words of the commands in a text. */
export function findArguments(text: string): Span[] {
  const found: Array<Word | undefined> = text.includes("<<<") ? hereStrings(text) : [];
  // No word is read twice for one program, which keeps the search linear.
  const reads = new Map<string, Set<number>>();
  for (const { 0: all, 1: program = "", index } of text.matchAll(PROGRAM)) {
    if (text[index - 1] === "-") continue;
    const takers = program === "echo" ? [] : TAKERS.filter((_, at) => NAMES[at]?.test(program));
    const key = takers.map((taker) => taker.program).join();
    const read = reads.get(key) ?? new Set();
    reads.set(key, read);
    if (read.has(index + all.length)) continue;
    const { words, end } = wordsFrom(text, index + all.length, read);
    found.push(...(takers.length > 0 ? takers.flatMap((taker) => takenBy(taker, words)) : piped(text, words, end)));
  }
  return found.flatMap((word) =>
    word && !isReference(word.value.replace(/^\w+:/, "")) && isSecretValue(word.value, "password")
      ? { kind: "password", start: word.start, end: word.start + word.value.length }
      : [],
  );
}
