import { expect, test } from "bun:test";
import { REDACTED, redact } from "../../src/redact/secrets.ts";

const SECRET = ["q7Lm", "Xv2R", "t9Kd", "4WzP", "b8Nc", "3HsY"].join("");
const HEX = "9f3a61c07be2".repeat(4);
const UUID = "3f2b8c1e-7a4d-4e9b-a1c6-5d8e2f7b9c04";

test.each([
  '~ master_password = "§" -> "§"',
  '~ master_password = (sensitive value) -> "§" # forces replacement',
  '~ apiToken: "" => "§"',
  "db.password changed from '§' to '§'",
  "[~] MasterUserPassword\n ├─ [-] §\n └─ [+] §",
  '{\n  "Name": "/db/password",\n  "Type": "String",\n  "Value": "§"\n}',
  '{\n  "Value": "§",\n  "Tags": {\n    "a": 1\n  },\n  "Name": "/db/password"\n}',
  '[{"value":"§","id":2,"key":"API_TOKEN"},{"value":"orders2024","key":"DB"}]',
  "- value: orders2024\n  name: DB\n- value: §\n  name: DB_PASSWORD\n- value: cache2024\n  name: CACHE",
  'set {\n  value = "§"\n  name  = "auth.password"\n}',
  '    name  = "/db/password"\n  ~ value = "§" -> "§"',
  'variable "db_password" {\n  type = string\n  default = "§"\n}',
  "kubectl create secret generic db --from-literal=username=app --from-literal=url=§ --from-literal 'b=§'",
  "vault kv put secret/db main=§ port=5432",
  "gh secret set DEPLOY --body §",
  "aws ssm put-parameter --name /app/main --type SecureString --value §",
  "netlify env:set MAIN §",
  "fly secrets set MAIN=§ LOG_LEVEL=debug",
  'dotnet user-secrets set "Db:Main" "§"',
  "https://mainnet.example.io/v3/§",
  "GET https://rates.example.com/v6/§/latest/USD",
  "> 12 | await page.getByLabel('Password').fill('§');",
  "await page.fill('#password', '§')",
  "  4 | cy.get('[name=password]')\n> 5 |   .type('§{enter}', { log: false })",
  'driver.find_element(By.ID, "pwd").send_keys("§")',
  "await user.type(screen.getByLabelText(/password/i), '§')",
  "fireEvent.change(passwordInput, { target: { value: '§' } })",
  "  - waiting for getByLabel('Password')\n  - fill('§')",
  "fill_in 'Password', with: '§'",
  'mirror = "builder:§"',
])("only the secret goes from %j", (text) => {
  const redacted = text.replaceAll("§", REDACTED);
  // Each differs, so that none goes merely because another was recognised.
  let count = 0;
  expect(redact(text.replaceAll("§", () => `${count++}${SECRET}`))).toBe(redacted);
  expect(redact(redacted)).toBe(redacted);
});

test.each([
  '~ instance_class = "db.t3.micro" -> "db.t3.large"',
  "~ password_length = 16 -> 32",
  "~ password = (sensitive value) -> (known after apply)",
  '{\n  "Name": "/db/host",\n  "Type": "String",\n  "Value": "orders2024"\n}',
  "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password\n- value: orders2024\n  name: DB",
  'name = "/db/password"\ntype = "SecureString"\nvalue = random_password.db.result',
  "kubectl create configmap app --from-literal=release=orders2024",
  "kubectl create secret generic db --from-file=ca=ca.pem --from-literal=url=$URL",
  "secret create failed after 3retries12",
  `--secret-id arn:aws:secretsmanager:us-east-2:000000000000:secret:shop-Zk4QwX`,
  `Cache saved with key: macOS-cargo-${HEX}`,
  `--key logs/${HEX.slice(0, 12)}.avro`,
  "const token = node.type('identifier')",
  "vault kv put secret/db main=@db.json",
  "aws ssm put-parameter --name /app/release --type String --value orders2024",
  `https://github.com/acme/shop/commit/${HEX.slice(0, 40)}`,
  `https://api.example.com/v1/orders/${SECRET}`,
  `https://api.example.com/v1/${UUID}`,
  `https://docs.google.com/document/d/${SECRET}/edit`,
  "await page.getByLabel('Password').click();\nawait page.getByLabel('City').fill('Berlin2024');",
  "cy.get('#forgot-password-email').type('kim@example.com')",
  "await page.fill('#password', password)",
])("%j stays", (text) => {
  expect(redact(text)).toBe(text);
});

test("the second of a user and a password goes, whatever it looks like", () => {
  expect(redact('get(url, auth=("me", "plain-words-only"))')).toBe(`get(url, auth=("me", "${REDACTED}"))`);
});
