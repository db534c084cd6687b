import { join } from "node:path";
import { Bridge } from "../src/hosts/bridge.ts";
import { claudeShell } from "../src/hosts/claude-code/shell.ts";
import { startProxy } from "../test/support/hosts/proxy.ts";
import type { Figure } from "./measure.ts";
import { locateAll, missingFrom, run, type Stage, setUp } from "./scene.ts";
import { enablePacks } from "./stores.ts";
import { readWalls, type Scene, type Wall } from "./wall.ts";

const TARGET = 32;

interface Played {
  output: string;
  /** All that the model was told about the call. */
  said: string;
}

/** Takes one call through the product, as the first of a session, with an empty store and every pack's hints. */
async function play(scene: Scene, stage: Stage, home: string): Promise<Played> {
  const { project, cwd, env } = stage;
  enablePacks(home, { rewrites: false });
  // A bridge finds its store and its settings here.
  Object.assign(process.env, { HOME: home, XDG_CONFIG_HOME: join(home, ".config"), HARDWON_HOME: join(home, "store") });
  const warnings: string[] = [];
  const bridge = new Bridge({
    host: "claude-code",
    directory: project,
    shell: ({ id }) => claudeShell(env, id),
    notify: (message, level) => level === "warning" && warnings.push(message),
  });
  const session = { id: crypto.randomUUID() };
  const action = { kind: "shell", command: scene.run, exit: null } as const;
  const call = { call: "call_1", tool: "Bash", action, cwd };
  bridge.handle(session, { type: "turn" });
  const before = bridge.handle(session, { type: "start", ...call });
  const started = Date.now();
  const { exit, output } = await run(scene, stage);
  const result = { ...call, action: { ...action, exit }, status: "done", output, started, ended: Date.now() } as const;
  const after = bridge.handle(session, { type: "result", result });
  bridge.close();
  if (warnings.length > 0) throw new Error(`hardwon had a fault on \`${scene.run}\`: ${warnings.join("; ")}`);
  return { output, said: [before.stop, before.rewrite, after.text].filter(Boolean).join("\n") };
}

const twinOf = (wall: Wall): Scene => ({ ...wall, ...wall.twin });

/** Why this pair would not measure what it claims to. */
function flawOf({ run, prints, right, twin }: Wall, hit: Played, twinned: Played): string | undefined {
  if (!prints.test(hit.output)) return `it printed no ${prints}: ${hit.output}`;
  if (right.test(`${run}\n${hit.output}`)) return `the call itself shows ${right}: ${hit.output}`;
  if (prints.test(twinned.output) !== twin.fails) return `its twin printed: ${twinned.output}`;
  return undefined;
}

/** Hits each wall and its twin for real. What went wrong is listed on stderr, and a missed target sets the exit code. */
export async function walls(scratch: string): Promise<Figure[]> {
  const all = readWalls();
  const programs = locateAll(all.flatMap((wall) => [wall, twinOf(wall)]));
  const proxy = startProxy();
  const playIn = (scene: Scene, home: string) => play(scene, setUp(scene, home, programs, proxy.env), home);
  const notRun: string[] = [];
  let [right, answeredTwins] = [0, 0];
  function skip({ id }: Wall, why: string): void {
    notRun.push(id);
    console.error(`not run: ${id}: ${why}`);
  }
  try {
    for (const [at, wall] of all.entries()) {
      const missing = new Set([wall, twinOf(wall)].flatMap((scene) => missingFrom(programs, scene)));
      if (missing.size > 0) {
        skip(wall, `it needs ${[...missing].join(", ")}`);
        continue;
      }
      // Numbered, so that a path in an answer cannot meet `right` by the wall's name.
      const hit = await playIn(wall, join(scratch, `${at}a`));
      const twinned = await playIn(twinOf(wall), join(scratch, `${at}b`));
      const flaw = flawOf(wall, hit, twinned);
      if (flaw) {
        skip(wall, flaw);
        continue;
      }
      if (wall.right.test(hit.said)) right++;
      else console.error(`missed: ${wall.id}: \`${wall.run}\` wants ${wall.right}\n  ${hit.said || "(nothing)"}`);
      if (!twinned.said) continue;
      answeredTwins++;
      console.error(`twin answered: ${wall.id}: \`${twinOf(wall).run}\`\n  ${twinned.said}`);
    }
  } finally {
    proxy.stop();
  }
  if (right < TARGET || answeredTwins > 0) process.exitCode = 1;
  const detail = `${all.length - notRun.length} of ${all.length} run${notRun.length > 0 ? `, not ${notRun.join(", ")}` : ""}`;
  return [
    { measure: "common walls with the right answer at the first strike", value: right, atLeast: TARGET, detail },
    { measure: "their twins with any answer", value: answeredTwins, atMost: 0, detail: "of the walls that were run" },
  ];
}
