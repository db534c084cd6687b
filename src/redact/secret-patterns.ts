/** One shape of secret. The group named `secret` is what gets replaced; without one, the whole match. */
export interface SecretPattern {
  kind: string;
  /** A cheap test that rules most text out before `pattern` runs. */
  clue: RegExp;
  pattern: RegExp;
  /** Tells a real value from a harmless one, where the shape alone cannot. */
  accept?: (secret: string, match: RegExpMatchArray) => boolean;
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

const SECRET_WORD = [
  "passw(?:or)?d|passphrase|secret|token|credentials?",
  "(?:api|access|private|secret|signing|encryption|license|master|account|auth|client|app|service|role)[_-]?key",
  "(?<=[_-])(?:pass|pwd|pat|auth|dsn|key)",
  '(?<=;)pwd|(?<=")auth',
].join("|");
/** A value needs no closing quote, since output is cut. Quotes may be escaped, or the value may hold escaped ones. */
const QUOTED = String.raw`(?<quote>\\?["'\x60])(?<quoted>(?:(?!\k<quote>)(?:[^\n"'\x60\\]+|\\?[^\n]))+)`;
const BARE = String.raw`(?<secret>[^\s"'\x60\\;&|,)}][^\s"'\x60&;]*)`;
const NOT_A_VALUE =
  /^(?:true|false|null|nil|none|undefined|string|str|number|boolean|any|unknown|required|missing|invalid|expired|ok|passed|failed|skipped)\W*$/i;

/** A reference, a placeholder or a mask: it names a secret without being one. */
const isReference = (value: string): boolean =>
  /^(?:\$[{(]|\$[A-Za-z_]\w*$|%\w+%|<|\{\{|\[REDACTED|\*{3}|process\.env|os\.environ|import\.meta)/.test(value);

function isAssignedValue(value: string, match: RegExpMatchArray): boolean {
  if (isReference(value) || NOT_A_VALUE.test(value)) return false;
  const { name = "", sign = "", quote } = match.groups ?? {};
  const before = match.input?.slice(Math.max(0, (match.index ?? 0) - 24), match.index) ?? "";
  // `cache_key` and `sort-key` are everyday names; `STRIPE_KEY` is not.
  if (name === "key" || (name === "auth" && before.endsWith('"'))) return value.length >= 16 && /\d/.test(value);
  if (/(?:unexpected|invalid|expected|bad|unknown) $/i.test(before) && sign !== "=") return false;
  // An argument that passes a variable of its own name: `password=password)`, `api_key=settings.api_key,`.
  if (!quote && /^(?:[\w.]+\.)?(\w+)[,)]+$/.exec(value)?.[1]?.endsWith(name)) return false;
  if (sign === "=" || quote) return true;
  // Spaced and unquoted, it may be code or prose: `token = read()`, `password: must be set`.
  if (/^[A-Za-z_][\w.]*[([<]|^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+\W*$/.test(value)) return false;
  const endsLine = /^\r?(?:\n|$)/.test(match.input?.substr((match.index ?? 0) + match[0].length, 2) ?? "");
  return value.length >= 6 && (/\d/.test(value) || (endsLine && /^[^A-Z]|^[A-Z].*[^a-z,]/.test(value)));
}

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
    clue: /[\w+/=-]{16}/,
    pattern: new RegExp(`(?<![A-Za-z0-9])(?:${TOKENS.map((token) => token.source).join("|")})`, "dg"),
  },
  {
    kind: "password in a URL",
    clue: /:\/\/\S{1,600}@/,
    // A password may hold a slash, unless it reads as a port and a path: `localhost:5173/@vite`.
    pattern: /:\/\/[^\s/:@[]{0,200}:(?<secret>[^\s/]{1,400}|(?!\d*\/)[^\s@"']{1,100})@/dg,
    accept: (value) => !isReference(value),
  },
  { kind: "token in a URL", clue: /:\/\/[\w-]{20,200}@/, pattern: /:\/\/(?<secret>[\w-]{20,200})@/dg },
  {
    kind: "webhook",
    clue: /hooks/,
    pattern: /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/(?<secret>[\w/-]{12,})/dg,
  },
  {
    kind: "signed URL",
    clue: /[?&](?:sig|key|X-|signature)/i,
    pattern: /[?&](?:sig|signature|key|X-Amz-Signature|X-Goog-Signature)=(?<secret>[\w%+/=.-]{12,})/dgi,
  },
  {
    kind: "authorization header",
    clue: /authorization/i,
    pattern:
      /authorization["']?[ \t]?[:=][ \t]{0,4}["']?(?:Bearer|Basic|Token|Bot|ApiKey)[ \t]+(?<secret>[^\s"'`\\]+)/dgi,
    accept: (value) => !isReference(value),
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
    pattern: /(?:cookie["']?:[ \t]{0,4}|--cookie[ =])["']?(?<secret>[\w.-]{1,100}=[^\r\n"'`]+)/dgi,
    accept: (value) => !isReference(value.slice(value.indexOf("=") + 1)),
  },
  {
    kind: "credential",
    clue: /pass|secret|token|credential|key|pwd|_pat|auth|dsn/i,
    pattern: new RegExp(
      String.raw`(?<name>${SECRET_WORD})(?:[_-](?:BASE|VALUE|PROD|DATA|\d+))?\\?["']?(?:: ?(?:string|&?str)(?= ?=))?(?<sign>[ \t]{0,8}(?::=|=>|=(?!=)|:(?=[ \t"'\\]))(?:[ \t]{1,8}(?![\w-]+=))?)(?:${QUOTED}|${BARE})`,
      "dgi",
    ),
    accept: isAssignedValue,
  },
  {
    kind: "credential",
    clue: /--[\w-]{0,20}(?:pass|token|secret|key)/,
    pattern: new RegExp(
      `--(?:[a-z]{1,12}-)?(?:password|passwd|pass|token|secret|api-?key|access-key) (?:${QUOTED}|${BARE})`,
      "dg",
    ),
    accept: (value) => !isReference(value) && !/^(?:-|is$|flag|option|or$|and$|to$)/.test(value),
  },
  {
    // XML, SQL, .netrc, openssl and the AWS client, which give a secret without an equals sign.
    kind: "password",
    clue: /pass|identified by|aws_/i,
    pattern: new RegExp(
      [
        String.raw`(?:<password>(?=[^<\s])|(?:(?:with|encrypted|login) password|identified by) (?=')`,
        String.raw`\bmachine \S{1,200}\s{1,8}login \S{1,200}\s{1,8}password |-pass(?:in|out)? pass:`,
        String.raw`password:(?=[a-z]{0,40}\d{1,40}[a-z]|[a-z]{1,40}\d)`,
        String.raw`\bset aws_(?:secret_access_key|session_token) )(?:${QUOTED}|(?<secret>[^\s"'\x60<]+))`,
      ].join("|"),
      "dgi",
    ),
    accept: (value) => !isReference(value),
  },
  {
    kind: "password",
    clue: / -[pua]|--user/,
    pattern: new RegExp(
      [
        String.raw`(?:\b(?:mysql|mysqldump|mysqladmin|mariadb)\b[^\n|;&]{0,200} -p`,
        String.raw`\b(?:sshpass|(?:docker|podman) login|mongosh)\b[^\n|;&]{0,200}? -p ?`,
        String.raw`\bredis-cli\b[^\n|;&]{0,200} -a `,
        String.raw`\bcurl\b[^\n|;&]{0,400} (?:-u ?|--user[ =])["']?[^\s:"']{0,100}:)(?:${QUOTED}|${BARE})`,
      ].join("|"),
      "dg",
    ),
    accept: (value) => !isReference(value),
  },
];
