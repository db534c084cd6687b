import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { scanText } from "../../src/redact/scan.ts";
import { scanSkill } from "../../src/skills/scan.ts";
import { play, repair } from "../support/play.ts";
import { git, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";
import { refused, skill, staged, TOKEN } from "./support.ts";

const WORDS = { terms: ["Globex"], remotes: [] };
const scanFile = (path, bytes) =>
  scanSkill(
    [
      { path: "SKILL.md", bytes: Buffer.from(skill("ship")) },
      { path, bytes },
    ],
    "ship",
    WORDS,
  );

test("a waiver does not cover the same name on a line that is added later", () => {
  const { skills, json, source } = staged({ "ship/SKILL.md": skill("ship", "Thanks to Globex Corp.") });
  const findings = () => JSON.parse(skills("scan", "ship", "--json").stdout).findings;
  json("skills", "waive", "ship", findings()[0].id, "--reason", "They agreed to be thanked");
  writeFiles(source, { "ship/SKILL.md": skill("ship", "Globex Corp pays late.\n\nThanks to Globex Corp.") });
  json("skills", "sync", "--skill", "ship");
  expect(findings().map(({ text }) => text)).toEqual(["******** pays late."]);
});

test("a finding says so if its mask hides a secret too", () => {
  const [finding] = scanText("a.md", `https://status.acme.internal/feed/${TOKEN}`, WORDS);
  expect(finding.kind).toBe("private host with a secret");
});

test("a finding far along a line is the one that is shown", () => {
  const findings = scanText("a.md", `Globex ${"word ".repeat(99)}then Globex again`, WORDS);
  expect(findings[1].text).toEndWith("then ******** again");
});

test("a secret in a file's name is masked", () => {
  const findings = scanFile(`${TOKEN}.txt`, Buffer.from("Globex"));
  expect(findings).toHaveLength(2);
  expect(JSON.stringify(findings)).not.toContain(TOKEN.slice(4));
});

test.each([
  ["a binary file", Buffer.of(137, 80, 0, 0, 1, 0)],
  ["UTF-16", Buffer.from("\ufeffSome notes\n", "utf16le")],
])("a token after %s is a finding of its own", (_, start) => {
  const findings = scanFile("data", Buffer.concat([start, Buffer.from(TOKEN)]));
  expect(findings.map(({ kind }) => kind)).toContain("embedded secret");
});

test("the repository's remote stays private when the skill is approved from another folder", () => {
  const box = sandbox();
  git(box.project, "remote", "add", "origin", "git@github.com:acme/shop.git");
  staged({ "ship/SKILL.md": skill("ship", "See github.com/acme/shop") }, box);
  expect(box.run(["skills", "approve", "ship"], { cwd: tempFolder() })).toMatchObject(refused("1 finding"));
});

test("an export keeps a repository in the public copy, which cannot become a source", () => {
  const { skills, json, to } = staged();
  json("skills", "approve", "ship");
  json("skills", "export", "ship", "--to", to);
  git(join(to, "ship"), "init");
  expect(skills("export", "ship", "--to", to)).toMatchObject(refused("would be lost"));
  expect(existsSync(join(to, "ship/.git"))).toBe(true);
  expect(skills("add", "ship", "--source", to)).toMatchObject(refused("nothing flows back"));
});

test("the name of a lesson's tool is scanned before it is shared", () => {
  const box = sandbox();
  box.configure({ privateTerms: ["Globex"] });
  play(box, repair("STAGE"));
  using store = box.open();
  const { type, scope, lesson } = store.memories.get(box.json("memory", "list", "--state", "proposed")[0].id);
  const body = {
    type,
    scope,
    content: "Name a stage.",
    tags: [],
    lesson: { ...lesson, key: "k", tool: "globex_deploy", form: { after: { tool: "globex_deploy" } } },
  };
  const { id } = store.memories.apply({ action: "propose", body }, { actor: "agent" });
  box.json("memory", "approve", id);
  expect(box.run(["memory", "share", id])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("private term"),
  });
});
