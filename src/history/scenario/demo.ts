import { basename, join } from "node:path";
import { settingsFrom } from "../../runtime/settings.ts";
import { makeFolder } from "../../store/files.ts";
import { Projects } from "../../store/projects.ts";
import { readScenario } from "./format.ts";
import { Player } from "./player.ts";
import { scenarioFiles } from "./replay.ts";

const HOURS_APART = 5;

/**
 * Oldest first. The other scenarios test corners, and in one store their made-up errors would add up to lessons.
 * `the-loop` is played twice, so that its error is the one that costs most and the review opens on it.
 */
const STORY = [
  "stable-digest",
  "the-loop",
  "changes",
  "agent-writes",
  "edit-comes-back",
  "late-fix",
  "missing-tool",
  "formatter-first",
  "resume",
  "plain-passes-again",
  "frontier",
  "the-loop",
];

/** Fills an empty store from the bundled scenarios, with every draft left for review. Gives the project's directory. */
export function fillDemo(home: string): string {
  const directory = join(home, "demo");
  makeFolder(directory);
  const project = new Projects(home).openGone(directory, undefined);
  const files = scenarioFiles();
  const scenarios = STORY.flatMap((name) => files.filter((file) => basename(file, ".yaml") === name)).map(readScenario);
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
