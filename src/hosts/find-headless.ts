import type { Env } from "../store/home.ts";
import { Refusal } from "../store/refusal.ts";
import type { Headless } from "./headless.ts";
import type { Host } from "./host.ts";
import { anyHostWith, hostsWith } from "./list.ts";
import { findProgram, versionOf } from "./setup/programs.ts";

export interface FoundHost extends Headless, Omit<NonNullable<Host["headless"]>, "runner"> {
  /** As it is typed. */
  program: string;
  title: string;
  path: string;
}

export const HEADLESS_HOSTS = hostsWith("headless", "program");

/** The prompt files of every host. */
export const PROMPT_FILES = HEADLESS_HOSTS.flatMap(({ headless }) => headless.promptFiles);

/** The named host on the PATH, or else the first that is there. */
export function findHeadless(named: string | undefined, env: Env): FoundHost {
  const hosts = HEADLESS_HOSTS.filter(({ name }) => !named || name === named);
  if (hosts.length === 0)
    throw new Refusal(
      "invalid",
      `"${named}" is no host. Name one of ${HEADLESS_HOSTS.map(({ name }) => name).join(", ")}.`,
    );
  for (const host of hosts) {
    const path = findProgram(host, env);
    if (!path) continue;
    const { runner, ...about } = host.headless;
    return { ...runner(() => versionOf(host, path, env) ?? ""), ...about, program: host.name, title: host.title, path };
  }
  const missing = named ? `${named} is not` : `No host (${anyHostWith("headless")}) is`;
  throw new Refusal(
    "not-found",
    `${missing} on the PATH, and hardwon reaches a model only through your host. Install it, or name another with --host.`,
  );
}
