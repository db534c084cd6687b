import { expect, test } from "bun:test";
import { linkSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { lookAt } from "../../src/hosts/look/index.ts";
import { lacks } from "../support/programs.ts";
import { tempFolder, writeFiles } from "../support/sandbox.ts";

const outside = writeFiles(tempFolder(), { "far.md": "", "package.json": '{"scripts": {"far": ""}}' });
const root = writeFiles(tempFolder(), {
  "package.json": '{"scripts": {"build": ""}}',
  Makefile: "CC := cc\n.PHONY: all\nall test: build\n\techo a: b\n%.o: %.c\n",
  justfile: "set shell := ['sh']\nname := 'a'\n@lint path='.':\n  true\n",
  ".env": 'A=1\nexport B="x\nINSIDE=y"\n# C=1\nEMPTY=\n',
  "docs/guide.md": "",
  "web/docs/guide.md": "",
  "web/node_modules/left/guide.md": "",
  "linked/file": "",
  "piped/file": "",
});
symlinkSync(outside, join(root, "away"));
symlinkSync(join(outside, "package.json"), join(root, "linked/package.json"));
Bun.spawnSync(["mkfifo", join(root, "piped/package.json")]);

function ask(question: string, at = root) {
  const [kind, name, dir = "."] = question.split(" ");
  return lookAt(at, () => ({}))({ kind, name, dir });
}

test.each<[string, string[] | undefined]>([
  ["files guide.md", ["docs/guide.md", "web/docs/guide.md"]],
  ["files uide.md", []],
  ["files web/*", ["web/docs", "web/node_modules"]],
  ["files far.md", []],
  ["scripts npm web/docs", ["build"]],
  ["scripts npm linked", undefined],
  ["scripts npm piped", undefined],
  ["scripts make", ["all", "test"]],
  ["scripts make web", undefined],
  ["scripts just web", ["lint"]],
  ["scripts other", undefined],
  ["variables .env", ["A", "B"]],
])("%s", (question, answer) => expect(ask(question)).toEqual(answer));

test.skipIf(lacks("git"))(
  "a search that gives up does not say nowhere, and finds what git tracks",
  () => {
    const large = writeFiles(tempFolder(), { seed: "", "a/b/c/deep.md": "" });
    for (let folder = 0; folder < 21; folder++) {
      mkdirSync(join(large, `f${folder}`));
      for (let file = 0; file < 1000; file++) linkSync(join(large, "seed"), join(large, `f${folder}/${file}`));
    }
    expect(ask("files deep.md", large)).toBeUndefined();
    Bun.spawnSync(["sh", "-c", "git init -q && git add a"], { cwd: large });
    expect(ask("files deep.md", large)).toEqual(["a/b/c/deep.md"]);
    expect(ask("files absent.md", large)).toBeUndefined();
  },
  30_000,
);
