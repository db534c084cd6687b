import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { bundleOf } from "../../src/hosts/bundle/load.ts";
import { shortHash } from "../../src/store/hash.ts";

const CHECKOUT = resolve(import.meta.dir, "../..");
const CACHE = join(CHECKOUT, "node_modules/.cache/cli");
const VIEWER = join(CHECKOUT, "viewer");

const folders = new Map<string, string>();

/** The name changes with `src/`, the viewer and the entry point. */
function folderOf(entry: string) {
  const viewer = readdirSync(VIEWER, { recursive: true }).map((name) => join(VIEWER, name));
  const stamps = [entry, ...viewer].map((path) => statSync(path).ctimeMs);
  return join(CACHE, shortHash(basename(dirname(bundleOf(entry))), stamps.join()));
}

/** A program as one bundle of today's source, which starts in a third of the time. It may import no test helper. */
export function quick(entry: string) {
  if (!folders.has(entry)) folders.set(entry, folderOf(entry));
  const bundle = join(folders.get(entry), "bundle.cjs");
  if (existsSync(bundle)) return bundle;
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(join(CACHE, "draft-"));
  const args = [join(CHECKOUT, "src/hosts/bundle/build.ts"), entry, "bun", draft, dirname(bundle)];
  const { stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  // Another worker may have been quicker, which fails this build and leaves its bundle.
  rmSync(draft, { recursive: true, force: true });
  if (!existsSync(bundle)) throw new Error(`${entry} could not be bundled: ${stderr}`);
  return bundle;
}

export const quickCli = () => quick(join(CHECKOUT, "src/cli/main.ts"));
