import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { ProjectStore } from "../../src/runtime/project-store.ts";
import { settingsFrom } from "../../src/runtime/settings.ts";
import { systemClock } from "../../src/store/clock.ts";
import { Projects } from "../../src/store/projects.ts";
import { writeEmptyRepository } from "./empty-repository.ts";
import { quickCli } from "./quick-cli.ts";
import { runResident } from "./resident.ts";

export const CHECKOUT = resolve(import.meta.dir, "../..");
export const CLI = join(CHECKOUT, "src/cli/main.ts");

/** Bun keeps transpiled sources below HOME, so each new home would start cold. Entries are named by their content. */
const WARM_BUN = { BUN_RUNTIME_TRANSPILER_CACHE_PATH: join(CHECKOUT, "node_modules/.cache/transpiled") };

export const tempFolder = () => realpathSync(mkdtempSync(join(tmpdir(), "case-")));

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: String(content).startsWith("#!") ? 0o755 : 0o644 });
  }
  return folder;
}

export function git(folder, ...args) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"];
  return execFileSync("git", [...identity, "-c", "maintenance.auto=false", ...args], {
    cwd: folder,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
}

/** Commits everything, and gives the commit's id. */
export function commit(folder, message = "Change") {
  git(folder, "add", "--all");
  git(folder, "commit", "--allow-empty", "-m", message);
  return git(folder, "rev-parse", "HEAD");
}

/** A git repository with one commit, which no other repository shares. */
export function repository(files = {}, folder = tempFolder()) {
  mkdirSync(folder, { recursive: true });
  const message = `Start ${crypto.randomUUID()}`;
  if (readdirSync(writeFiles(folder, files)).length === 0) writeEmptyRepository(folder, message);
  else {
    git(folder, "init");
    commit(folder, message);
  }
  return folder;
}

/** Every file below a folder, as text, by its relative path. */
export function filesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name)).sort();
  return Object.fromEntries(paths.map((path) => [path.slice(folder.length + 1), readFileSync(path, "latin1")]));
}

/** Commands that stream their input or wait for a signal, and settings that a process takes only at its start. */
const needsOwnProcess = (args, { cwd: _, env = {}, ...rest }) =>
  args.some((word) => ["classify", "viewer", "start", "--follow"].includes(word)) ||
  Object.keys(rest).length > 0 ||
  Object.keys(env).some((name) => /^(TZ$|LANG$|LC_|BUN_|NODE_)/.test(name));

/** A user's machine: a home folder, a store and a project of their own, with the real command to type. */
export function sandbox({ project = repository(), home = join(tempFolder(), "store") } = {}) {
  const user = tempFolder();
  const env = { PATH: process.env.PATH, TMPDIR: tmpdir(), HOME: user, HARDWON_HOME: home, ...WARM_BUN };

  function run(args, options = {}) {
    const settings = { cwd: project, input: "", maxBuffer: 1 << 28, ...options, env: { ...env, ...options.env } };
    if (!needsOwnProcess(args, options)) return runResident(args, settings.cwd, settings.env);
    const { status, stdout, stderr } = spawnSync(process.execPath, [quickCli(), ...args], {
      ...settings,
      encoding: "utf8",
    });
    return { status, stdout, stderr };
  }

  /** Runs a command that must succeed, and gives its `--json` value. */
  function json(...args) {
    const { status, stdout, stderr } = run([...args, "--json"]);
    if (status !== 0) throw new Error(`hardwon ${args.join(" ")} exited with ${status}: ${stderr}${stdout}`);
    return JSON.parse(stdout);
  }

  /** The project's store, in this process. */
  function open({ settings = {}, clock = systemClock, hosted = false } = {}) {
    const opened = new Projects(home).open(project, { create: true });
    return new ProjectStore({ home, project: opened, settings: settingsFrom(settings, "the test"), clock, hosted });
  }

  const configure = (settings) => writeFiles(user, { ".config/hardwon/config.json": JSON.stringify(settings) });

  return { user, home, project, env, run, json, open, configure };
}

/** What `hardwon classify` answers to one line. */
export const classify = (line, ...flags) => JSON.parse(sandbox().run(["classify", ...flags], { input: line }).stdout);
