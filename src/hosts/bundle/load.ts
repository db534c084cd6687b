import type { ChildProcess } from "node:child_process";
import { createRequire } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { shortHash } from "../../store/hash.ts";
import { cacheHome } from "../../store/home.ts";

// An `import` of it would make Bun load its streams too.
const { existsSync, mkdirSync, readdirSync, rmSync, statSync } = process.getBuiltinModule("node:fs");

const ROOT = resolve(import.meta.dirname, "../../..");
const load = createRequire(import.meta.url);

/** How long a build that has not finished keeps another from starting. */
const RETRY_MS = 3_600_000;

/** In a clone any of these may change. An installed copy changes only as a whole, and is spared the look at each. */
function sources(): string[] {
  if (basename(dirname(ROOT)) === "node_modules") return [];
  const packs = readdirSync(join(ROOT, "packs")).map((name) => `../packs/${name}`);
  return [...packs, ...readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" })];
}

/** Changes with the source, and with the manifest, which pins the dependencies. No tool can set a ctime back. */
function sourceStamp(): string {
  // Bun names the bundle that Node loads, and the two list a folder and round a time differently.
  const stamps = ["../package.json", ...sources()].sort().map((name) => {
    const { size, ctimeMs } = statSync(`${ROOT}/src/${name}`);
    return `${size} ${Math.floor(ctimeMs)}`;
  });
  return stamps.join();
}

/** Where the bundle of a file below `src/` belongs. Bytecode is for one version of Bun. */
export const bundleOf = (entry: string, version = process.versions.bun ?? "node"): string =>
  resolve(cacheHome(process.env), "hardwon", shortHash(ROOT, entry, version, sourceStamp()), "bundle.cjs");

/** Starts a process that outlives a short session. Its folder tells other hosts that the work is taken. */
export function startBuild(entry: string, folder: string, isBun: boolean, given?: string): ChildProcess | undefined {
  const draft = `${folder}.draft`;
  const begun = statSync(draft, { throwIfNoEntry: false })?.mtimeMs;
  if (begun && Date.now() - begun < RETRY_MS) return undefined;
  if (begun) rmSync(draft, { recursive: true });
  mkdirSync(dirname(draft), { recursive: true, mode: 0o700 });
  mkdirSync(draft, { mode: 0o700 });
  const [bun] = given ? [given] : load(join(ROOT, "bin/find-bun.cjs")).candidates();
  const script = [`--config=${join(ROOT, "bin/bunfig.toml")}`, join(ROOT, "src/hosts/bundle/build.ts")];
  // With BUN_BE_BUN, a host that was compiled by Bun runs as the Bun inside it.
  const env = { PATH: process.env.PATH, BUN_BE_BUN: "1", BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0" };
  const { spawn } = process.getBuiltinModule("node:child_process");
  const args = [...script, join(ROOT, "src", entry), isBun ? "bun" : "node", draft, folder];
  const build = spawn(bun, args, { cwd: dirname(draft), env, detached: true, stdio: "ignore", windowsHide: true });
  build.on("error", () => {}).unref();
  return build;
}

/**
 * The exports of a file below `src/`, from one cached bundle, which loads several times as fast as its hundreds of
 * modules. Until there is one for today's source, this gives `undefined`, and the caller imports the source.
 */
export function bundled<Exports>(entry: string, read: (bundle: string) => Exports = load): Exports | undefined {
  try {
    const bundle = bundleOf(entry);
    try {
      const exports = existsSync(bundle) ? read(bundle) : undefined;
      if (Object.keys(exports ?? {}).length > 0) return exports;
    } catch {
      // It is damaged, and is built again.
    }
    rmSync(dirname(bundle), { recursive: true, force: true });
    const isBun = Boolean(process.versions.bun);
    startBuild(entry, dirname(bundle), isBun, isBun ? process.execPath : undefined);
  } catch {
    // A cache that cannot be written costs time and nothing else.
  }
  return undefined;
}
