import { describe, expect, test } from "bun:test";
import { REDACTED, redact, redactAll } from "../../src/redact/secrets.ts";

// Every secret is put together here, so that no scanner takes one for real.
const random = (length) => "a1B2c3D4e5F6g7H8".repeat(8).slice(0, length);
const PASSWORD = ["hunt", "er2", "Zq"].join("");
const KEY = random(32);
const armour = (word, kind = "RSA ") => `-----${word} ${kind}${["PRIVATE", "KEY"].join(" ")}-----`;

const TOKENS = [
  ...[
    ["gh", "p_"],
    ["gh", "s_"],
    ["github", "_pat_"],
    ["gl", "pat-"],
    ["sk", "_live_"],
    ["sk", "-ant-api03-"],
  ],
  ...[
    ["sk", "-proj-"],
    ["s", "k-"],
    ["wh", "sec_"],
    ["xo", "xb-"],
    ["AI", "za"],
    ["ya", "29."],
    ["np", "m_"],
  ],
  ...[
    ["h", "f_"],
    ["pypi", "-AgE"],
    ["hv", "s."],
    ["dckr", "_pat_"],
    ["gl", "sa_"],
    ["ATA", "TT3"],
  ],
].map((prefix) => prefix.join("") + random(36));

/** Each has `§` where the secret stands. */
const SECRETS = [
  ...TOKENS.map((token) => ["fatal: § was refused", token]),
  ["id §", `AK${"IA"}${"Q7".repeat(8)}`],
  ["got §", [`eyJ${random(20)}`, `eyJ${random(30)}`, random(40)].join(".")],
  ["got §", ["SG", random(22), random(43)].join(".")],
  ["https://api.telegram.example/bot§/getMe", `123456789:A${"A"}${random(33)}`],
  ...[
    "DATABASE_URL=postgres://app:§@db/app make migrate",
    "redis://:§@cache:6379",
    "export DB_PASSWORD=§",
    "PGPASSWORD='§' psql",
    "MYSQL_PWD=§ mysql",
    'DB_PASS="§"',
    '{"password":"§"}',
    '{"password": "§", "user": "app"}',
    String.raw`{\"client_secret\":\"§\"}`,
    "  password: §",
    "password = §",
    "password:§",
    "'password' => '§',",
    'dbPassword := "§"',
    'const password: string = "§";',
    "<password>§</password>",
    "Server=db;User Id=sa;Password=§;",
    "Server=db;Uid=sa;Pwd=§;",
    "jdbc:mysql://db/app?user=app&password=§",
    "mysql -u root -p§ app",
    "sshpass -p § ssh db",
    "docker login -u me -p § registry.example",
    "redis-cli -a § ping",
    "curl -u admin:§ https://example.com",
    "deploy --password § --force",
    "deploy --password=§",
    "machine example.com login me password §",
    "CREATE USER app WITH PASSWORD '§';",
    "CREATE USER app IDENTIFIED BY '§';",
    "openssl pkcs12 -passin pass:§",
    "token=$TOKEN&password=§",
    'cache_key="password=§"',
    ...["API_KEY_STAGING", "DB_PASSWORD_DEV", "DB_PASSWORD_REPLICA", "PASS", "DB_PW", "SSHPASS"].map(
      (name) => `${name}=§ make`,
    ),
    ...["DB_PASSWORD:-§", "DB_PASSWORD:=§", "OTHER:-§"].map((inside) => `PGPASSWORD="$\{${inside}}"`),
    "curl -H X-API-Key:§ example.com",
    `password${" ".repeat(30)}= §`,
    `password:${" ".repeat(30)}§`,
    "| password | § |",
    "- name: DB_PASSWORD\n  value: §",
    '{"name": "DB_PASSWORD", "value": "§"}',
    '<add key="ApiKey" value="§" />',
    "password: |\n  §",
    'os.environ["API_TOKEN"] = "§"',
    't.Setenv("API_TOKEN", "§")',
    "Invalid API key: §",
    "Incorrect API key provided: §.",
    "app:§@tcp(db:3306)/app",
    "ALTER ROLE app PASSWORD '§';",
    "db:5432:app:app:§",
    "curl -su admin:§ example.com",
    "curl -b 'sid=§' example.com",
    "curl example.com \\\n  -u admin:§",
    "deploy --password \\\n  §",
    "mysql -h db \\\n  -p§",
    "docker exec mysql sh -c 'mysql -p§ app'",
    "+ /opt/tools/sqlcmd -S db -U sa -P '§'",
    "gh secret set DEPLOY --body §",
    "npm config set //registry.example/:_authToken §",
    "echo § | docker login -u me --password-stdin",
    String.raw`printf '%s\n' "§" | sudo -S make install`,
    "sudo -S make install <<< §",
    "keytool -list -storepass §",
  ].map((text) => [text, PASSWORD]),
  ...[
    "Authorization: Bearer §",
    'curl -H "authorization: Basic §" example.com',
    "> X-Api-Key: §",
    "PRIVATE-TOKEN: §",
    "Cookie: session=§; theme=dark",
    "+  apiKey: '§',",
    "-AWS_SECRET_ACCESS_KEY=§",
    "aws_secret_access_key = §",
    "aws configure set aws_secret_access_key §",
    "STRIPE_KEY=§",
    "MAILER=§ make",
    "get(url, auth=('me', '§'))",
    "SECRET_KEY_BASE=§",
    "//registry.example/:_authToken=§",
    "https://§@git.example/acme/shop.git",
    "https://blob.example/a?sv=1&sig=§",
    `https://hooks.${"slack"}.com/services/T0/B0/§`,
    "AccountKey=§;EndpointSuffix=example",
    '"auth": "§"',
    "client-key-data: §",
    "TOKEN=§\r\nNEXT=1",
  ].map((text) => [text, KEY]),
  ['password="§"', "correct horse battery"],
  ['{"password":"§"}', String.raw`before\"${PASSWORD}`],
  ['token="§"', random(100).repeat(300) + PASSWORD],
  ["postgres://app:§@db/app", `p@${PASSWORD}`],
  ["postgres://app:§@db/app", `ab/${PASSWORD}`],
  [`${armour("BEGIN")}\n§\n${armour("END")}`, random(64)],
  [`+${armour("BEGIN", "OPENSSH ")}\n+§`, random(64)],
  [`§\n${random(20)}==\n${armour("END", "")}`, random(64)],
];

const ORDINARY = [
  "src/auth/token.ts(12,5): error TS2322: Type 'string' is not assignable to type 'Token'.",
  "SyntaxError: Unexpected token: '}'",
  "SyntaxError: Unexpected token '<', \"<!DOCTYPE \"... is not valid JSON",
  "error TS2741: Property 'password' is missing in type '{ user: string; }'",
  "Argument of type '{ token: string; }' is not assignable to parameter of type '{ apiKey: string; }'",
  "function login(password: string, token: AuthToken): Promise<void> {",
  "error[E0308]: mismatched types: token: &str",
  "  pub secret: Option<String>,",
  "const token = await getToken(user);",
  "token = self.next_token",
  "login(user=user, password=password)",
  "client = Client(api_key=settings.api_key)",
  "if (password === confirmation) {",
  "tokens.map((token) => token.kind)",
  "const kinds = tokens.map(token => token.kind);",
  "--- PASS: TestAuth (0.00s)",
  "--- FAIL: TestToken/expired (0.01s)",
  "tests/test_auth.py::test_password_reset PASSED [ 50%]",
  "FAILED tests/test_token.py::test_token - KeyError: 'token'",
  "test auth::token::tests::refresh ... ok",
  "test_auth: FAILED",
  "Tests: 1 failed, 12 passed, 13 total",
  "# pass 12\n# fail 0",
  "make: *** [Makefile:12: check-auth] Error 1",
  "> Task :auth:compileJava FAILED",
  "@acme/auth:build: cache miss, executing 4f2a9c1e8b7d6a50",
  "@acme/web-auth:typecheck: src/a.ts(1,1): error TS2304",
  "src/token:12:5: warning: unused variable",
  "Error: GITHUB_TOKEN is not set",
  'FATAL: password authentication failed for user "app"',
  "error: password: must be at least 8 characters",
  "sudo: a password is required",
  "ERROR 1045 (28000): Access denied for user 'root'@'localhost' (using password: YES)",
  "error: unknown option --token is not supported",
  'Warning: Each child in a list should have a unique key="id" prop',
  "max_tokens=4096 cache_key=users",
  "PWD=/srv/app",
  "SKIP_AUTH=1 CACHE_KEY=v2 LEDGER_DSN=file:local.db make",
  "GOOGLE_APPLICATION_CREDENTIALS=./sa.json make",
  "GITHUB_TOKEN= gh auth status",
  `API_KEY="" DB_PASSWORD='' make`,
  "TOKEN_FILE=/run/secrets/token PASSWORD_MIN_LENGTH=12 AUTH_PROVIDER=auth0 TOKENIZERS_PARALLELISM=false make",
  "OPENAI_API_KEY=dummy CACHE_KEY=deps-4f2a9c1e8b7d SSH_KEY=~/.ssh/id_ed25519 make",
  "PASS=3 FAIL=0",
  '{"session_id": "123e4567-e89b-12d3-a456-426614174000"}',
  "function wrap(folderKey: Uint8Array, token=next_token())",
  "it waits at a `Password:` prompt",
  "TOKEN_CACHE=/tmp/run-4f2a9c1e8b7d/cache make",
  "PASS src/oauth2client.test.ts",
  "curl -b cookies.txt -u $USER:$TOKEN example.com",
  "echo $TOKEN | docker login --password-stdin",
  "echo hello | sudo tee /etc/motd",
  "sshpass -e ssh -p 2222 db",
  "set GITHUB_TOKEN before you publish",
  "TOKEN=$GITHUB_TOKEN npm publish",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a shell's and a workflow's own syntax
  "postgres://app:${DB_PASSWORD}@db/app token: ${{ secrets.TOKEN }}",
  'curl -H "Authorization: Bearer $TOKEN" http://localhost:3000/api',
  "GET http://localhost:5173/@vite/client 404",
  "at http://localhost:5173/node_modules/@acme/ui/index.js:1:2",
  "git@example.com:acme/shop.git ssh://git@example.com:22/acme/shop.git",
  "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
  "integrity sha512-z4PhNX7vuL3xVChQ1m2AB9Yg5AULVxXcg/SpIdNs6c5H0NE8XYXysP+DGNKHfuwvY7kxvUdBeoGlODJ6+SfaPg==",
  "id 123e4567-e89b-12d3-a456-426614174000",
  "task-runner-configuration-loader-2 disk-usage-report-generator-v2",
  "mkdir -p build && docker run -p 8080:80 app && mysql -u root -p app",
];

describe("redact", () => {
  test.each(SECRETS.map(([text, secret]) => [text, secret]))("takes the secret out of %j", (text, secret) => {
    const redacted = redact(text.replace("§", () => secret));
    expect(redacted).toContain(REDACTED);
    expect(redacted).not.toContain(secret.slice(0, 6));
    expect(redacted).not.toContain(secret.slice(-6));
    expect(redact(redacted)).toBe(redacted);
  });

  test.each(ORDINARY)("leaves %j alone", (text) => {
    expect(redact(text)).toBe(text);
  });

  test("a value that the command gave away is also taken out where it stands bare", () => {
    expect(redact(`login with ${PASSWORD} failed`, `DB_PASSWORD=${PASSWORD} make`)).toBe(
      `login with ${REDACTED} failed`,
    );
    expect(redact("postgres is down", "DB_PASSWORD=postgres make")).toBe("postgres is down");
  });

  test("in data, a field that is named like a secret goes whole", () => {
    const data = { apiKey: "short", list: [`token=${KEY}`], count: 3 };
    expect(redactAll(data)).toEqual({ apiKey: REDACTED, list: [`token=${REDACTED}`], count: 3 });
  });

  const HOSTILE = [
    ...[
      "a",
      " ",
      "\n",
      "A\n",
      "AAAA\n",
      "\\",
      '"',
      "eyJ-",
      "eyJaaaaaaaa-",
      "sk-",
      "SG.-",
      "SG.aaaaaaaaaaaaaaaa-",
      "://",
      "://a:",
      "://a:@",
    ],
    ...[
      "password",
      "password=",
      'password="',
      "password: ",
      "token = a.",
      "_key=",
      "_key=a.",
      "--token ",
      "cookie:",
      "cookie: a",
    ],
    ...[
      "Bearer ",
      "authorization: ",
      "mysql ",
      "curl -u ",
      "curl ",
      "curl '",
      'curl "',
      "echo a|",
      "<<<",
      "a:",
      "key ",
      "pw:",
      "token is ",
      "mysql http ",
      "sshpass ",
      "?key=",
      "<password>",
      "machine a login ",
      "1",
    ],
    ...[
      'pw = "a" -> ',
      "name: pw\n",
      "{name:pw,value:",
      'pw"{value:',
      "pw:\n value:",
      "name: pw\nvalue: a\n",
      "name=pw ",
    ],
    ...[
      "create secret a=",
      "secrets set ",
      "put-parameter ",
      "http://a/v1/",
      "pw.fill(",
      "pw.type('a')\n",
      "pw.type(a,",
    ],
    ...["Elm-Fox-42 ", "login Elm!Fox42\n", "aB3dE5gH7jK9 ", "a1", "aB1-", "pw|pw\n", "a,token\n", "'a1a1a1a1", "a  "],
    `${armour("BEGIN")}\n`,
    `${"AAAA\n".repeat(119)}!\n`,
  ];

  test.each(HOSTILE)("64 KiB of %j takes no time to speak of", (unit) => {
    // The end gives every pattern its clue, and none its match.
    const text = `${unit.repeat(65_536 / unit.length)}! END ${["PRIVATE", "KEY"].join(" ")} -p --token hooks ://a@ pass`;
    const start = process.cpuUsage();
    redact(text);
    expect(process.cpuUsage(start).user / 1000).toBeLessThan(150);
  });
});
