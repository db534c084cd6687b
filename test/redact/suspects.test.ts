import { describe, expect, test } from "bun:test";
import { REDACTED, redact } from "../../src/redact/secrets.ts";

const PASSWORD = ["Birch", "#Lagoon", "58"].join("");
const PHRASE = ["misty", "Anvil", "-73"].join("");
const RANDOM = ["u4Tn", "Jq8Z", "c2Vy", "Hm6R", "w9Xe"].join("");
const HEX = "5c0e97b3".repeat(4);

const withEach = (values, texts) => texts.flatMap((text) => values.map((value) => [text, value]));

/** A case is a text, or a command and its output with ` ⏎ ` between them. */
function redacted(text, value) {
  const [output, command = ""] = text
    .replace("§", () => value)
    .split(" ⏎ ")
    .reverse();
  return (command && `${redact(command)} ⏎ `) + redact(output, command);
}

function testSecrets(name, values, texts) {
  test.each(withEach(values, texts))(`${name}: %j loses %s and nothing else`, (text, value) => {
    const expected = text.replace("§", REDACTED);
    expect(redacted(text, value)).toBe(expected);
    expect(redacted(text, REDACTED)).toBe(expected);
  });
}

describe("a value that looks like a secret", () => {
  testSecrets(
    "near talk of credentials",
    [PASSWORD, PHRASE, RANDOM],
    [
      'imap.login("version@example.com", "§")',
      "DriverManager.getConnection(url, user, '§');",
      "new Pool('shop', 'app', '§')",
      "cypher-shell -u graph -p § 'RETURN 1'",
      "samba-tool user create operator §",
      "child.expect('Password:')\nchild.sendline('§')",
      "snmp-server community § RO",
      "Use this password to finish the setup:\n\n§\n",
    ],
  );
  testSecrets(
    "printed by a command that reads one",
    [PASSWORD, PHRASE, RANDOM, HEX],
    [
      "printenv DB_PASSWORD ⏎ §\n",
      "pass show work/db ⏎ §\nurl: db.example.com",
      "cat /etc/ppp/chap-secrets ⏎ dialup\t*\t§",
      "vault kv get kv/db ⏎ Key     Value\n---     -----\nmain    §\nport    5432",
    ],
  );
  testSecrets(
    "under or after a telling name",
    [PASSWORD, PHRASE, RANDOM, HEX],
    [
      "id,password,role\n1,§,editor",
      "+--+--+\n| id | api_key |\n+--+--+\n| 1 | § |",
      "NAME    TOKEN    EXPIRES\nci      §    never",
      "map[Accept:[*/*] X-Api-Token:[§]]",
      "const auth = define( 'MAIL_PASSWORD', '§' );",
    ],
  );
  testSecrets("with a plain word in a column of passwords", ["sunflower"], ["login | password\nops | §"]);
  testSecrets("as a passphrase", ["lemon-tractor-window"], ["op read op://dev/db/password ⏎ §\n"]);
  testSecrets("long and random, with nothing beside it", [RANDOM + RANDOM], ["tunnel install §"]);
  testSecrets("handed to a client", [HEX], ["jwt.sign(claims, '§')", "Authorization: Custom §", "scanner auth §"]);
});

test.each([
  ...withEach(
    [RANDOM + RANDOM, HEX],
    [
      "401 Unauthorized (Request ID: §)",
      '{"error":"invalid_token","traceId":"§"}',
      "Your public key is:\n§",
      "wg pubkey < private.key ⏎ §",
      "docker secret ls ⏎ ID    NAME\n§    db",
      "- name: CAPTCHA_SITE_KEY\n  value: §",

      "cannot open /tmp/auth/§/lock",
      "-----BEGIN CERTIFICATE-----\n§",
    ],
  ),
  ["charge failed for cus_§ with the test key", RANDOM],
  ...withEach([HEX], ["§ Rotate the API token", "git rev-parse HEAD:secrets.yml ⏎ §", "docker logs §"]),
  ...withEach(
    [PHRASE],
    [
      "git checkout -b §",
      "Login failed for user '§'.",
      'Secret "§" not found',
      "psql -U admin -d §",
      "aws sso login --profile §",
      "await page.getByLabel('Password').click();\nawait page.getByLabel('Coupon').fill('§');",
    ],
  ),
  ...withEach(
    ["a name"],
    [
      "at com.acme.auth.LoginService$Inner2.run(LoginService.java:42)",
      "login uses Argon2PasswordHasher and X509Certificate",
      "npm i passport-oauth2@1.8.0",
      "docker build --secret id=npmrc,src=.npmrc .",
      "helm install db chart --set auth.existingSecret=pg-creds-v2",
      "connect(user=name, password=config.MAIL_PASS)",
      "SECRET    UPDATED\nDEPLOY_KEY_2    2024-01-01",
      "vault version ⏎ v1.15.2+ent",
    ],
  ),
])("%j keeps %s", (text, value) => {
  expect(redacted(text, value)).toBe(text.replace("§", value));
});
