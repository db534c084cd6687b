import { join } from "node:path";
import { settingsFrom } from "../../engine/settings.ts";
import { makeFolder } from "../../store/files.ts";
import { Projects } from "../../store/projects.ts";
import { readScenario } from "./format.ts";
import { Player } from "./player.ts";
import { scenarioFiles } from "./replay.ts";

const HOURS_APART = 5;

/** Fills an empty store from the bundled scenarios, with every draft left for review. Gives the project's directory. */
export function fillDemo(home: string): string {
  const directory = join(home, "demo");
  makeFolder(directory);
  const project = new Projects(home).openGone(directory, undefined);
  // Those with settings or jumps in time only make sense by themselves.
  const scenarios = scenarioFiles()
    .map(readScenario)
    .filter(({ settings, steps }) => !settings && !steps.some((step) => typeof step === "object" && "days" in step));
  for (const [index, { steps }] of scenarios.entries()) {
    const start = Date.now() - (scenarios.length - index) * HOURS_APART * 3_600_000;
    using player = new Player({ home, project, settings: settingsFrom({}, "the demo") }, start, `demo${index + 1}-`);
    for (const step of steps) {
      if (typeof step === "string" || !("person" in step) || step.person === "add") player.play(step);
    }
    player.play("end");
  }
  return directory;
}
