import { words } from "../../shell/words.ts";
import { maybe, needs, type Runner } from "./runner.ts";

/** The JavaScript bundlers, which mostly run behind a `build` script and differ only in their wording. */
export const bundler: Runner = {
  name: "bundler",
  kind: "build",
  commands: [
    "vite build",
    "next build",
    "astro build",
    "nuxt build",
    "bun build",
    "webpack",
    "tsup",
    "esbuild",
    "rollup",
  ],
  accepts: (args) => !args.includes("serve") && !args.includes("-w"),
  flags: { config: words("--config"), valued: words("--mode --outDir --outdir --outfile --target --format") },
  pass: /^✓ built in |^webpack .*compiled successfully|Build success in \d+ms$|^○ +\(Static\) +prerendered/,
  fail: /^error during build:|^[✗x] Build failed in |^Failed to compile\.$|^webpack .*compiled with \d+ errors?|^> Build error occurred/,
  errors: [
    { line: /^[✘X] \[ERROR\] (?<message>.+)/, clues: [maybe(/^ +(?<file>\S+):(?<line>\d+):\d+:$/, 1)] },
    { line: /^error during build:$/, clues: [needs(/^(?!.*failed with \d+ errors?:$)\s*(?<message>\S.*)/, 2)] },
    { line: /^Type error: (?<message>.+)/, clues: [maybe(/^(?<file>\S+):(?<line>\d+):\d+$/, -1)] },
    { line: /^(?<message>Module not found: .+)/ },
  ],
};
