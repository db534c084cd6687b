import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { bundleOf } from "../../src/hosts/bundle/load.ts";

const CHECKOUT = resolve(import.meta.dir, "../..");
const CACHE = join(CHECKOUT, "node_modules/.cache/cli");

let found = "";

/** The command line as one bundle of today's source. It starts in under half the time, and the tests start it a thousand times. */
export function quickCli() {
  found ||= join(CACHE, basename(dirname(bundleOf("cli/main.ts"))), "bundle.cjs");
  if (existsSync(found)) return found;
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(join(CACHE, "draft-"));
  const args = [
    join(CHECKOUT, "src/hosts/bundle/build.ts"),
    join(CHECKOUT, "src/cli/main.ts"),
    "bun",
    draft,
    dirname(found),
  ];
  const { stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  // Another worker may have been quicker, which fails this build and leaves its bundle.
  rmSync(draft, { recursive: true, force: true });
  if (!existsSync(found)) throw new Error(`The command line could not be bundled: ${stderr}`);
  return found;
}
