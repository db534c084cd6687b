import { afterAll, describe, expect, test } from "bun:test";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { failedCall } from "../../src/match/examples.ts";
import { match } from "../../src/match/match.ts";
import { packLessons } from "../../src/match/packs/index.ts";
import { lacks } from "../support/programs.ts";

const root = realpathSync(mkdtempSync(join(tmpdir(), "walls-")));
mkdirSync(join(root, "src"));
for (const file of ["a.txt", "b.txt", "src/a.ts"]) writeFileSync(join(root, file), "cart\n");
const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("<html> gone", { status: 404 }) });
afterAll(() => {
  server.stop(true);
  rmSync(root, { recursive: true });
});

const candidates = packLessons().map(({ lesson }) => ({ lesson, granted: "hint", source: "pack", trust: 0 }));

/** Runs a line as a host does, after the user's own set-up, and gives the packs' answer as "id: words". */
async function answer(shell, run, setup = "") {
  const flags = shell === "zsh" ? ["-f"] : ["-O", "expand_aliases"];
  const env = { PATH: process.env.PATH, HOME: root, LC_ALL: "C", LINE: run };
  const child = Bun.spawn([shell, ...flags, "-c", `exec 2>&1\n${setup}\neval "$LINE"`], { cwd: root, env });
  const [prints, exit] = await Promise.all([new Response(child.stdout).text(), child.exited]);
  const call = failedCall({ run, prints, exit }, { cwd: root, root });
  const [first] = call ? match(candidates, call, () => undefined) : [];
  return first && `${first.candidate.lesson.id}: ${first.say}`;
}

const listen = `require("net").createServer().listen(${server.port}, "127.0.0.1")`;

describe.skipIf(lacks("zsh", "bash", "rg", "jq", "sqlite3", "curl", "git", "node"))("with the real tools", () => {
  test.each([
    ["zsh", "grep -r cart . --include=*.ts", /^zsh-glob: .*`--include=\*.ts`/],
    ["zsh", "cat src/(shop)/a.ts", /^zsh-glob/],
    ["zsh", "grep cart a.txt ~/src/*.go | head", /^zsh-no-match: .*src\/\*.go`/],
    ["zsh", `grep cart a.txt ${root}/src/*.go | head`, /^zsh-no-match/],
    ["zsh", "cat a.txt; echo ===; grep cart b.txt", /^zsh-equals: .*`===`/],
    ["zsh", "cat a.txt; status=$?; grep cart b.txt", /^zsh-status/],
    ["zsh", 'G="git -C src"; $G status', /^zsh-no-split: .*`git -C src`/],
    ["zsh", 'rev=main; git show "$rev:src/a.ts"', /^zsh-modifier/],
    ["zsh", `name=A; mkdir "\${name,,}"`, /^zsh-bash-expansion/],
    ["zsh", `json='{"a":"b\\nc"}'; echo "$json" | jq .a`, /^json-through-echo/],
    ["zsh", 'rg "see `cart" src', /^backtick-unclosed/],
    ["bash", 'rg "see `cart" src', /^backtick-unclosed/],
    ["zsh", "git commit -m 'Keep the user's cart'", /^apostrophe-in-quotes/],
    ["bash", "git commit -m 'Keep the user's cart'", /^apostrophe-in-quotes/],
    ["bash", "cat src/(shop)/a.ts", /^parentheses-in-path/],
    ["bash", "mkdir gone && cd gone && rmdir ../gone && git status", /^directory-deleted/],
    ["bash", "rg 'cart(' src", /^regex-literal-bracket/],
    ["bash", "rg 'cart{' src | head", /^regex-literal-bracket/],
    ["bash", "grep -rE 'cart(' src", /^regex-literal-bracket/],
    ["bash", "grep -r 'cart\\(' src", /^regex-basic-backslash/],
    ["bash", "grep -r 'cart\\(' src | head", /^regex-basic-backslash/],
    ["bash", "rg -E 'a|b' src", /^rg-is-not-grep/],
    ["bash", "rg -t tsx cart src", /^rg-file-type: .*`tsx`/],
    ["bash", "node -e 'console.error(\"old flag\")' 2>&1 | jq .", /^json-with-stderr/],
    ["bash", `curl -s 127.0.0.1:${server.port}/cart | jq .`, /^json-from-curl/],
    ["bash", "jq -n '{a: 1, b: 2}' | head -2 | jq .a", /^json-cut-short/],
    ["bash", "jq -n .scripts.pre-push", /^jq-dash-in-key/],
    ["bash", "sqlite3 :memory: 'select 1 from cart'", /^sqlite-unknown-name: .*`cart`/],
    ["bash", "sqlite3 :memory: 'select cost'", /^sqlite-unknown-name: .*`cost`/],
    ["bash", `node -e '${listen}'`, new RegExp(`^port-taken: .*${server.port}`)],
  ])("%s: wall %# is answered", async (shell, run, wanted) => {
    expect(await answer(shell, run)).toMatch(wanted);
  });

  test.each([
    ["alias cp='cp -i'", "cp a.txt b.txt && node -e 'process.exit(1)'", /^alias-asks/],
    ["z() { __zoxide_z $@ }; alias cd=z", "cd src && git status", /^alias-cd/],
    ["PATH=/none; alias ls=eza", "ls src", /^alias-other-program/],
  ])("after %s, the alias is named", async (setup, run, wanted) => {
    expect(await answer("zsh", run, setup)).toMatch(wanted);
  });

  test.each([
    ["zsh", "ls src/*.go 2>/dev/null"],
    ["zsh", "echo '(eval):1: == not found'; grep none a.txt"],
    ["bash", "grep -r cart . --include=*.ts; echo ==="],
    ["bash", "rg '(?<=a)b' src"],
    ["bash", "jq -n lenght"],
  ])("%s: %s gets no answer", async (shell, run) => {
    expect(await answer(shell, run)).toBeUndefined();
  });
});
