import { describe, expect, test } from "bun:test";
import { appendFileSync, existsSync, lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "jsonc-parser";
import { Bridge } from "../../src/hosts/bridge.ts";
import { play, repair } from "../support/play.ts";
import { CHECKOUT, git, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

/** A PATH with a program that only knows its version. */
const withHost = (name, version) => ({
  env: { PATH: `${writeFiles(tempFolder(), { [name]: `#!/bin/sh\necho ${version}\n` })}:/usr/bin:/bin` },
});
const NO_HOSTS = { env: { PATH: "/usr/bin:/bin" } };

describe("install", () => {
  test.each([
    ["an empty object", "{}"],
    ["no list", '{\n  // my model\n  "model": "a/b" // keep\n}\n'],
    ["a list on one line", '{ "plugin": ["a", ["b", { "x": 1 }]], "model": "a/b" }'],
    ["the list only in a comment", '{\n  // "plugin": ["old"],\n  "model": "a/b"\n}\n'],
    ["the list given twice", '{ "plugin": ["unread"], "plugin": ["a"] }'],
    ["an empty list", '{\n  "plugin": []\n}\n'],
    ["a list with only a comment", '{\n  "plugin": [\n    // "old"\n  ]\n}\n'],
    [
      "comments and trailing commas",
      '{\n  "plugin": [\n    "a", // first\n    /* off: "c" */\n    "b", // last\n  ],\n}\n',
    ],
    ["tabs, CRLF and a byte order mark", '\ufeff{\r\n\t"plugin": [\r\n\t\t"a" // why\r\n\t]\r\n}\r\n'],
  ])("keeps a config with %s, does nothing twice, and is reversed to the byte", (_, original) => {
    const { project, json } = sandbox();
    const path = join(writeFiles(project, { "opencode.jsonc": original }), "opencode.jsonc");
    const value = (text) => parse(text.replace("\ufeff", ""));
    expect(json("install", "opencode", "--dry-run").changed).toBe(true);
    expect(readFileSync(path, "utf8")).toBe(original);

    json("install", "opencode");
    const installed = readFileSync(path, "utf8");
    expect(value(installed)).toEqual({ ...value(original), plugin: [...(value(original).plugin ?? []), CHECKOUT] });
    for (const comment of original.match(/\/\/.*|\/\*.*\*\//g) ?? []) expect(installed).toContain(comment);
    expect(json("install", "opencode").changed).toBe(false);
    expect(readFileSync(path, "utf8")).toBe(installed);

    json("uninstall");
    expect(readFileSync(path, "utf8")).toBe(original);
  });

  test("opencode 1 gets an entry in tui.json too, which version 2 does not need", () => {
    const { user, run, json } = sandbox();
    const path = join(writeFiles(user, { ".config/opencode/tui.json": '{"theme": "x"}' }), ".config/opencode/tui.json");
    run(["install", "opencode", "--global"], withHost("opencode", "2.2.5"));
    expect(readFileSync(path, "utf8")).toBe('{"theme": "x"}');
    run(["install", "opencode", "--global"], withHost("opencode", "1.19.5"));
    expect(parse(readFileSync(path, "utf8"))).toEqual({ theme: "x", plugin: [CHECKOUT] });
    json("uninstall", "opencode", "--global");
    expect(readFileSync(path, "utf8")).toBe('{"theme": "x"}');
  });

  test("finds the hosts on the PATH, and uninstall removes the files that it made but keeps the data", () => {
    const box = sandbox();
    play(box, repair("STAGE"));
    expect(box.run(["install"], NO_HOSTS)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("hardwon install opencode"),
    });
    box.run(["install"], withHost("pi", "1.10.0"));
    expect(git(box.project, "status", "--porcelain")).toBe("?? .pi/");
    box.json("uninstall");
    expect(readdirSync(box.project)).toEqual([".git"]);
    expect(box.json("memory", "list", "--state", "proposed")).toHaveLength(1);
  });

  test("--global writes through a link, and mends an entry whose folder has gone", () => {
    const { user, json, run } = sandbox();
    writeFiles(user, { "dotfiles/pi.json": '{ "packages": ["/moved/hardwon"] }', ".pi/agent/models.json": "{}" });
    const link = join(user, ".pi/agent/settings.json");
    symlinkSync(join(user, "dotfiles/pi.json"), link);
    expect(run(["status", "--check"], NO_HOSTS)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/names \/moved\/hardwon[\s\S]*Next: hardwon install pi --global\n/),
    });
    json("install", "pi", "--global");
    expect([lstatSync(link).isSymbolicLink(), JSON.parse(readFileSync(link, "utf8"))]).toEqual([
      true,
      { packages: [CHECKOUT] },
    ]);
  });

  test("mends the entry itself, with its options, and not a comment that repeats it", () => {
    const { project, json } = sandbox();
    const config = (spec) => `{\n  // was "/moved/hardwon"\n  "plugin": [["${spec}", { "autoApprove": "all" }]]\n}`;
    writeFiles(project, { "opencode.jsonc": config("/moved/hardwon") });
    json("install", "opencode");
    expect(readFileSync(join(project, "opencode.jsonc"), "utf8")).toBe(config(CHECKOUT));
  });

  test.each([
    ["a file URL", (folder) => pathToFileURL(folder).href],
    ["~", () => "~/my tools"],
  ])("knows a copy that is named by %s, and adds no second one", (_, specOf) => {
    const { user, json } = sandbox();
    const settings = JSON.stringify({ packages: [specOf(join(user, "my tools"))] });
    writeFiles(user, { "my tools/package.json": '{ "name": "hardwon" }', ".pi/agent/settings.json": settings });
    expect(json("install", "pi", "--global").changed).toBe(false);
  });

  test.each([
    ['{ "username": "René" }', "not UTF-8"],
    ['{\n  "model": \n}', "line 3"],
    ['{ "plugin": "a" }', "not a list"],
    ["[]", "JSON object"],
  ])("refuses the config %j by name, and leaves it alone", (original, cause) => {
    const { project, run } = sandbox();
    writeFiles(project, { "opencode.json": Buffer.from(original, "latin1") });
    expect(run(["install", "opencode"])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(readFileSync(join(project, "opencode.json"), "latin1")).toBe(original);
  });
});

describe("status", () => {
  test("leads a new user on with one command at a time, and makes no store", () => {
    const box = sandbox();
    const host = withHost("opencode", "2.2.5");
    const next = () => box.run([], host).stdout.match(/^Next: .*/gm);
    expect(next()).toEqual(["Next: hardwon install --global"]);
    expect(existsSync(box.home)).toBe(false);
    box.run(["install", "--global"], host);
    expect(box.run(["status"], host).stdout).toContain("2.2.5; last loaded never, last result never");
    expect(next()).toEqual(["Next: opencode"]);
    play(box, repair("STAGE"));
    expect(next()).toEqual(["Next: hardwon review"]);
    expect(box.run(["status", "--check"], host).status).toBe(0);
  });

  test("names bad settings and damaged lines, and --check then fails", () => {
    const box = sandbox();
    play(box, repair("STAGE"));
    box.configure({ autoApprove: "sometimes" });
    using store = box.open();
    appendFileSync(join(store.project.folder, "journal.logfmt"), "not a record\n");
    expect(box.json("status").problems).toEqual([
      expect.stringMatching(/config\.json.*autoApprove/),
      expect.stringMatching(/journal\.logfmt has 1 damaged line/),
    ]);
    expect(box.run(["status", "--check"]).status).toBe(1);
  });

  test("shows a hook's error, of which the user got one warning", async () => {
    const box = sandbox();
    const warnings = [];
    process.env.HARDWON_HOME = box.home;
    const bridge = new Bridge({ host: "pi", directory: box.project, notify: (message) => warnings.push(message) });
    delete process.env.HARDWON_HOME;
    bridge.handle({ id: "a" }, { type: "turn" });
    const failing = bridge.hook("tool_result", () => Promise.reject(new Error("the disk is on fire")));
    expect([await failing(), await failing()]).toEqual([undefined, undefined]);
    bridge.close();
    expect(warnings).toEqual([expect.stringContaining("the disk is on fire")]);
    expect(box.json("status").problems).toEqual([expect.stringMatching(/tool_result.* pi .*the disk is on fire/)]);
    expect(box.json("errors", "--all")).toMatchObject([
      { message: expect.stringContaining("the disk is on fire"), count: 2 },
    ]);
  });
});

test("every command's help has an example, and wrong usage is exit code 2", () => {
  const { run } = sandbox();
  const visit = (path) => {
    const { stdout, status } = run([...path, "--help"]);
    expect([path, status, stdout]).toEqual([
      path,
      0,
      expect.stringMatching(new RegExp(`Example:\\n  hardwon ${path.join(" ")}`)),
    ]);
    const names =
      stdout
        .split("Commands:\n")[1]
        ?.split("\nExample:")[0]
        .match(/^ {2}[a-z]+/gm) ?? [];
    for (const name of names.map((line) => line.trim())) if (name !== "help") visit([...path, name]);
  };
  visit([]);
  expect(run(["--version"]).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect([["nonsense"], ["memory", "add"], ["evidence", "--level", "loud"]].map((args) => run(args).status)).toEqual([
    2, 2, 2,
  ]);
}, 180_000);
