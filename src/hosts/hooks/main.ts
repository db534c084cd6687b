/* The process that a host starts: `bun main.ts HOST serve|hook|pipe`. It runs `run` of that host's `plugin.ts`. */
import { messageOf } from "../../store/refusal.ts";
import { bundled } from "../bundle/load.ts";
import type { runner } from "./run.ts";

type Plugin = { run: ReturnType<typeof runner> };

const [host = "", mode] = process.argv.slice(2);
try {
  if (!/^[\w-]+$/.test(host) || (mode !== "serve" && mode !== "hook" && mode !== "pipe"))
    throw new Error("give HOST, and serve, hook or pipe");
  const { run }: Plugin = bundled<Plugin>(`hosts/${host}/plugin.ts`) ?? (await import(`../${host}/plugin.ts`));
  await run(mode);
} catch (error) {
  console.error(`hardwon could not start: ${messageOf(error)}`);
  // Never 2, which would block the call or the prompt.
  process.exitCode = 1;
}
