import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import type { Env } from "../../store/home.ts";
import type { Host } from "../host.ts";
import { findProgram } from "../setup/programs.ts";
import { bundleOf, startBuild } from "./load.ts";

const PATIENCE_MS = 60_000;

/** The version that names a host's bundles, and the Bun that builds them. None for a host that is not on the PATH. */
function runtimeOf(host: Host, env: Env): { version: string | undefined; bun: string } | undefined {
  const [program, on] = [findProgram(host, env), host.bundles?.on];
  if (!program) return undefined;
  if (on !== "its own Bun") return { version: on ?? process.versions.bun, bun: process.execPath };
  const asBun = { ...env, ...host.program?.offline, BUN_BE_BUN: "1" };
  const { stdout } = spawnSync(program, ["--revision"], { env: asBun, encoding: "utf8", timeout: PATIENCE_MS });
  return { version: /^(\d[\d.]+)\S*\+[\da-f]+$/m.exec(stdout ?? "")?.[1], bun: program };
}

/** Builds the bundles that a host will load. What is not built here is left to its first session. */
export async function prepareBundles(host: Host, env: Env): Promise<void> {
  try {
    const { version, bun } = runtimeOf(host, env) ?? {};
    if (!version) return;
    for (const entry of host.bundles?.entries ?? [`hosts/${host.name}/plugin.ts`]) {
      const folder = dirname(bundleOf(entry, version));
      const build = existsSync(folder) ? undefined : startBuild(entry, folder, version !== "node", bun);
      if (!build) continue;
      build.ref();
      await once(build, "exit", { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => build.kill());
      // What a failed build leaves would keep the host from trying.
      rmSync(`${folder}.draft`, { recursive: true, force: true });
    }
  } catch {
    // A cache that cannot be written costs time and nothing else.
  }
}
