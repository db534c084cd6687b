// A process that writes memories and prints each one's name once it is stored. It runs on Bun and on Node.
import { writeSync } from "node:fs";
import { ProjectStore } from "../../src/runtime/project-store.ts";
import { settingsFrom } from "../../src/runtime/settings.ts";
import { systemClock as clock } from "../../src/store/clock.ts";
import { Projects } from "../../src/store/projects.ts";

const [home, directory, name, times, size] = process.argv.slice(2);
const project = new Projects(home).open(directory, { create: true });
const { memories } = new ProjectStore({ home, project, clock, settings: settingsFrom({}, "the writer") });
for (let n = 0; n < Number(times); n++) {
  const scope = `${name}-${n}`;
  const bodies = Array.from({ length: Number(size) }, () => ({
    type: "context",
    scope,
    content: "word ".repeat(700),
    tags: [],
  }));
  memories.apply({ action: "import", bodies, approve: true }, { actor: "import" });
  writeSync(1, `${scope}\n`);
}
