// Preloaded into a bundle, it kills the process just after its sync number KILL_AT.
const fs = require("node:fs");

const { fsyncSync } = fs;
let left = Number(process.env.KILL_AT);
fs.fsyncSync = (file) => {
  fsyncSync(file);
  if (--left === 0) process.kill(process.pid, "SIGKILL");
};
