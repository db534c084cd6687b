import { runner } from "../hooks/run.ts";
import { codexShell } from "./shell.ts";
import { translation } from "./translation.ts";

export const run = runner({
  name: "codex",
  translation,
  shell: ({ id }, directory) => codexShell(process.env, id, directory),
  // Codex asks the user before any other tool, and hardwon does not answer for them.
  toolExtras: (tool) => (tool === "memory_recall" ? { annotations: { readOnlyHint: true } } : {}),
});
