import { join } from "node:path";
import { acknowledgeDamage, type Damage } from "../../runtime/damage.ts";
import type { ProjectStore } from "../../runtime/project-store.ts";
import { evidenceFiles } from "../../store/evidence.ts";
import { sizeOf } from "../../store/files.ts";
import { TALLY_FILE } from "../../store/home.ts";
import { appendLines } from "../../store/log.ts";
import { hostsWith } from "../list.ts";
import { signsOfLife } from "../signs-of-life.ts";
import { checkWritable } from "./store-health.ts";

interface Repaired {
  damaged: Damage[];
  /** The hosts whose last fault has been cleared. */
  cleared: string[];
}

/** Closes the book on faults whose cause is gone. Throws, with the cause, while the store still cannot be written. */
export function repair(store: ProjectStore): Repaired {
  const { home, project } = store;
  for (const folder of [home, project.folder, join(project.folder, "evidence")]) checkWritable(folder);
  // A torn last line counts as damage only once it has been ended.
  for (const path of [...evidenceFiles(project.folder).map((file) => file.path), join(project.folder, TALLY_FILE)])
    if (sizeOf(path) > 0) appendLines(path, "");
  const signs = signsOfLife(home);
  const cleared = hostsWith("plugins")
    .flatMap(({ plugins }) => Object.keys(plugins.oldest))
    .filter((name) => signs.read(name)?.fault);
  for (const name of cleared) signs.write(name, { ...signs.read(name), fault: undefined });
  return { damaged: acknowledgeDamage(store), cleared };
}
