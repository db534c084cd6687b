import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { alreadyAdvises } from "../../src/lessons/infer/already-advised.ts";

const PACKS = join(import.meta.dir, "../../packs");
const lessons = readdirSync(PACKS).flatMap((name) => parse(readFileSync(join(PACKS, name), "utf8")));
const lesson = (id) => lessons.find((one) => one.id === id);

const replace = (instead, text) => ({ kind: "replace", text, instead });
const quote = { kind: "quote", text: "'a*'", instead: "a*" };

test.each([
  ["zsh-glob", quote],
  ["zsh-equals", quote],
  ["backticks-in-quotes", quote],
  ["git-bash-paths", quote],
  ["zsh-status", replace("status=$?", "rc=$?")],
  ["bsd-sed-in-place", replace("-i", '-i ""')],
  ["bsd-cat", replace("-A", "-et")],
  ["bsd-grep", replace("-oP", "-oE")],
  ["bsd-grep", { kind: "drop", text: "-oP" }],
  ["bsd-date", replace("-d yesterday", "-v-2d")],
  ["bsd-readlink", replace("readlink -f", "realpath")],
  ["no-timeout", { kind: "drop", text: "timeout -k 5 60", wrapper: true }],
  ["no-coreutils", replace("sha256sum", "shasum -a 256")],
  ["kept-directory", { kind: "directory", text: "." }],
  ["kept-directory", { kind: "drop", text: "cd web" }],
  ["git-editor", { kind: "prefix", text: "GIT_EDITOR=:" }],
  ["pager", { kind: "flag", text: "--no-pager" }],
  ["powershell-policy", replace("npm", "npm.cmd")],
  ["powershell-unix", replace("head -5", "Select-Object -First 5")],
  ["sandbox-git", { kind: "option", name: "unsandboxed", text: "true" }],
  ["search-tool-gone", { kind: "shell", text: "rg cart" }],
  ["git-index-lock", { kind: "first", text: "git status" }],
])("%s already says %j", (id, change) => expect(alreadyAdvises(lesson(id), [change])).toBe(true));

test.each([
  ["bsd-sed-in-place", replace("sed", "gsed")],
  ["bsd-sed-in-place", quote],
  ["bsd-grep", replace("grep", "rg")],
  ["no-timeout", replace("timeout", "gtimeout")],
  ["no-coreutils", { kind: "first", text: "brew install coreutils" }],
  ["kept-directory", { kind: "directory", text: "web" }],
  ["sandbox-network", { kind: "flag", text: "--offline" }],
  ["sandbox-git", { kind: "option", name: "timeout", text: "600" }],
])("%s does not say %j", (id, change) => expect(alreadyAdvises(lesson(id), [change])).toBe(false));

test("a fix with one more change is another fix", () =>
  expect(alreadyAdvises(lesson("zsh-glob"), [quote, replace("grep", "rg")])).toBe(false));
