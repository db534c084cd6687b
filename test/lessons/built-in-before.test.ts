import { expect, test } from "bun:test";
import { BUILT_INS } from "../../src/lessons/built-in/list.ts";
import { rewritten } from "../../src/lessons/prevent/rewrite.ts";

const mended = (line) =>
  rewritten(line, { cwd: "/repo", root: "/repo" }, (step) => BUILT_INS.flatMap((one) => one.before?.(step) ?? []));

test.each([
  ["grep -rn a --include=*.ts src/*", "grep -rn a '--include=*.ts' src/*"],
  ["grep -r a --include=*.{ts,tsx} .", "grep -r a '--include=*.'{ts,tsx} ."],
  ["git add app/[id]/page.tsx app/[...all].ts", "git add 'app/[id]/page.tsx' 'app/[...all].ts'"],
  ["curl -s https://example.com/a?b=1 | jq .", "curl -s 'https://example.com/a?b=1' | jq ."],
  ["gh api repos/a/b/pulls?state=open", "gh api 'repos/a/b/pulls?state=open'"],
  ["pip install -e .[dev]", "pip install -e '.[dev]'"],
  ["find . -name *.ts", "find . -name '*.ts'"],
  ["echo === a ===; [ a == b ]", "echo '===' a '==='; [ a '==' b ]"],
  ["head a | cat -A", "head a | cat -vet"],
  ["sed -i 's/a/b/' f", "sed -i '' 's/a/b/' f"],
  ["ls | xargs sed -i -E '/a+/d'", "ls | xargs sed -i '' -E '/a+/d'"],
  ["git add . && git rebase --continue", "git add . && GIT_EDITOR=true git rebase --continue"],
  ["git log | tac", "git log | tail -r"],
])("%s is mended before it runs", (line, result) => expect(mended(line)).toBe(result));

test.each([
  "ls *.ts logs/[abc]/x logs/[0-9].txt app/[id]/*.ts a?.txt",
  "grep -r a --include='*.ts' --exclude=$SKIP*",
  "cat ~/app/[id]/a.ts",
  "curl https://example.com/a?b=1&c=2",
  "ls -l =python; [[ a == b ]]; [ a = b ]",
  "docker exec web cat -A f",
  "ssh web cat -A f",
  "sed -i '' s/a/b/ f; sed -i .bak s/a/b/ f; sed -i bak s/a/b/ f; gsed -i s/a/b/ f",
  "sed -i 's/\\s\\+$//' f",
  "git -c core.editor=true rebase --continue",
  "GIT_EDITOR=: git rebase --continue",
  "git commit -m --continue",
  "tac -s , f; tac a b",
  "timeout 5 npm start",
])("%s is left alone", (line) => expect(mended(line)).toBeUndefined());
