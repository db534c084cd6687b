import { readFileSync } from "node:fs";
import { z } from "zod";
import { Hooks } from "./hooks.ts";
import type { Mode } from "./launch.ts";
import { serve } from "./server.ts";
import type { HookHost } from "./translation.ts";

/** Answers the one event on stdin. */
async function answerOnce(host: HookHost): Promise<void> {
  const payload: unknown = JSON.parse(readFileSync(0, "utf8"));
  const hooks = new Hooks(host, { oneShot: true });
  console.log(await hooks.answer(payload));
  hooks.close();
}

/** What a host's `plugin.ts` exports as `run`. */
export const runner =
  (host: HookHost) =>
  async (mode: Mode): Promise<void> => {
    // A session parses too little to earn back what compiling its schemas costs.
    z.config({ jitless: true });
    await (mode === "serve" ? serve(host) : answerOnce(host));
  };
