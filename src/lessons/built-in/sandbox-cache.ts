import { type BuiltIn, isSandboxed, LEAVES_SANDBOX } from "./built-in.ts";

const DENIED = /operation not permitted|read-only file system|\bE(?:PERM|ROFS)\b/i;
const CACHE = /\/(?:Library\/Caches|\.cache|\.npm|\.cargo|\.gradle|\.m2|\.bun|go\/pkg\/mod|Library\/pnpm)\b/;

export const sandboxCache: BuiltIn = {
  name: "sandbox-cache",
  advice:
    'When a tool may not write to its cache ("operation not permitted"), Codex\'s sandbox allows writes only in ' +
    "the workspace and `/tmp`. Point the cache there, as with `GOCACHE=/tmp/go-build`, `UV_CACHE_DIR` or " +
    "`npm_config_cache`, or ask to run the command outside the sandbox.",
  why: "Caches live in the home folder, which is read-only in Codex's sandbox.",
  matches: (call) => isSandboxed(call) && call.output.split("\n").some((line) => DENIED.test(line) && CACHE.test(line)),
  ...LEAVES_SANDBOX,
};
