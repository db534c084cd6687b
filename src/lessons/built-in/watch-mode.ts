import { type BuiltIn, hung } from "./built-in.ts";

export const watchMode: BuiltIn = {
  name: "watch-mode",
  advice:
    'When a command hangs "waiting for file changes", it is in watch mode and will never end. Run it once: ' +
    "`--run` for Vitest, `--watchAll=false` for Jest, no `--watch` for others. Through `npm`, put `--` before the " +
    "flag.",
  why: "A watcher waits for changes until the call's time is up.",
  matches: (call) => hung(call) && /^.{0,40}(?:(?:Waiting|Watching) for file changes|Watch Usage)/m.test(call.output),
};
