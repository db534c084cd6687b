import { lstatSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { MEMORY_TYPES, type Memory, type MemoryType } from "../memory/memory.ts";
import { digestLine } from "../prompt/digest.ts";
import { FILE_MODE, inFolder } from "../store/files.ts";
import { Refusal } from "../store/refusal.ts";
import { SKILL_FILE } from "./folders.ts";
import { NAME_RULE, SKILL_NAME } from "./front-matter.ts";

const HEADINGS: Record<MemoryType, string> = {
  decision: "Decisions",
  learning: "Lessons",
  preference: "Preferences",
  blocker: "Blockers",
  context: "Context",
  pattern: "Patterns",
};

/** Writes a new skill from a scope's memories, and gives its file. It never writes over one that exists. */
export function draftSkill(root: string, name: string, scope: string, memories: Memory[]): string {
  if (!SKILL_NAME.test(name)) throw new Refusal("invalid", `Refused: a skill's name must be ${NAME_RULE}.`);
  if (lstatSync(join(root, name), { throwIfNoEntry: false }))
    throw new Refusal("conflict", `${join(root, name)} already exists. Edit it there, or choose another name.`);
  if (memories.length === 0)
    throw new Refusal(
      "not-found",
      `No active memory has the scope "${scope}". \`hardwon memory recall\` lists the scopes.`,
    );
  const description = `What has been learned about ${scope}. Use when a task involves ${scope}.`;
  const sections = MEMORY_TYPES.flatMap((type) => {
    const lines = memories.filter((memory) => memory.type === type).map(({ content }) => digestLine(content));
    return lines.length > 0 ? `## ${HEADINGS[type]}\n\n${lines.join("\n")}\n` : [];
  });
  const text = [`---\n${stringify({ name, description }, { lineWidth: 0 })}---\n`, `# ${scope}\n`, ...sections].join(
    "\n",
  );
  const path = join(root, name, SKILL_FILE);
  inFolder(path, () => writeFileSync(path, text, { flag: "wx", mode: FILE_MODE }));
  return path;
}
