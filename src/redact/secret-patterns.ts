import { isReference, looksSecret } from "./values.ts";

/** One shape of secret. The group named `secret` is what gets replaced; without one, the whole match. */
interface SecretPattern {
  kind: string;
  /** A cheap test that rules most text out before `pattern` runs. */
  clue: RegExp;
  pattern: RegExp;
  /** Tells a real value from a harmless one, where the shape alone cannot. */
  accept?: (secret: string) => boolean;
}

const TOKENS = [
  /gh[pousr]_[A-Za-z0-9]{20,}/,
  /github_pat_\w{20,}/,
  /gl(?:pat|dt|rt|ptt)-[\w-]{16,}/,
  /(?:sk|rk)[-_](?:live|test|proj|ant|or|svcacct)[-_][\w-]{10,}/,
  /sk-(?=[\w-]{0,60}\d)[\w-]{20,}/,
  /whsec_[A-Za-z0-9+/=]{16,}/,
  /(?:xox[abeprs]|xapp)-[\w-]{10,}/,
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}/,
  /AIza[\w-]{30,}/,
  /(?:ya29\.|GOCSPX-)[\w-]{20,}/,
  /(?:npm|hf|gsk|r8|lin_api|sbp|ntn|shpat|shpss|dop_v1|glsa|pscale_tkn|sntrys)_[A-Za-z0-9]{24,}/,
  /(?:pypi-AgE|ATATT3|xai-|pplx-|hvs\.|dckr_pat_|tskey-|AGE-SECRET-KEY-)[\w-]{20,}/,
  /SG\.[\w-]{16,}\.[\w-]{16,}/,
  // Only at the start of a word: tried after every dash in one, it would take quadratic time.
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
  /(?:bot)?\d{8,10}:AA[\w-]{30,}/,
];

const isLiteral = (value: string): boolean => !isReference(value);

export const SECRET_PATTERNS: readonly SecretPattern[] = [
  {
    kind: "private key",
    clue: /PRIVATE KEY/,
    pattern: /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[\s\S]*?-----END [A-Z ]{0,40}-----|[\s\S]*)/dg,
  },
  {
    // What is left of a key whose first line was cut off by `tail` or by the host.
    kind: "private key",
    clue: /END [A-Z ]{0,30}PRIVATE KEY/,
    pattern: /(?:^[-+ ]?[A-Za-z0-9+/=]{4,100}\r?\n){1,120}[-+ ]?-----END [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----/dgm,
  },
  {
    kind: "token",
    clue: /[\w-]{15}|whsec_|eyJ/,
    pattern: new RegExp(`(?<![A-Za-z0-9])(?:${TOKENS.map((token) => token.source).join("|")})`, "dg"),
  },
  {
    kind: "password in a URL",
    clue: /:\/\/\S{1,600}@/,
    // A password may hold a slash, unless it reads as a port and a path: `localhost:5173/@vite`.
    pattern: /:\/\/[^\s/:@[]{0,200}:(?<secret>[^\s/]{1,400}|(?!\d*\/)[^\s@"']{1,100})@/dg,
    accept: isLiteral,
  },
  { kind: "token in a URL", clue: /:\/\/[\w-]{20,200}@/, pattern: /:\/\/(?<secret>[\w-]{20,200})@/dg },
  {
    kind: "webhook",
    clue: /hooks/,
    pattern: /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/(?<secret>[\w/-]{12,})/dg,
  },
  {
    kind: "signed URL",
    clue: /[?&](?:sig|key|X-|appid|code)/i,
    pattern:
      /[?&](?:sig|signature|key|X-Amz-Signature|X-Goog-Signature|(?:appid|code)(?==\w{30}))=(?<secret>[\w%+/=.-]{12,})/dgi,
  },
  {
    kind: "authorization header",
    clue: /authorization/i,
    pattern:
      /authorization["']?[ \t]?[:=][ \t]{0,4}["']?(?:Bearer|Basic|Token|Bot|ApiKey)[ \t]+(?<secret>[^\s"'`\\]+)/dgi,
    accept: isLiteral,
  },
  {
    kind: "bearer token",
    clue: /bearer|authorization/i,
    pattern: /(?:\bBearer[ \t]+|authorization:[ \t]{0,4})(?<secret>[\w.~+/=-]{8,})/dgi,
    accept: (value) => /\d/.test(value) || value.length >= 20,
  },
  {
    kind: "cookie",
    clue: /cookie/i,
    pattern: /cookie["']?:[ \t]{0,4}["']?(?<secret>[\w.-]{1,100}=[^\r\n"'`]+)/dgi,
    accept: (value) => !isReference(value.slice(value.indexOf("=") + 1)),
  },
  {
    // The connection strings of Go's MySQL driver and of Oracle, which have no scheme.
    kind: "password",
    clue: /@(?:tcp|unix)\(|:thin:/,
    pattern: /(?:\w:(?=\S{1,200}@(?:tcp|unix)\()|:thin:\w{1,64}\/)(?<secret>[^\s:]{1,200})@/dg,
    accept: isLiteral,
  },
  {
    kind: "password",
    clue: /identified /i,
    pattern: /identified (?:with \w{1,40} )?by \\?["'](?<secret>[^\n"'\\]+)/dgi,
    accept: isLiteral,
  },
  {
    kind: "password",
    clue: /machine /,
    pattern: /\bmachine \S{1,200}\s{1,8}login \S{1,200}\s{1,8}password (?<secret>[^\s"'`]+)/dg,
    accept: isLiteral,
  },
  {
    // A line of .pgpass.
    kind: "password",
    clue: /:(?:[56]43\d|\*):/,
    pattern: /:(?:[56]43\d|\*):[\w*-]{1,64}:[\w*.-]{1,64}:(?<secret>[^\s"'`]{1,200})/dg,
    accept: looksSecret,
  },
];
