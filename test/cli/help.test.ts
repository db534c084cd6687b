import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { quickCli } from "../support/quick-cli.ts";
import { sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const box = sandbox();

test("the help leads with the commands of daily use, and groups the rest", () => {
  const [, daily, rest] = /\nCommands:\n(.*?)\n\n(.*)/s.exec(box.run(["--help"]).stdout);
  expect(daily.match(/(?<=^ {2})[a-z]+/gm)).toEqual([
    "review",
    "report",
    "teach",
    "learn",
    "draft",
    "viewer",
    "status",
  ]);
  expect(rest).toMatch(/^Setting up:\n {2}install/);
});

test("`help` takes a command and its subcommand", () => {
  expect(box.run(["help", "memory"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Usage: hardwon memory ["),
  });
  expect(box.run(["help", "memory", "approve"]).stdout).toContain("Usage: hardwon memory approve");
});

test("a mistyped command gets a suggestion, and none at all gives the status", () => {
  expect(box.run(["stauts"])).toMatchObject({ status: 2, stderr: expect.stringContaining("Did you mean status?") });
  expect(box.json()).toHaveProperty("store", box.home);
});

test("`memory add` needs only the text", () => {
  const { id } = box.json("memory", "add", "Use pnpm, never npm");
  expect(box.json("memory", "show", id)).toMatchObject({ state: "active", type: "preference", scope: "general" });
});

/** Each loads the script, and prints what Tab offers after `hardwon memory appr`. */
const ASK = {
  bash: `_get_comp_words_by_ref() { cur=appr prev=memory words=(hardwon memory appr) cword=2; }
    source <(hardwon completion bash); COMP_WORDS=(hardwon memory appr) COMP_CWORD=2 COMP_LINE="hardwon memory appr"
    $(complete -p hardwon | sed -E 's/.*-F ([^ ]+).*/\\1/'); echo "\${COMPREPLY[@]}"`,
  zsh: `compdef() { :; }; _describe() { print -l -- $completions; }; source <(hardwon completion zsh)
    words=(hardwon memory appr) CURRENT=3; _hardwon`,
  fish: `hardwon completion fish | source; complete --do-complete "hardwon memory appr"`,
};

for (const [shell, script] of Object.entries(ASK)) {
  test.skipIf(!Bun.which(shell) && process.env.CI !== "true")(
    `completion works in ${shell}, where that is installed`,
    () => {
      const bin = writeFiles(tempFolder(), { hardwon: `#!/bin/sh\nexec '${process.execPath}' '${quickCli()}' "$@"\n` });
      const { stdout } = spawnSync(shell, ["-c", script], {
        env: { ...box.env, PATH: `${bin}:${box.env.PATH}` },
        encoding: "utf8",
      });
      expect(stdout).toMatch(/^approve\b/);
    },
  );
}
