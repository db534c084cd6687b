const { statSync } = require("node:fs");
const { dirname, join } = require("node:path");

const isWindows = process.platform === "win32";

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

module.exports = { candidates };
