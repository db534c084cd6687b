import { expect, test } from "bun:test";
import { join } from "node:path";
import { play, repair } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { quickCli } from "../support/quick-cli.ts";
import { sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";

test("review refuses with no terminal, and in an agent's shell", () => {
  const { run } = sandbox();
  expect(run(["review"], { input: "a" })).toMatchObject({ status: 1, stderr: expect.stringContaining("a terminal") });
  expect(run(["review"], { env: { HARDWON_AGENT: "1" } }).stderr).toContain("an agent's shell");
});

test.skipIf(lacks("tmux"))("in a terminal, only a key that is meant for the draft on screen decides it", async () => {
  const box = sandbox();
  for (const name of ["deploy", "seed", "publish"]) play(box, repair(name.toUpperCase(), `./${name}.sh`));
  using store = box.open();
  const inState = (state) => store.memories.project.index.list({ states: [state] });
  // It saves as Notepad does, with a byte order mark and CRLF.
  const script = String.raw`#!/bin/sh
rest=$(grep -v '^  say: ' $1)
printf '\357\273\277%s\r\n  say: "Caf\303\251 \033[2J first"\r\n' "$rest" >$1`;
  const editor = writeFiles(tempFolder(), { edit: script });
  using term = terminal([process.execPath, quickCli(), "review"], box.project, {
    ...box.env,
    EDITOR: join(editor, "edit"),
  });

  term.keys("a");
  const first = await term.shows("Draft 1 of 3");
  expect(first).toMatch(/as a rewrite, for this project\n( .*\n)+ +\$ \.\/\w+.sh\n +→ \w+=1 \.\/\w+.sh/);
  expect(first).toMatch(/Why\n[\s\S]*What failed\n +\$ \.\/\w+.sh\n +Error: [\s\S]*What worked/);
  await term.read();
  term.paste("a");
  await term.read();
  term.keys("-l", "and a");
  await term.read();
  expect(inState("proposed")).toHaveLength(3);

  await term.hold("a");
  await term.shows(/Approved \S+ as a rewrite[\s\S]*Draft 2 of 3/);
  await term.answer("e", "Café \\u001b[2J first");
  expect(inState("active")).toMatchObject([{ id: /of 3 · (\S+)/.exec(first)[1], granted: "rewrite" }]);
  await term.answer("r", "Draft 3 of 3");
  term.keys("C-c");
  await term.shows(/1 draft still waiting.\nExit 0/);
  expect(inState("rejected")).toMatchObject([{ content: "Café \x1b[2J first" }]);
});
