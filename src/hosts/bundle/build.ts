/* Makes a bundle for `load.ts`, in a process of its own: `bun build.ts ENTRY bun|node DRAFT FOLDER`. */
import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { constants, setPriority } from "node:os";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { readPacks } from "../../match/packs/read.ts";

/** Enough for every host, and for a clone beside an installed copy. */
const KEPT = 12;

const [entry = "", target, draft = "", folder = ""] = process.argv.slice(2);

const inPlace: Bun.BunPlugin = {
  name: "in place",
  setup(build) {
    build.onLoad({ filter: /[\\/]packs[\\/]read\.ts$/ }, () => ({
      contents: `export const readPacks = () => JSON.parse(${JSON.stringify(JSON.stringify(readPacks()))});`,
    }));
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8")
        // Bundled, it is still run only when it is first needed, and from bytecode.
        .replace(/createRequire\(import\.meta\.url\)(?=\("(?:re2js|@exodus\/))/, "require")
        // A module finds the package's other files by its own address.
        .replaceAll("import.meta.url", () => JSON.stringify(pathToFileURL(path)))
        .replaceAll("import.meta.dirname", () => JSON.stringify(dirname(path)))
        // The same names, in the form that lets a bundler leave out what is not used.
        .replace('import { z } from "zod"', 'import * as z from "zod"'),
    }));
    // This build takes its random bytes from the global `crypto`, which costs nothing to load.
    build.onResolve({ filter: /^nanoid$/ }, () => ({
      path: join(dirname(Bun.resolveSync("nanoid", import.meta.dir)), "index.browser.js"),
    }));
    // Its `main` hides what it requires from a bundler.
    build.onResolve({ filter: /^jsonc-parser$/ }, () => ({
      path: Bun.resolveSync("jsonc-parser/lib/esm/main.js", import.meta.dir),
    }));
  },
};

function removeOldest(cache: string): void {
  const folders = readdirSync(cache)
    .filter((name) => /^[0-9a-f]{16}(?:\.draft)?$/.test(name))
    .map((name) => ({ path: join(cache, name), made: statSync(join(cache, name)).mtimeMs }));
  for (const { path } of folders.sort((a, b) => b.made - a.made).slice(KEPT))
    rmSync(path, { recursive: true, force: true });
}

try {
  setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
} catch {
  // It is lower already.
}
const { outputs } = await Bun.build({
  entrypoints: [entry],
  outdir: draft,
  naming: "bundle.cjs",
  format: "cjs",
  target: target === "bun" ? "bun" : "node",
  bytecode: target === "bun",
  external: ["bun:*"],
  minify: true,
  plugins: [inPlace],
});
// Bytecode that a power cut has torn could crash the host, so it is on the disk before it gets its name.
for (const { path } of outputs) writeFileSync(join(draft, basename(path)), "", { flag: "a", flush: true });
renameSync(draft, folder);
removeOldest(dirname(folder));
