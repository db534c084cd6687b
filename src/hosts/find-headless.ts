import type { Env } from "../store/home.ts";
import { Refusal } from "../store/refusal.ts";
import type { Headless } from "./headless.ts";
import { opencode1Headless } from "./opencode-1/headless.ts";
import { opencode2Headless } from "./opencode-2/headless.ts";
import { piHeadless } from "./pi/headless.ts";
import { findProgram, hostOfVersion, PROGRAMS, type Program, versionOf } from "./setup/programs.ts";

export interface FoundHost extends Headless {
  program: Program;
  path: string;
}

/** The prompt files of every host. */
export const PROMPT_FILES = [...opencode2Headless.promptFiles, ...piHeadless.promptFiles];

/** The named host on the PATH, or else the first that is there. */
export function findHeadless(named: Program | undefined, env: Env): FoundHost {
  for (const program of named ? [named] : PROGRAMS) {
    const path = findProgram(program, env);
    if (!path) continue;
    if (program === "pi") return { ...piHeadless, program, path };
    const host = hostOfVersion(program, versionOf(path, env) ?? "");
    return { ...(host === "opencode-1" ? opencode1Headless : opencode2Headless), program, path };
  }
  throw new Refusal(
    "not-found",
    `${named ? `${named} is not` : "Neither opencode nor pi is"} on the PATH, and improve runs its models through your host.`,
  );
}
