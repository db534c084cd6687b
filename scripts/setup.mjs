// Installs whatever `npm start` and `npm test` need and, with --hosts, the hosts that `npm run test:hosts` drives.
// Plain JavaScript on built-ins alone, because it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const hosts = join(root, "test/support/hosts/pinned");

/** On Windows npm is a `.cmd` file, which only a shell can start. Its arguments here are all fixed words. */
const start = (program, args, options) =>
  spawnSync(program, args, { ...options, shell: process.platform === "win32" && program === "npm" });

const works = (program) => start(program, ["--version"], { stdio: "ignore" }).status === 0;

function run(folder, program, ...args) {
  // Progress goes to stderr, so that the stdout of `npm start` is the product's alone.
  const { status, error } = start(program, args, { cwd: folder, stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new Error(`\`${program} ${args.join(" ")}\` failed in ${folder}`, { cause: error });
}

/** Whether node_modules already holds the locked versions, as it does after a manual `npm install`. */
function matchesLockfile(folder, lockfile) {
  return Object.entries(JSON.parse(lockfile).packages).every(([path, locked]) => {
    if (path === "") return true;
    const manifest = join(folder, path, "package.json");
    if (!existsSync(manifest)) return locked.optional === true;
    return JSON.parse(readFileSync(manifest, "utf8")).version === locked.version;
  });
}

function install(folder, what, npmCommand) {
  const lockfile = readFileSync(join(folder, "package-lock.json"), "utf8");
  const hash = createHash("sha256").update(lockfile).digest("hex");
  const stamp = join(folder, "node_modules/.lockfile-digest");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === hash) return;

  // npm writes its hidden lockfile last, so an interrupted install has none.
  const finished = existsSync(join(folder, "node_modules/.package-lock.json"));
  if (!finished || !matchesLockfile(folder, lockfile)) {
    console.error(`Installing ${what}...`);
    if (works("npm")) {
      const quiet = ["--no-audit", "--no-fund", "--loglevel=error"];
      run(folder, "npm", ...npmCommand, "--include=dev", "--include=optional", "--ignore-scripts", ...quiet);
    } else {
      run(folder, "bun", "install", "--no-save", "--ignore-scripts");
    }
  }
  writeFileSync(stamp, hash);
}

/** The `bun` package ships a placeholder, which only its install script replaces with the real binary. */
function finishBun() {
  if (!works(join(root, "node_modules/bun/bin/bun.exe")))
    run(join(root, "node_modules/bun"), process.execPath, "install.js");
}

function installHosts() {
  try {
    // Not `npm ci`, which would delete the Node that CI keeps in this node_modules for pi.
    // Both opencodes claim the bin name `opencode`; the drivers run each one's own binary instead.
    install(hosts, "the hosts that the tests drive (2.5 GB, once)", ["install", "--no-save", "--no-bin-links"]);
  } catch (error) {
    if (process.env.CI === "true") throw error;
    console.error(`${error.message}\nThe tests that drive a real host will be skipped.`);
  }
}

try {
  install(root, "dependencies", ["ci"]);
  finishBun();
  if (process.argv.includes("--hosts")) installHosts();
} catch (error) {
  console.error(`Set-up did not finish: ${error.message}\nFix what is reported above and run the command again.`);
  process.exitCode = 1;
}
