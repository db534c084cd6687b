import type { Env } from "../store/home.ts";
import { Refusal } from "../store/refusal.ts";
import type { Headless } from "./headless.ts";
import { anyHostWith, hostsWith } from "./list.ts";
import { findProgram, versionOf } from "./setup/programs.ts";

export interface FoundHost extends Headless {
  program: string;
  path: string;
  promptFiles: string[];
}

export const HEADLESS_HOSTS = hostsWith("headless", "program");

/** The prompt files of every host. */
export const PROMPT_FILES = HEADLESS_HOSTS.flatMap(({ headless }) => headless.promptFiles);

/** The named host on the PATH, or else the first that is there. */
export function findHeadless(named: string | undefined, env: Env): FoundHost {
  for (const host of HEADLESS_HOSTS.filter(({ name }) => !named || name === named)) {
    const path = findProgram(host, env);
    if (!path) continue;
    const { runner, promptFiles } = host.headless;
    return { ...runner(() => versionOf(host, path, env) ?? ""), promptFiles, program: host.name, path };
  }
  const missing = named ? `${named} is not` : `No host (${anyHostWith("headless")}) is`;
  throw new Refusal("not-found", `${missing} on the PATH, and improve runs its models through your host.`);
}
