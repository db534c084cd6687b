import { assemble, shrunkToFit } from "../../prompt/budget.ts";
import { oneLine, withoutTags } from "../../prompt/words.ts";
import { readSkills } from "../../skills/front-matter.ts";
import { fitsCodex, HOOK_LIMIT } from "../hook-limits.ts";

/** Codex finds skills only in folders of its own. Naming ours where they are needs no copy, which would grow stale. */
export function skillList(folders: string[]): string | undefined {
  const lines = readSkills(folders).map(({ name, description, path }) =>
    withoutTags(oneLine(`- ${name}: ${description} (file: ${path})`)),
  );
  if (lines.length === 0) return undefined;
  const parts = [
    { text: "More skills. To use one, read its file and follow it." },
    ...lines.map((text) => ({ text, optional: true })),
  ];
  return shrunkToFit(HOOK_LIMIT, fitsCodex, (limit) => assemble(parts, { what: "list of skills", limit })).text;
}
