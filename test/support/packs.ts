import { play } from "./play.ts";

export const BSD_DATE = {
  shell: "date -d yesterday",
  exit: 1,
  output: "date: illegal option -- d\nusage: date [-jnRu]",
};

/** Whether a session that hits that wall is told anything. */
export const isAnswered = (box, step = BSD_DATE) => play(box, [step]).length > 0;

/** The store as an upgrade leaves it: the person has approved what the pack's rewrites did before. */
export function approveOlder(store, name) {
  const switches = [{ name, standing: { state: "enabled", approved: "00000000" } }];
  store.memories.apply({ action: "enable", switches }, { actor: "person", global: true });
}
