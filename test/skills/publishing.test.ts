import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { filesIn, git, repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";
import { PLANTED, refused, skill, staged, TOKEN } from "./support.ts";

test("a skill with a token, an internal host and a client's name cannot leave until it is clean", () => {
  const { skills, json, to, source, stage, privateFolder } = staged(PLANTED);
  const scan = skills("scan", "ship", "--json");
  expect(scan.status).toBe(1);
  expect(JSON.parse(scan.stdout).findings.map(({ file, line, kind }) => `${file}:${line} ${kind}`)).toEqual([
    "SKILL.md:6 private term",
    "SKILL.md:6 private host",
    "scripts/go.sh:2 token",
  ]);
  expect(skills("approve", "ship")).toMatchObject(refused("3 findings"));
  expect(skills("export", "ship", "--to", to)).toMatchObject(refused("3 findings"));

  const sanitized = skills("sanitize", "ship");
  expect(sanitized.stdout).toContain("+login <TOKEN>");
  expect(scan.stdout + sanitized.stdout).not.toContain(TOKEN.slice(4, 12));
  expect(skills("export", "ship", "--to", to)).toMatchObject(refused("not approved"));
  expect(json("skills", "approve", "ship")).toMatchObject({
    by: expect.any(String),
    hash: expect.stringMatching(/^[0-9a-f]{64}$/),
  });
  json("skills", "export", "ship", "--to", to, "--check-only");
  expect(existsSync(to)).toBe(false);

  json("skills", "export", "ship", "--to", to);
  expect(Object.keys(filesIn(to))).toEqual(["ship/SKILL.md", "ship/scripts/go.sh", "skills-index.json"]);
  expect(JSON.stringify(filesIn(to))).not.toMatch(/ghp_|acme|Globex/i);
  expect(statSync(join(to, "ship/scripts/go.sh")).mode & 0o100).toBeTruthy();
  expect(filesIn(source)).toEqual(PLANTED);
  expect(readFileSync(join(privateFolder, "events.logfmt"), "utf8")).toMatch(
    /ev=skill_export name=ship .*approved_by=/,
  );
  expect(stage()).toMatchObject({ origin: "external-private", stage: "exported", drift: [] });
});

test.each(["source", "staging", "candidates"])("one byte changed in %s after approval blocks the export", (tier) => {
  const { skills, json, to, source, privateFolder, stage } = staged(PLANTED);
  json("skills", "sanitize", "ship");
  json("skills", "approve", "ship");
  appendFileSync(join(tier === "source" ? source : join(privateFolder, tier), "ship/SKILL.md"), " ");
  expect(skills("export", "ship", "--to", to).status).toBe(1);
  expect(existsSync(to)).toBe(false);
  expect(stage().drift).toContain("it has changed since it was approved");
});

test("a person can waive a finding or edit the candidate, and an agent can neither waive nor approve", () => {
  const { run, skills, json, to } = staged(PLANTED);
  const [term] = JSON.parse(skills("scan", "ship", "--json").stdout).findings;
  const waive = ["skills", "waive", "ship", term.id, "--reason", "They agreed to be named"];
  for (const args of [waive, ["skills", "approve", "ship"]])
    expect(run(args, { env: { HARDWON_AGENT: "1" } })).toMatchObject(refused("agent's shell"));
  json(...waive);
  appendFileSync(join(json("skills", "sanitize", "ship").path, "SKILL.md"), "My own line.\n");
  json("skills", "sanitize", "ship");
  json("skills", "approve", "ship");
  json("skills", "export", "ship", "--to", to);
  expect(filesIn(to)["ship/SKILL.md"]).toEndWith("Ship Globex Corp's app to <PRIVATE_HOST>\nMy own line.\n");
});

test("an export neither flows back nor writes over what it did not write", () => {
  const { skills, json, to, source, privateFolder } = staged();
  json("skills", "approve", "ship");
  for (const place of [source, join(privateFolder, "staging")])
    expect(skills("export", "ship", "--to", place)).toMatchObject(refused("backwards"));
  writeFiles(to, { "ship/notes.md": "mine" });
  expect(skills("export", "ship", "--to", to)).toMatchObject(refused("would be lost"));
  expect(filesIn(to)).toEqual({ "ship/notes.md": "mine" });
});

test("a sync reports each skill, and one failure does not stop the rest", () => {
  const names = ["gone", "linked", "off", "ship", "new"];
  const box = staged(Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skill(name)])));
  for (const name of names)
    box.json("skills", "add", name, "--source", box.source, ...(name === "off" ? ["--no-sync"] : []));
  rmSync(join(box.source, "gone"), { recursive: true });
  symlinkSync(join(writeFiles(tempFolder(), { key: "outside" }), "key"), join(box.source, "linked/key"));
  const sync = (...flags) => box.skills("sync", "--all-from-manifest", "--json", ...flags);
  const expected = { ship: "unchanged", gone: "missing-source", linked: "error", off: "skipped", new: "synced" };
  const statuses = ({ results }) => Object.fromEntries(results.map(({ name, status }) => [name, status]));

  const before = filesIn(box.home);
  expect(statuses(JSON.parse(sync("--check-only").stdout))).toEqual(expected);
  expect(filesIn(box.home)).toEqual(before);
  const { ino } = statSync(join(box.privateFolder, "staging/ship"));
  expect(sync("--changed-only").status).toBe(1);
  expect(statuses(JSON.parse(filesIn(box.privateFolder)["sync-report.json"]))).toEqual(expected);
  expect(statSync(join(box.privateFolder, "staging/ship")).ino).toBe(ino);
  expect(Object.keys(filesIn(join(box.privateFolder, "staging")))).toEqual([
    ".gitignore",
    ".npmignore",
    "new/SKILL.md",
    "ship/SKILL.md",
  ]);
});

test("an environment variable overrides the source root, and --as renames the skill on its way out", () => {
  const { run, json, source, to } = staged();
  json("skills", "add", "ship", "--source", source, "--as", "deploy");
  const env = { HARDWON_SKILLS_SOURCE: writeFiles(tempFolder(), { "ship/SKILL.md": skill("ship", "Elsewhere.") }) };
  for (const args of [
    ["sync", "--skill", "deploy"],
    ["approve", "deploy"],
    ["export", "deploy", "--to", to],
  ])
    expect(run(["skills", ...args], { env }).status).toBe(0);
  expect(filesIn(to)["deploy/SKILL.md"]).toBe(skill("deploy", "Elsewhere."));
});

test("staging can be neither committed nor packed, even from a store inside a repository", () => {
  const project = repository({ "package.json": '{"name": "x", "version": "1.0.0"}' });
  staged(PLANTED, sandbox({ project, home: join(project, "store") })).json("skills", "sanitize", "ship");
  const packed = spawnSync("npm", ["pack", "--dry-run", "--json", "--offline"], {
    cwd: project,
    encoding: "utf8",
  }).stdout;
  for (const listing of [git(project, "status", "--porcelain", "-uall"), packed]) {
    expect(listing).toContain("source-index.json");
    expect(listing).not.toMatch(/staging|candidates/);
  }
});

describe("a refusal writes nothing", () => {
  const box = staged({
    "ship/SKILL.md": skill("ship"),
    "unlisted/SKILL.md": skill("unlisted"),
    "leaky/SKILL.md": skill("leaky"),
  });
  symlinkSync(writeFiles(tempFolder(), { "SKILL.md": skill("escape") }), join(box.source, "escape"));
  symlinkSync("../unlisted/SKILL.md", join(box.source, "leaky/other.md"));
  test.each([
    [["add", "../ship", "--source", box.source], "plain folder name", 1],
    [["add", "ship", "--source", box.source, "--as", "../x"], "public name", 1],
    [["draft", "../x", "--scope", "a"], "name must be", 1],
    [["scan", ".."], "plain folder name", 1],
    [["add", "escape", "--source", box.source], "leaves the source", 1],
    [["add", "leaky", "--source", box.source], "symbolic link", 1],
    [["sync", "--skill", "unlisted"], "not listed", 1],
    [["sync"], "exactly one", 2],
    [["sync", "--skill", "ship", "--all-from-manifest"], "exactly one", 2],
    [["export", "--to", box.to], "missing required argument", 2],
  ])("skills %j", (args, cause, status) => {
    const before = filesIn(box.home);
    expect(box.skills(...args)).toMatchObject(refused(cause, status));
    expect(filesIn(box.home)).toEqual(before);
  });

  test.each([
    [undefined, "no manifest"],
    ["{", "not valid JSON"],
    ['{"skills": [{"source": "../up", "target": "up", "root": "/"}]}', "plain folder name"],
    ['{"version": 2}', "format version 2"],
  ])("the manifest %j", (manifest, cause) => {
    const { home, run } = sandbox();
    const files = manifest ? { "skills/source-index.json": manifest } : { other: "" };
    writeFiles(home, files);
    expect(run(["skills", "sync", "--all-from-manifest"])).toMatchObject(refused(cause));
    expect(filesIn(home)).toEqual(files);
  });
});

test.each([
  ["a byte order mark and CRLF", Buffer.from(`\ufeff${skill("ship").replaceAll("\n", "\r\n")}`), []],
  ["UTF-16 and a token", Buffer.from(`\ufeff${skill("ship", TOKEN)}`, "utf16le"), ["token"]],
  ["no front matter", "# Ship\n", ["front matter"]],
  ["no description", "---\nname: ship\n---\n", ["front matter"]],
  ["another name", skill("other"), ["front matter"]],
])("a SKILL.md with %s", (_, content, kinds) => {
  const { skills } = staged({ "ship/SKILL.md": content });
  expect(JSON.parse(skills("scan", "ship", "--json").stdout).findings.map(({ kind }) => kind)).toEqual(kinds);
});

test("a file's name, a binary file and the repository's remote are findings too", () => {
  const box = sandbox();
  git(box.project, "remote", "add", "origin", "git@github.com:acme/shop.git");
  const files = {
    "ship/SKILL.md": skill("ship", "See https://github.com/acme/shop/wiki"),
    "ship/globex-corp.md": "x",
    "ship/logo.png": Buffer.of(137, 80, 0, 0, 1),
  };
  const { findings } = JSON.parse(staged(files, box).skills("scan", "ship", "--json").stdout);
  expect(findings.map(({ kind }) => kind)).toEqual([
    "repository remote",
    "private term in a file's name",
    "binary file",
  ]);
});

test("a draft holds a scope's active memories, and never replaces a skill", () => {
  const { json, run } = sandbox();
  json("memory", "add", "--type", "decision", "--scope", "deploy", "Deploy from main only");
  json("memory", "add", "--type", "decision", "--scope", "auth", "Signed cookies");
  const { path } = json("skills", "draft", "ship", "--scope", "deploy");
  expect(readFileSync(path, "utf8")).toMatch(
    /^---\nname: ship\ndescription: .+\n---\n[\s\S]*- Deploy from main only\n$/,
  );
  writeFileSync(path, skill("ship"));
  expect(run(["skills", "draft", "ship", "--scope", "deploy"])).toMatchObject(refused("already exists"));
  expect(readFileSync(path, "utf8")).toBe(skill("ship"));
  expect(json("skills", "add", "ship")).toMatchObject({
    source: "ship",
    target: "ship",
    sync: true,
    publicCandidate: true,
  });
});
