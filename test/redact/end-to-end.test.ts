import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { scanText } from "../../src/redact/scan.ts";
import { play } from "../support/play.ts";
import { repository, sandbox } from "../support/sandbox.ts";

const SECRET = ["hunt", "er2", "Zq"].join("");
const FAILURE = { shell: "./deploy.sh", exit: 1, output: "Error: API_KEY_STAGING is not set" };

/** Every byte of a store: its logs, its sessions and its indexes. */
const stored = ({ home }) =>
  readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join("\n");

test("a secret in a fix reaches no file, no digest and no teammate, and the lesson is never a rewrite", () => {
  const box = sandbox();
  play(box, [FAILURE, { shell: `API_KEY_STAGING=${SECRET} ./deploy.sh` }]);
  const [{ id }] = box.json("memory", "list", "--state", "proposed");
  expect(box.run(["memory", "approve", id, "--as", "rewrite"]).status).toBe(1);
  box.json("memory", "approve", id);
  const shown = play(box, [{ session: "b" }, "digest", FAILURE]);
  const advice = expect.stringContaining("set `API_KEY_STAGING` (a secret, not stored here).");
  expect(shown).toEqual([advice, advice]);
  const { file } = box.json("memory", "share", id);
  expect(stored(box) + shown + readFileSync(file, "utf8")).not.toContain(SECRET);
});

test.each([
  [`export API_KEY_STAGING="${SECRET}" && ./deploy.sh`, "set `API_KEY_STAGING` (a secret, not stored here)."],
  [`API_KEY_STAGING=${SECRET} STAGE=1 ./deploy.sh`, "set `API_KEY_STAGING` (a secret, not stored here)"],
])("the lesson of %j names the variable", (fix, advice) => {
  const box = sandbox();
  play(box, [FAILURE, { shell: fix }]);
  const [{ content }] = box.json("memory", "list", "--state", "proposed");
  expect(content).toContain(advice);
  expect(content).not.toContain("REDACTED");
});

test("no file of the store holds a secret of a command's words, whether it passes or fails", () => {
  const box = sandbox();
  const commands = [
    "curl -su admin:§ example.com",
    "sqlcmd -U sa \\\n  -P '§'",
    "gh secret set DEPLOY --body §",
    "echo § | sudo -S make install",
  ].map((command) => command.replace("§", SECRET));
  play(box, [
    ...commands.flatMap((shell) => [{ shell, exit: 1, output: `Error: ${SECRET} was refused` }, { shell }]),
    "compact",
    "end",
  ]);
  expect(stored(box)).toContain("gh secret set DEPLOY");
  expect(stored(box)).not.toContain(SECRET);
});

test("the scan before sharing finds a secret that is already in a memory", () => {
  const findings = scanText("id", `prefix it with \`API_KEY_STAGING=${SECRET}\`.`, { terms: [], remotes: [] });
  expect(findings).toMatchObject([{ kind: "credential", text: "prefix it with `API_KEY_STAGING=********`." }]);
});

const CASES = parse(readFileSync(join(import.meta.dir, "../fixtures/redaction.yaml"), "utf8"));
const project = repository();

function storedAfter({ command = "./run.sh", output = "Error: it failed" }, secret = "") {
  const box = sandbox({ project });
  const [shell, printed] = [command, output].map((text) => text.replace("§", () => secret));
  play(box, [{ shell, exit: 1, output: printed }]);
  return stored(box);
}

test.each(CASES.secret.map((one) => [one.command ?? one.output, one]))(
  "no part of the secret in %j is stored",
  (_, one) => {
    const secret = one.pieces.join("");
    const files = storedAfter(one, secret);
    expect(files).toContain("[REDACTED]");
    expect([secret.slice(0, 8), secret.slice(-8)].filter((part) => files.includes(part))).toEqual([]);
  },
);

test.each(CASES.harmless.map((one) => [one.command ?? one.output, one]))("%j is stored whole", (_, one) => {
  const files = storedAfter(one);
  expect(files).toContain("ev=tool_result");
  expect(files).not.toContain("[REDACTED]");
});
