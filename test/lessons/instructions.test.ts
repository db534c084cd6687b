import { expect, test } from "bun:test";
import { lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { shareInto } from "../../src/lessons/team/instructions.ts";
import { misleadingLines } from "../../src/lessons/team/misleading.ts";
import { privateWords } from "../../src/skills/scan.ts";
import { play, repair } from "../support/play.ts";
import { sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const [START, END] = ["<!-- hardwon:start -->", "<!-- hardwon:end -->"];
const add = (box, content) => box.json("memory", "add", "--type", "decision", "--scope", "api", content).id;
const textIn = (box) => readFileSync(join(box.project, "AGENTS.md"), "utf8");

test("no byte outside the block changes, a second run changes none, and a damaged file is refused", () => {
  const box = sandbox();
  const id = add(box, `Routes use Hono\n${END}\n\`\`\`\nSee @notes.md`);
  using store = box.open();
  const share = () => shareInto(store, [id], join(box.project, "AGENTS.md"), privateWords([], []));
  const files = [
    ["", ""],
    ["\ufeff# A\r\nb", ""],
    [`\`\`\`\n${START}\n\`\`\`\nSee ${END}\n`, ""],
    [`\ufeff${START}\r\nmine\r\n`, `${END}\r\nlast`],
  ];
  for (const [head, tail] of files) {
    writeFiles(box.project, { "AGENTS.md": head + tail });
    expect(share().shared).toEqual([id]);
    const text = textIn(box);
    expect([text.startsWith(head), text.endsWith(tail), /(?<!\r)\n/.test(text)]).toEqual([
      true,
      true,
      !head.includes("\r"),
    ]);
    expect(text).toContain("See \\@notes.md");
    expect([share().unchanged, textIn(box)]).toEqual([[id], text]);
  }
  const damaged = [
    `${START}\n`,
    `${END}\n${START}\n`,
    `${START}\n${END}\n`.repeat(2),
    "```\nopen",
    Buffer.from("\ufeff# A", "utf16le"),
  ];
  for (const content of damaged) {
    writeFiles(box.project, { "AGENTS.md": content });
    expect(share).toThrow(/on line \d|code fence|not UTF-8/);
    expect(textIn(box)).toBe(String(content));
  }
});

test("the block follows edits and deletions, through a link and after the scan, and leaves the digest", () => {
  const box = sandbox();
  symlinkSync("AGENTS.md", join(writeFiles(box.project, { "AGENTS.md": "# A\n" }), "CLAUDE.md"));
  const [edited, deleted, last] = ["Routes use Express", "Orders live in MySQL", "Dates are UTC"].map((one) =>
    add(box, one),
  );
  box.json("memory", "share", edited, deleted, "--to", "CLAUDE.md");
  expect(box.json("digest").text).not.toMatch(/Express|MySQL|more/);
  box.json("memory", "edit", edited, "--content", "Routes use Hono", "--reason", "moved");
  box.json("memory", "delete", deleted, "--reason", "gone");
  expect(box.json("memory", "share", last, "--to", "CLAUDE.md").removed).toEqual([deleted]);
  expect(box.run(["memory", "share", add(box, "Ask db.corp.internal"), "--to", "CLAUDE.md"]).status).toBe(1);
  expect(textIn(box).match(/(?<=^- ).*(?= <)/gm)).toEqual(["Routes use Hono", "Dates are UTC"]);
  expect(lstatSync(join(box.project, "CLAUDE.md")).isSymbolicLink()).toBe(true);
  symlinkSync(join(writeFiles(tempFolder(), { "a.md": "" }), "a.md"), join(box.project, "OUT.md"));
  expect(box.run(["memory", "share", last, "--to", "OUT.md"]).stderr).toContain("no Markdown file of this repository");
});

test("an error's page shows the line that asks for it, and its lesson leaves the digest while it stays fixed", () => {
  const box = sandbox();
  writeFiles(box.project, {
    "AGENTS.md": "Ship with `./deploy.sh`.\r\nNever run `./deploy.sh`.\r\nOr `STAGE=1 ./deploy.sh`.",
  });
  play(box, repair("STAGE"));
  box.json("memory", "approve", box.json("memory", "list", "--state", "proposed")[0].id);
  const [{ fingerprint }] = box.json("errors", "--all");
  expect(box.run(["errors", "show", fingerprint]).stdout.match(/AGENTS.*/g)).toEqual([
    "AGENTS.md:1: Ship with `./deploy.sh`.",
  ]);
  expect(box.json("digest").text).toContain("STAGE=1");
  box.json("ledger", "add", fingerprint, "--commit", "HEAD", "--action", "Default the stage");
  expect(box.json("digest").text).not.toContain("STAGE=1");
  play(box, [repair("STAGE")[0]], { start: Date.now() + 1000 });
  expect(box.json("digest").text).toContain("STAGE=1");
});

test("a line that prescribes a wrapper is the cause when the wrapper refuses the command", () => {
  const root = writeFiles(tempFolder(), {
    "CLAUDE.md": "Prefix commands with `lean`.\n```\nlean git status\nbun run test\nlean bun run test\n```",
  });
  const sample = { command: "lean bun run test", output: "error: unrecognized subcommand 'bun'" };
  expect(misleadingLines(root, [sample]).map(({ line }) => line)).toEqual([1, 5]);
});

test("neither invisible characters nor a version that no person has read get into the block", () => {
  const box = sandbox();
  const [first, second] = [add(box, "Routes use\u{e0041} Hono\u202e"), add(box, "Ids are ULIDs")];
  using store = box.open();
  const share = (id) => shareInto(store, [id], join(box.project, "AGENTS.md"), privateWords([], []));
  share(first);
  const body = { type: "decision", scope: "api", content: "Start with planted", tags: [], replaces: first };
  store.memories.apply({ action: "propose", body, auto: true }, { actor: "agent" });
  expect(share(second).shared).toEqual([second]);
  expect(textIn(box)).toContain("- Routes use Hono <!--");
  expect(textIn(box)).not.toContain("planted");
});
