import { memoized } from "../store/recent.ts";

/** What a name says of its value: a person chose it, a service issued it, or it may be either or nothing of the kind. */
export type Telling = "password" | "token" | "maybe";

/** Every telling name holds one of these. */
export const STEM =
  /pass|pw|ps[wk]|secret|token|cred|key|auth|dsn|salt|pepper|sess|cookie|signature|hmac|mnemonic|licen[cs]e|jwt|(?:\b|_)(?:pat|pin|otp|sk|seed)(?![a-z])/gi;

export const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().replace(/\s+/g, "|")})$`, "i");

/** One pattern of several, so that each can say what it is for. The first one's flags hold for all. */
export const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), patterns[0]?.flags);

const PASSWORD = oneOf(`
  .*pass(?:wo?r?d|phrase|code) (?:db|pg|ssh|store|key|require|root|admin|user|bind|smtp|sql|mysql)?(?:pass|pwd?)
  pswd? psk masterauth mnemonic`);
const TOKEN = oneOf(".*(?:secret|token) credentials? creds? pat .*(?:api|access|secret|private|auth|app)key");
const MAYBE = oneOf(`
  key passwords secrets auth authorization dsn salt pepper .*sess(?:ion)?id cookie signature hmac licen[cs]e jwt otp sk seed`);
const SECRET_KEY = oneOf(`
  api access private secret signing encryption licen[cs]e master account auth client app service role admin shared subscription
  unseal recovery stream`);
/** Before a telling word, these make it an everyday one: `cache_key`, `next_token`, `SKIP_AUTH`. */
const EVERYDAY = oneOf(`
  cache sort partition primary foreign unique idempotency public pub publishable site object s3 row range routing lookup index
  project issue host gpg idem dedupe? lock page next starting continuation pagination eos bos pad unk max min num random skip no`);
/** At the end of a name, these make it say something about a secret: `TOKEN_FILE`, `PASSWORD_MIN_LENGTH`. */
const ABOUT = oneOf(`
  files? path dir url uri endpoint host port name names id ids arn ref type kind format mode method provider backend store
  helper command cmd stdin env var header field prefix suffix length len size bits count limit rate ttl timeout age days
  seconds ms at in expiry expires expiration lifetime algorithm alg algo version policy regex pattern enabled required
  region issuer audience scopes? user username login email domain fingerprint alias label error test spec js ts tsx py go rs rb json`);
const COPY = oneOf(String.raw`
  \d+ v\d+ dev development prod production staging stage qa uat local live ci old new base base64 b64 value data plain raw string`);

export const wordsOf = (name: string): string[] =>
  (name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g) ?? []).map((word) => word.toLowerCase());

/** Whether a name says that its value, however random, opens nothing. */
export const isPublicName = (name: string): boolean =>
  wordsOf(name).some(
    (word) =>
      EVERYDAY.test(word) || ABOUT.test(word) || /^(?:hash|sha\d*|digest|checksum|integrity|cursor)$/.test(word),
  );

function tellingWord(word: string, before: string): Telling | undefined {
  if (PASSWORD.test(word)) return "password";
  if (EVERYDAY.test(before)) return undefined;
  if (TOKEN.test(word) || (/^keys?$/.test(word) && SECRET_KEY.test(before))) return "token";
  if (word === "pin") return /^(?:user|card|admin|sim|token|hsm|key)$/.test(before) ? "password" : undefined;
  return MAYBE.test(word) ? "maybe" : undefined;
}

/** Output repeats its names, and several finders ask about each. */
const tellingAfter = memoized((phrase: string): Telling | undefined => {
  const [before, name] = [phrase.slice(0, phrase.indexOf(" ")), phrase.slice(phrase.indexOf(" ") + 1)];
  const words = wordsOf(name);
  const last = words.at(-1) ?? "";
  // Vault lets in whoever holds this id.
  if (last === "id" && words.at(-2) === "secret") return "maybe";
  // A bundler hands these to every visitor.
  if (last === "key" && /(?:^|_)PUBLIC_/.test(name)) return undefined;
  // `DB_PASSWORD_TEST` is a password, and `password_test` is a file.
  if (ABOUT.test(last) && !name.endsWith("_TEST")) return undefined;
  let found: Telling | undefined;
  for (const [at, word] of words.entries()) {
    const telling = tellingWord(word.replace(/\d+$/, ""), words[at - 1] ?? before.toLowerCase());
    if (!telling) continue;
    // A variable's suffix says whose secret it is. In code, it more often makes another noun: `tokenCache`.
    const isHead = words.slice(at + 1).every((rest) => COPY.test(rest));
    if (telling !== "maybe" && (isHead || !/[a-z]/.test(name))) return telling;
    found = "maybe";
  }
  return found;
});

/** Judges a name by its words, however they are joined. `before` is the word in front of it, as in `API key`. */
export const tellingOf = (name: string, before = ""): Telling | undefined => tellingAfter(`${before} ${name}`);
