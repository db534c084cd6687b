import { oneLine, withoutTags } from "../../prompt/words.ts";
import { readSkills } from "../../skills/front-matter.ts";

/** Codex finds skills only in folders of its own. Naming ours where they are needs no copy, which would grow stale. */
export function skillList(folders: string[]): string | undefined {
  const lines = readSkills(folders).map(({ name, description, path }) =>
    withoutTags(oneLine(`- ${name}: ${description} (file: ${path})`)),
  );
  return lines.length > 0 ? ["More skills. To use one, read its file and follow it.", ...lines].join("\n") : undefined;
}
