#!/usr/bin/env node
// Starts the command line on Bun, so that a machine needs only Node. Plain CommonJS, which Node starts soonest.
const { statSync } = require("node:fs");
const { dirname, join } = require("node:path");

const isWindows = process.platform === "win32";
const args = [
  `--config=${join(__dirname, "bunfig.toml")}`,
  join(__dirname, "../src/cli/main.ts"),
  ...process.argv.slice(2),
];

/** Until its install script has run, the `bun` package holds a placeholder of a few hundred bytes. */
const LEAST_BYTES = 2 ** 20;

function programIn(name, path) {
  try {
    const program = join(dirname(require.resolve(`${name}/package.json`)), path);
    return statSync(program).size > LEAST_BYTES ? [program] : [];
  } catch {
    return [];
  }
}

/** Where Bun may be, best first. A build for the wrong C library does not start, and the next one is tried. */
function* candidates() {
  const build = `@oven/bun-${isWindows ? "windows" : process.platform}-${process.arch.replace("arm64", "aarch64")}`;
  yield* programIn(build, isWindows ? "bin/bun.exe" : "bin/bun");
  yield* programIn(`${build}-musl`, "bin/bun");
  // In a clone, the `bun` package has moved the build into its own folder.
  yield* programIn("bun", "bin/bun.exe");
  yield process.versions.bun ? process.execPath : "bun";
}

/** Passes signals on to Bun, and ends as it ends. */
function follow(child) {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
  // A Windows console tells both processes of a Ctrl-C, and `kill` there would end Bun before it has tidied up.
  for (const signal of signals) process.on(signal, () => isWindows || child.kill(signal));
  child.on("exit", (code, signal) => {
    for (const one of signals) process.removeAllListeners(one);
    process.exitCode = code ?? 1;
    if (signal) process.kill(process.pid, signal);
  });
}

function start(programs, problem) {
  const { value: program, done } = programs.next();
  if (done) {
    console.error(`hardwon: it runs on Bun, which could not be started (${problem.message}).`);
    console.error("Install hardwon again without --omit=optional, or put Bun on the PATH: https://bun.com");
    process.exitCode = 1;
    return;
  }
  const child = require("node:child_process").spawn(program, args, { stdio: "inherit" });
  if (child.pid) follow(child);
  else child.on("error", (error) => start(programs, error));
}

start(candidates());
