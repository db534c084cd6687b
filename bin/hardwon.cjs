#!/usr/bin/env node
// Starts the command line on Bun, so that a machine needs only Node. Plain CommonJS, which Node starts soonest.
const { join } = require("node:path");
const { candidates } = require("./find-bun.cjs");

const isWindows = process.platform === "win32";
const args = [
  `--config=${join(__dirname, "bunfig.toml")}`,
  join(__dirname, "../src/cli/main.ts"),
  ...process.argv.slice(2),
];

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
