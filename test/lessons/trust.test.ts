import { expect, test } from "bun:test";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { journalLock, withLock } from "../../src/store/lock.ts";
import { play } from "../support/play.ts";
import { CHECKOUT, commit, git, repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const FILE = ".hardwon/lessons/rules.yaml";
const rule = (id, say = `No ${id}.`) => `- { id: ${id}, say: ${say}, before: { command: ${id} ... }, do: refuse }\n`;
const rewrite = (to) =>
  `- { id: pm, say: Use it., before: { command: npm i ... }, do: rewrite, becomes: ${to} i ... }\n`;

/** Ann writes the rules, and Bob has a clone of the same bare remote. */
function team(rules) {
  const [remote, ann, project] = [tempFolder(), tempFolder(), tempFolder()];
  git(remote, "clone", "--bare", repository({ [FILE]: rules }), ".");
  for (const clone of [ann, project]) git(clone, "clone", remote, ".");
  const bob = sandbox({ project });
  const merge = (text, others = {}) => {
    commit(writeFiles(ann, { [FILE]: text, ...others }));
    git(ann, "push");
    git(project, "fetch");
  };
  const how = (command, ...more) => bob.json("lessons", "check", command, ...more).how;
  const ids = (state) => bob.json("memory", "list", "--state", state).map(({ extra }) => extra.team);
  return { ...bob, remote, merge, how, ids };
}

/** One turn's start in a process of its own. Gives the notices, and whether it loaded the YAML parser. */
function turn(box, env = {}) {
  const script = `
    import { Bridge } from ${JSON.stringify(join(CHECKOUT, "src/hosts/bridge.ts"))};
    const told = [];
    const bridge = new Bridge({ host: "test", directory: process.cwd(), notify: (text) => told.push(text) });
    bridge.handle({ id: "s", host: "test" }, { type: "turn" });
    bridge.close();
    console.log(JSON.stringify({ told, yaml: Object.keys(require.cache).some((path) => path.includes("/node_modules/yaml/")) }));`;
  const options = { cwd: box.project, env: { ...box.env, ...env }, encoding: "utf8" };
  const { stdout, stderr } = spawnSync(process.execPath, ["-e", script], options);
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

test("additions, changes and removals follow the default branch, and nothing else does", () => {
  const bob = team(rule("aa"));
  expect(bob.how("aa")).toBe("none");
  expect(bob.json("lessons", "trust")).toMatchObject({ trusted: true, branch: "origin/main" });
  expect([bob.how("aa"), bob.ids("proposed")]).toEqual(["refuse", []]);
  git(bob.project, "switch", "-c", "mine");
  commit(writeFiles(bob.project, { [FILE]: rule("mine") }));
  git(bob.project, "push", "origin", "mine");
  expect([bob.how("mine"), bob.how("aa"), bob.ids("proposed")]).toEqual(["none", "refuse", []]);
  expect(bob.how("mine", "--file", FILE)).toBe("refuse");
  bob.merge(rule("aa", "Never.") + rule("bb"));
  expect(turn(bob).told).toEqual(["hardwon: the lessons follow origin/main (added: bb; changed: aa)"]);
  bob.merge(rule("bb"));
  expect(bob.run(["status"])).toMatchObject({
    stderr: expect.stringContaining("removed: aa"),
    stdout: expect.stringMatching(/Trust +origin\/main of .* governs: 1 lesson/),
  });
  const worktree = join(tempFolder(), "tree");
  git(bob.project, "worktree", "add", worktree);
  bob.merge(rule("cc"));
  expect([bob.how("cc", "--project", worktree), bob.how("bb")]).toEqual(["refuse", "none"]);
});

test("a rewrite is a hint until it is approved, and again when it changes", () => {
  const bob = team(rewrite("pnpm"));
  expect(bob.json("lessons", "trust").waiting).toEqual(["pm"]);
  expect(bob.how("npm i")).toBe("hint");
  bob.json("memory", "approve", "pm", "--as", "rewrite");
  bob.merge(rewrite("pnpm") + rule("aa"));
  expect(bob.how("npm i")).toBe("rewrite");
  bob.merge(rewrite("bun"));
  expect([bob.how("npm i"), bob.json("status").trust.waiting]).toEqual(["hint", ["pm"]]);
});

test("a lesson that was switched off stays off through changes, until it is switched on", () => {
  const all = (say) => ["aa", "bb", "cc"].map((id) => rule(id, `${say} ${id}`)).join("");
  const bob = team(all("No"));
  bob.json("lessons", "trust");
  bob.json("lessons", "disable", "aa");
  bob.json("memory", "reject", "bb");
  const { op } = bob.json("memory", "delete", "cc", "--reason", "not for me");
  for (const text of [rule("dd"), all("Never")]) {
    bob.merge(text);
    expect(bob.ids("active").filter((id) => id !== "dd")).toEqual([]);
  }
  bob.json("lessons", "enable", "aa", "bb");
  bob.json("memory", "undo", op);
  for (const id of ["aa", "bb", "cc"])
    expect(bob.json("lessons", "check", id)).toMatchObject({ how: "refuse", say: `Never ${id}` });
});

test("revoking takes back all but the person's own, and each step can be undone", () => {
  const bob = team(rule("aa") + rule("own"));
  bob.json("memory", "approve", "own", "--as", "refuse");
  const { op } = bob.json("lessons", "trust");
  bob.merge(rule("aa") + rule("own") + rule("bb"));
  expect(bob.ids("active").sort()).toEqual(["aa", "bb", "own"]);
  bob.json("memory", "undo");
  expect(bob.how("bb")).toBe("none");
  bob.merge(rule("aa") + rule("own") + rule("bb", "Never."));
  expect(bob.json("lessons", "trust", "--revoke").trusted).toBe(false);
  expect(bob.ids("active")).toEqual(["own"]);
  bob.json("memory", "undo");
  expect(bob.how("bb")).toBe("refuse");
  bob.json("memory", "undo", op);
  expect(bob.ids("active")).toEqual(["own"]);
  expect(bob.json("memory", "log").map(({ action }) => action)).toContain("follow");
});

test("a broken file keeps its last good version, with one warning", () => {
  const bob = team(rule("aa"));
  bob.json("lessons", "trust");
  bob.merge("- { id: aa, sey: No }\n");
  expect(turn(bob).told).toEqual([expect.stringContaining("line 1 of .hardwon/lessons/rules.yaml on origin/main")]);
  expect(bob.run(["lessons", "check", "aa"])).toMatchObject({ stderr: "", stdout: expect.stringContaining("refuses") });
  expect(bob.json("status").trust.problems).toHaveLength(1);
});

test("trust needs a person, a remote and its default branch, and lapses with the address", () => {
  const refusal = (box, options) => box.run(["lessons", "trust"], options).stderr;
  expect(refusal(sandbox())).toMatch(/no remote.*lessons add/s);
  const bob = team(rule("aa"));
  expect(refusal(bob, { env: { CLAUDE_CODE_CHILD_SESSION: "1" } })).toContain("agent's shell");
  git(bob.project, "remote", "set-head", "origin", "--delete");
  expect(refusal(bob)).toMatch(/set-head.*lessons add/s);
  git(bob.project, "remote", "set-head", "origin", "--auto");
  bob.json("lessons", "trust");
  git(bob.project, "remote", "set-url", "origin", repository());
  expect([bob.how("aa"), bob.json("status").trust]).toEqual(["none", undefined]);
  git(bob.project, "remote", "add", "old", bob.remote);
  expect([bob.how("aa"), bob.json("status").trust]).toEqual(["none", undefined]);
});

test("at a new address a person's own rules go on, and trust that was given in another clone lapses", () => {
  const bob = team(rule("aa"));
  const second = tempFolder();
  git(second, "clone", bob.remote, ".");
  bob.json("lessons", "trust", "--project", second);
  bob.json("teach", "No bb.", "--refuse", "bb");
  expect(bob.how("aa")).toBe("refuse");
  git(bob.project, "remote", "set-url", "origin", repository());
  expect([bob.how("aa"), bob.how("bb"), bob.how("aa", "--project", second)]).toEqual(["none", "refuse", "refuse"]);
});

test("with 200 lessons a turn runs no git and parses no YAML until the branch moves, and never waits long for git", () => {
  const many = Array.from({ length: 200 }, (_, n) => rule(`r${n}`)).join("");
  const bob = team(rule("aa"));
  bob.json("lessons", "trust");
  const [bin, real] = [tempFolder(), execFileSync("which", ["git"], { encoding: "utf8" }).trim()];
  const [log, env] = [join(bin, "log"), { PATH: `${bin}:${process.env.PATH}` }];
  writeFiles(bin, { git: `#!/bin/sh\necho "$@" >> ${log}\nexec ${real} "$@"\n` });
  bob.merge(many);
  expect(turn(bob, env)).toEqual({ told: [expect.stringContaining("and 195 more")], yaml: true });
  rmSync(log);
  // So many lessons take a host more than two slices to index.
  expect(turn(bob, env)).toEqual({ told: [expect.stringContaining("catching up")], yaml: false });
  git(bob.project, "pack-refs", "--all");
  bob.json("memory", "add", "Something else");
  expect([turn(bob, env), existsSync(log)]).toEqual([{ told: [], yaml: false }, false]);

  writeFiles(bin, { git: "#!/bin/sh\nexec sleep 100\n" });
  bob.merge(rule("bb"));
  expect(turn(bob, env).told).toEqual([expect.stringContaining("stay as they were")]);
  expect(turn(bob, env).told).toEqual([]);
  expect([bob.how("bb"), bob.how("r7")]).toEqual(["refuse", "none"]);
});

test("a turn that finds the lock taken goes on, and the next one follows", () => {
  const bob = team(rule("aa"));
  bob.json("lessons", "trust");
  bob.merge(rule("bb"));
  using store = bob.open();
  expect(withLock(journalLock(store.project.folder), 1000, () => turn(bob).told)).toEqual([]);
  expect(turn(bob).told).toEqual([expect.stringContaining("added: bb; removed: aa")]);
});

test("a clone that has fetched less takes no lesson back in time", () => {
  const bob = team(rule("aa"));
  const other = tempFolder();
  git(other, "clone", bob.remote, ".");
  bob.json("lessons", "trust");
  Bun.sleepSync(1100);
  bob.merge(rule("bb"));
  expect([bob.how("bb"), bob.how("bb", "--project", other), bob.how("aa")]).toEqual(["refuse", "refuse", "none"]);
});

test("autoApprove does not let the agent forget a rule", () => {
  const bob = team(rule("aa"));
  bob.json("lessons", "trust");
  const [{ id }] = bob.json("memory", "list");
  const open = () => bob.open({ settings: { autoApprove: "all" } });
  play({ open }, [{ shell: "ls" }, { tool: "memory_forget", args: { id, reason: "It is in my way." } }]);
  expect([bob.how("aa"), bob.json("memory", "list", "--state", "proposed").length]).toEqual(["refuse", 1]);
});

test("a facet runs only in the version that this person approved", () => {
  const bob = team(rule("aa"));
  const ruled = "- { id: odd, say: No., before: { command: go ... }, if: { facet: odd.js }, do: refuse }\n";
  const facet = (word) => ({
    ".hardwon/lessons/odd.js": `export const test = (call) => call.command.includes("${word}");`,
  });
  const approve = () =>
    bob.json("memory", "approve", bob.json("memory", "list", "--state", "proposed")[0].id, "--as", "refuse");
  bob.json("lessons", "trust");
  bob.merge(ruled, facet("one"));
  expect(bob.how("go one")).toBe("none");
  approve();
  bob.merge(ruled, facet("two"));
  expect([bob.how("go one"), bob.how("go two")]).toEqual(["refuse", "none"]);
  approve();
  expect([bob.how("go one"), bob.how("go two")]).toEqual(["none", "refuse"]);
});
