import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { formSchemas } from "../src/match/form.ts";
import { settingsFrom } from "../src/runtime/settings.ts";
import { decodeLine } from "../src/store/log.ts";
import { quickCli } from "./support/quick-cli.ts";
import { CHECKOUT, git, repository, sandbox, tempFolder, writeFiles } from "./support/sandbox.ts";

const read = (page) => readFileSync(join(CHECKOUT, page), "utf8");
const PAGES = [
  "README.md",
  ...readdirSync(join(CHECKOUT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const BLOCK = /^```(\w*)\n(.*?)^```/gms;
const spansIn = (text) => [...text.replace(BLOCK, "").matchAll(/`([^`]+)`/g)].map(([, span]) => span);
const flagsIn = (text) => [...new Set(text.match(/(?<![\w-])--[a-z][\w-]*/g))].sort();

/** A clone with a remote, and `hardwon` on the PATH and as a package. */
function machine() {
  const [remote, project, bin] = [tempFolder(), tempFolder(), tempFolder()];
  git(remote, "clone", "--bare", repository({ ".gitignore": "node_modules\n" }), ".");
  git(project, "clone", remote, ".");
  mkdirSync(join(project, "node_modules"));
  symlinkSync(CHECKOUT, join(project, "node_modules/hardwon"));
  writeFiles(bin, { hardwon: `#!/bin/sh\nexec "${process.execPath}" "${quickCli()}" "$@"\n` });
  const box = sandbox({ project });
  writeFiles(box.user, { ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n" });
  const env = { ...box.env, PATH: `${bin}:/usr/bin:/bin` };
  const printed = [];
  function exec(program, ...args) {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd: project, env, encoding: "utf8" });
    expect({ args, status, stderr }).toMatchObject({ status: 0 });
    printed.push(stdout);
  }
  return { ...box, exec, printed };
}

/** How each kind of example is run. One whose first line names a file has been saved under that name. */
const RUN = {
  sh(box, text) {
    // The tests of the first run and CI itself run these.
    const scripts = [...text.matchAll(/^npm (\w+)/gm)].map(([, name]) => name);
    if (scripts.length > 0) expect(Object.keys(manifest.scripts)).toEqual(expect.arrayContaining(scripts));
    else box.exec("bash", "-ec", text);
  },
  yaml(box, text, file) {
    if (text.includes("say:")) expect(box.json("lessons", "test", file).failed).toBe(0);
    else expect(box.json("replay", file, "--update").scenarios).toHaveLength(1);
  },
  js: (box, _, file) => box.exec(process.execPath, file),
  ts(box, _, file) {
    box.exec(process.execPath, file);
    expect(box.json("evidence")).not.toEqual([]);
  },
  json(box, text, file) {
    if ("format" in JSON.parse(text)) expect(box.json("memory", "import", file).imported).toBe(1);
    else expect(settingsFrom(JSON.parse(text), "the manual")).toMatchObject(JSON.parse(text));
  },
  text(box, text) {
    if (text.startsWith("v=")) expect(decodeLine(text, "the manual")).toBeDefined();
    else expect(box.printed.join("")).toContain(text);
  },
};

test.each(PAGES.filter((page) => read(page).includes("```")))("the examples of %s work, in their order", (page) => {
  const box = machine();
  for (const [, kind, text] of read(page).matchAll(BLOCK)) {
    const file = /^(?:#|\/\/) (\S+\.\w+)\n/.exec(text)?.[1] ?? `example.${kind}`;
    writeFiles(box.project, { [file]: text });
    RUN[kind](box, text, file);
  }
});

describe("the reference", () => {
  /** Every command that does something, with its flags, as `help` shows them. */
  function commandsBelow(box, path = []) {
    const { stdout } = box.run(["help", ...path]);
    const sections = stdout.split(/\n(?=\S[^\n]*:\n)/);
    const listed = (title) =>
      sections.filter((one) => title.test(one)).flatMap((one) => one.match(/^ {2}\S.*?(?= {2}|$)/gm) ?? []);
    const names = listed(/^(?!Usage|Options|Global|Arguments|Example)/).map((line) => line.trim().split(" ")[0]);
    const below = names
      .filter((name) => !["help", "complete"].includes(name))
      .flatMap((name) => commandsBelow(box, [...path, name]));
    const flags = flagsIn(listed(/^Options/).join(" ")).filter((flag) => flag !== "--help");
    return path.length > 0 && (below.length === 0 || flags.length > 0) ? [[path.join(" "), flags], ...below] : below;
  }

  test("has every command with its flags, and the manual names no other", () => {
    const commands = Object.fromEntries(commandsBelow(sandbox()));
    const entries = [...read("docs/commands.md").matchAll(/^- `([a-z]+(?: [a-z]+)?)([^`]*)`/gm)];
    expect(Object.fromEntries(entries.map(([, name, rest]) => [name, flagsIn(rest)]))).toEqual(commands);

    const isKnown = (line) => {
      const name = Object.keys(commands).findLast((one) => `${line} `.startsWith(`hardwon ${one} `));
      return name
        ? flagsIn(line).every((flag) => commands[name].includes(flag))
        : /^hardwon (?:help|--version|improve$)/.test(line);
    };
    const lines = [...PAGES, "CHANGELOG.md"].flatMap((page) => spansIn(read(page)));
    expect(lines.filter((line) => line.startsWith("hardwon ") && !isKnown(line))).toEqual([]);
  });

  const { lesson, before, after, facts, example } = formSchemas();
  test.each([
    ["Keys", [lesson]],
    ["Conditions", [before, after]],
    ["Facts", [facts]],
    ["Examples", [example]],
  ])("has the form's %s, and no others", (heading, schemas) => {
    const keys = [...new Set(schemas.flatMap(({ shape }) => Object.keys(shape)))];
    const section = read("docs/writing-lessons.md")
      .split(/^### /m)
      .find((one) => one.startsWith(heading));
    const items = section.match(/^- .*/gm);
    expect(keys.filter((key) => !spansIn(items.join()).some((span) => span.split(":")[0] === key))).toEqual([]);
    expect(items.map((item) => spansIn(item)[0]).filter((key) => !keys.includes(key))).toEqual([]);
  });

  test("has every setting, with its default", () => {
    const { improve, budgets, ...plain } = settingsFrom({}, "the test");
    const all = {
      ...plain,
      improve: [],
      ...Object.fromEntries(Object.entries(budgets).map(([key, value]) => [`budgets.${key}`, value])),
    };
    const rows = [...read("docs/settings.md").matchAll(/^\| `(\S+)` *\|([^|]*)\|/gm)];
    expect(Object.fromEntries(rows.map(([, key, value]) => [key, value.replace(/[ `,]/g, "")]))).toEqual(
      Object.fromEntries(Object.entries(all).map(([key, value]) => [key, String(value)])),
    );
    const named = spansIn(read("docs/improve.md")).map((span) => span.split(":")[0]);
    expect(Object.keys({ ...improve, ...improve.budgets }).filter((key) => !named.includes(key))).toEqual([]);
  });
});

test("every link leads somewhere, and every source file that is named exists", () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...PAGES, "CHANGELOG.md"].flatMap((page) => {
    const links = [...read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(join(CHECKOUT, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    const files = spansIn(read(page)).filter(
      (span) => /^(?:src|test|bench|viewer)\/\S*$/.test(span) && !existsSync(join(CHECKOUT, span)),
    );
    return [...links.map(([link]) => link), ...files].map((one) => `${page}: ${one}`);
  });
  expect(broken).toEqual([]);
});

test("the manual stays under 18,000 words", () => {
  expect(PAGES.map(read).join(" ").split(/\s+/).length).toBeLessThan(18_000);
});
