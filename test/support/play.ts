import { stringify } from "yaml";
import { parseScenario } from "../../src/history/scenario/format.ts";
import { Player } from "../../src/history/scenario/player.ts";

let plays = 0;

/** Plays scenario steps into a sandbox's own store, starting a minute ago. Gives what the model was shown. */
export function play(box, steps, { start = Date.now() - 60_000 } = {}) {
  using store = box.open();
  using player = new Player(store, start, `p${++plays}-`);
  for (const step of parseScenario(stringify({ about: "a test", steps }), "the test").steps) player.play(step);
  return player.shown;
}

/** A failure and its repair, which drafts one lesson. */
export const repair = (variable, script = "./deploy.sh") => [
  { shell: script, exit: 1, output: `Error: ${variable} is not set` },
  { shell: `${variable}=1 ${script}` },
];
