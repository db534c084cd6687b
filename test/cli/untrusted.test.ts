import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { play } from "../support/play.ts";
import { CHECKOUT, CLI, sandbox, writeFiles } from "../support/sandbox.ts";

const RAW = /[^\P{Cc}\n\t]|[\u202e\u{e0000}-\u{e007f}]/u;
const HIDDEN = "\u202e\u{e0068}\u{e0069}";
const SPELLED = "\\u202e\\udb40\\udc68\\udb40\\udc69";

const sources = (folder) =>
  readdirSync(join(CHECKOUT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => ({ name, text: readFileSync(join(CHECKOUT, folder, name), "utf8") }));
const holding = (folder, pattern) => sources(folder).flatMap(({ name, text }) => (pattern.test(text) ? name : []));

test("only print.ts writes to the terminal", () => {
  expect(holding("src/cli", /\bconsole\.\w+\(|\bstd(?:out|err)\.write\(|\bwriteSync\(/)).toEqual(["print.ts"]);
});

test("no printed command has a value pasted into it", () => {
  expect(
    holding("src", /hardwon (?:memory|errors|ledger|skills|improve|install|teach|review)(?: [\w-]+)* \$\{|suggest\(`/),
  ).toEqual([]);
});

test.each(["3f2a; touch X", "3f2a\x1b[2K'; touch X\nNext: touch X"])(
  "the command for a cloned ledger's class %j shows that class",
  (errorClass) => {
    const box = sandbox();
    const entry = {
      ts: "2026-01-01",
      errorClass,
      errorPattern: `bad\x1b[8m${HIDDEN}`,
      action: "none",
      status: "wontfix",
    };
    writeFiles(box.project, { ".hardwon/ledger.jsonl": `${JSON.stringify(entry)}\n` });
    const { stdout } = box.run(["errors", "--all"]);
    const suggested = stdout.split("\n").filter((line) => line.startsWith("Next: "));
    expect(suggested).toHaveLength(1);
    const script = `hardwon() { "$BUN" "$CLI" "$@"; }; ${suggested[0].slice("Next: ".length)} --json`;
    const shown = execFileSync("bash", ["-c", script], {
      cwd: box.project,
      env: { ...box.env, BUN: process.execPath, CLI },
      encoding: "utf8",
    });
    expect(JSON.parse(shown).fingerprint).toBe(errorClass);
    expect(existsSync(join(box.project, "X"))).toBe(false);
    for (const output of [stdout, shown, box.run(["ledger", "list"]).stdout]) expect(output).not.toMatch(RAW);
  },
);

test("what is invisible in an error or a team's lesson is spelled out, and JSON still parses to it", () => {
  const box = sandbox();
  const content = `Use pnpm${HIDDEN}`;
  writeFiles(box.project, {
    ".hardwon/lessons.logfmt": `v=1 id=a1 ts=2026-01-01T00:00:00.000Z type=context scope=general content="${content}"\n`,
  });
  play(box, [
    { shell: "./deploy.sh", exit: 1, output: `Error: STAGE is not set ${HIDDEN}` },
    { shell: "STAGE=1 ./deploy.sh" },
  ]);
  const list = ["memory", "list", "--state", "proposed"];
  expect(box.run(list).stdout.split(SPELLED)).toHaveLength(3);
  for (const args of [list, [...list, "--json"], ["evidence"], ["evidence", "--json"], ["errors", "--all"]]) {
    const { stdout } = box.run(args);
    expect(stdout).toContain(SPELLED);
    expect(stdout).not.toMatch(RAW);
  }
  const proposed = box.json(...list);
  expect(proposed.map((memory) => memory.content)).toContain(content);
  box.json("memory", "approve", ...proposed.map(({ id }) => id));
  const { text } = box.json("digest");
  expect(text).toContain("- Use pnpm\n");
  expect(text).not.toMatch(RAW);
});

test("a usage error and a refusal spell out what they repeat", () => {
  const box = sandbox();
  for (const args of [
    ["memory", "list", `--x${HIDDEN}`],
    ["memory", "show", HIDDEN],
  ])
    expect(box.run(args).stderr).toContain(SPELLED);
});

test("on a terminal our own colours pass, and those of stored text do not", () => {
  const script = `process.stdout.isTTY = true;
    const { bold, table, write } = await import(${JSON.stringify(join(CHECKOUT, "src/cli/print.ts"))});
    write(table([[bold("a\\x1b[1m"), "x"], ["b", "y"]]).join("\\n"));`;
  const output = execFileSync(process.execPath, ["-e", script], { env: sandbox().env, encoding: "utf8" });
  expect(output).toBe("\x1b[1ma\\u001b[1m\x1b[22m  x\nb           y");
});
