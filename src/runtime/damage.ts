import { join } from "node:path";
import type { Cache } from "../store/cache.ts";
import { globalFolder } from "../store/home.ts";
import { upkeepNotes } from "../store/json-folder.ts";
import type { ProjectStore } from "./project-store.ts";

export interface Damage {
  file: string;
  lines: number;
}

const notesIn = upkeepNotes<Record<string, number>>;

function newIn(folder: string, cache: Cache): (Damage & { folder: string; name: string })[] {
  const found = cache.damage();
  const known = (found.length > 0 && notesIn(folder).read("damage")) || {};
  return found.flatMap(({ name, damaged }) =>
    damaged > (known[name] ?? 0) ? { folder, name, file: join(folder, name), lines: damaged } : [],
  );
}

/** The damage in a project's journal and tally that nobody has acknowledged. It is cheap enough for a hook. */
export const damageToMemories = ({ project, memories }: ProjectStore): ReturnType<typeof newIn> =>
  newIn(project.folder, memories.project.cache);

/** The same, for its evidence and the global journal too. */
export function allDamage(store: ProjectStore): ReturnType<typeof newIn> {
  const [, global] = store.memories.journals();
  return [
    ...newIn(store.project.folder, store.evidenceIndex.cache),
    ...damageToMemories(store),
    ...(global ? newIn(globalFolder(store.home), global.cache) : []),
  ];
}

/** Stops reporting the damage that there is now. No log is changed: other processes may be appending to it. */
export function acknowledgeDamage(store: ProjectStore): Damage[] {
  return allDamage(store).map(({ folder, name, file, lines }) => {
    notesIn(folder).write("damage", { ...notesIn(folder).read("damage"), [name]: lines });
    return { file, lines };
  });
}
