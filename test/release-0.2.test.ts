import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { quickCli } from "./support/quick-cli.ts";
import { CHECKOUT, commit, filesIn, git, sandbox, writeFiles } from "./support/sandbox.ts";

// These files stand for what users have on disk. Never write them again: a new format gets a folder beside them.
const FIXTURE = join(import.meta.dir, "fixtures/release-0.2");
const { now, shows } = JSON.parse(readFileSync(join(FIXTURE, "expected.json"), "utf8"));
const ALL = "memory list --state all --limit 100";
const THAT_DAY = join(import.meta.dir, "support/that-day.ts");

/** A new clone of the fixture's repository, used on the day that the files were written. */
function clone({ store = true, shared = true } = {}) {
  const box = sandbox();
  git(box.project, "remote", "add", "origin", "https://example.com/acme/shop.git");
  if (store) cpSync(join(FIXTURE, "store"), box.home, { recursive: true });
  if (shared) cpSync(join(FIXTURE, "shared"), join(box.project, ".hardwon"), { recursive: true });
  git(box.project, "update-ref", "refs/remotes/origin/main", commit(writeFiles(box.project, { "README.md": "" })));
  git(box.project, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main");

  function start(args, input = "") {
    const options = { cwd: box.project, env: { ...box.env, THAT_DAY: Date.parse(now) }, input };
    const { status, stdout, stderr } = spawnSync(process.execPath, ["--preload", THAT_DAY, ...args], options);
    expect(status, `${stdout}${stderr}`).toBe(0);
    return String(stdout);
  }
  const json = (...args) => JSON.parse(start([quickCli(), ...args, "--json"]));
  return { ...box, start, json, check: (...args) => json("lessons", "check", ...args) };
}

const contents = (memories) => memories.map(({ content }) => content).sort();

test("the commands show all that they showed, no line is damaged, and opening rewrites nothing", () => {
  const box = clone();
  for (const [command, shown] of Object.entries(shows))
    expect(box.json(...command.split(" ")), command).toMatchObject(shown);
  expect(box.json("status")).toMatchObject({ damaged: [], problems: [] });
  const after = filesIn(box.home);
  for (const [name, text] of Object.entries(filesIn(join(FIXTURE, "store"))))
    if (name.endsWith(".logfmt")) expect(after[name], name).toStartWith(text);
});

test("lessons of every delivery still act, and so do the house rules and the facet", () => {
  const { check, project } = clone();
  expect(check("./migrate.sh")).toMatchObject({ how: "rewrite", to: "STAGE=dev ./migrate.sh" });
  expect(check("npm test cart")).toMatchObject({ how: "rewrite", to: "bun test cart" });
  expect(check("./backup.sh", "--prints", "Error: REGION is not set").say).toContain("`REGION=dev`");
  expect(check("node app.js", "--prints", "Error: Cannot find module './generated'").say).toContain("npm run codegen");
  expect(check("tail -f app.log").how).toBe("stop");
  expect(check("git push origin --force").how).toBe("refuse");
  expect(check("--edit", "gen/types.ts").how).toBe("refuse");
  expect(check("pnpm migrate new").how).toBe("none");
  writeFiles(project, { "migrations/1.sql": "", "migrations/2.sql": "", "migrations/3.sql": "" });
  expect(check("pnpm migrate new").how).toBe("refuse");
});

test("what was made global acts in another project", () => {
  const other = sandbox({ home: clone().home });
  expect(other.json("lessons", "check", "yarn add zod").to).toBe("pnpm add zod");
  const { say } = other.json("lessons", "check", "./seed.sh", "--prints", "Error: SIZE is not set");
  expect(say).toContain("`SIZE=1`");
});

test("the packs stay as they were switched", () => {
  const { json } = clone();
  const [[zsh], [other]] = ["zsh", "git"].map((name) => json("lessons", "packs", name));
  expect([zsh, other]).toMatchObject([
    { enabled: true, rewrites: true },
    { enabled: true, rewrites: false },
  ]);
  expect(zsh.lessons.filter(({ how }) => how === "off").map(({ id }) => id)).toEqual(["zsh-glob"]);
});

test("the repository still governs, apart from the lesson that was switched off", () => {
  const { json, check } = clone();
  expect(json("status").trust).toMatchObject({ remote: "example.com/acme/shop", off: ["no-drop"], problems: [] });
  expect(["npm publish", "dropdb shop"].map((command) => check(command).how)).toEqual(["refuse", "none"]);
  json("lessons", "trust", "--revoke");
  expect(check("npm publish").how).toBe("none");
});

test("a run of learn can still be taken back, a snapshot restored and a thread closed", () => {
  const { json } = clone();
  json("unlearn", shows.unlearn[0].id);
  expect(json("report").calls).toBe(shows.report.calls - shows.unlearn[0].calls);
  json("memory", "restore", "tidy");
  expect(contents(json("memory", "list"))).not.toContain("Added after the snapshot");
  const [closed, ...open] = shows["memory recall"].threads;
  json("memory", "close", closed.key);
  expect(json("memory", "recall").threads).toMatchObject(open);
});

test("the open session goes on, and its failure's fix is drafted", () => {
  const { start, json, project } = clone();
  const call = { tool_name: "Bash", tool_use_id: "c2", tool_input: { command: "CURRENCY=eur ./invoice.sh" } };
  const event = { session_id: "open", cwd: project, hook_event_name: "PostToolUse", tool_response: { stdout: "" } };
  start([join(CHECKOUT, "src/hosts/hooks/main.ts"), "claude-code", "hook"], JSON.stringify({ ...event, ...call }));
  expect(contents(json("memory", "list", "--state", "proposed"))).toContainEqual(
    expect.stringContaining("`CURRENCY=eur`"),
  );
});

test("the team's files arrive whole in an empty store, with the facet", () => {
  const { json } = clone({ store: false });
  const arrived = json("memory", "list", "--state", "proposed");
  const shared = [
    "Add a line to the changelog.",
    "CI publishes.",
    "Deploy on Monday mornings",
    "Do not force a push.",
    "Keep the database.",
    "Squash the migrations first.",
    "The web app is tested with Bun.",
    "Use just.",
  ];
  expect(contents(arrived)).toEqual(shared);
  for (const { content, lesson } of arrived) {
    const original = shows[ALL].find((one) => one.content === content).lesson;
    expect([lesson?.form, lesson?.facets]).toEqual([original?.form, original?.facets]);
  }
});

test("the export arrives whole in an empty store", () => {
  const { json } = clone({ store: false, shared: false });
  const file = join(FIXTURE, "export.json");
  json("memory", "import", file);
  const lessons = (memories) => Object.fromEntries(memories.map(({ content, lesson }) => [content, lesson]));
  expect(lessons(json(...ALL.split(" ")))).toEqual(lessons(JSON.parse(readFileSync(file, "utf8")).memories));
});
