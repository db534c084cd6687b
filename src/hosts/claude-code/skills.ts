import { readdirSync, readlinkSync, symlinkSync, unlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { BUNDLED_SKILLS } from "../../skills/folders.ts";
import { ifPresent, namesIn } from "../../store/files.ts";
import { hasCode } from "../../store/refusal.ts";
import { planFolder, skillFiles } from "../hooks/plugin-folder.ts";

/** The links to the user's private skills in the plugin's folder. */
export function skillLinks(plugin: string): { path: string; target: string }[] {
  const folder = join(plugin, "skills");
  return (ifPresent(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => ({ path: join(folder, name), target: readlinkSync(join(folder, name)) }));
}

/**
 * The host takes a plugin's skills from its folder only. This brings hardwon's own up to date there and links the user's
 * private ones, and says whether anything changed.
 */
export function offerSkills(plugin: string, skills: string[]): boolean {
  const folder = join(plugin, "skills");
  const outdated = planFolder(plugin, skillFiles()).filter(({ before, after }) => before !== after);
  for (const change of outdated) change.apply();
  const gone = skillLinks(plugin).filter(({ target }) => !skills.includes(target));
  for (const { path } of gone) ifPresent(() => unlinkSync(path));
  const taken = namesIn(folder);
  const added = skills.filter((skill) => dirname(skill) !== BUNDLED_SKILLS && !taken.includes(basename(skill)));
  for (const skill of added) {
    try {
      symlinkSync(skill, join(folder, basename(skill)), "junction");
    } catch (error) {
      // Another session, or another skill of that name, came first.
      if (!hasCode(error, "EEXIST")) throw error;
    }
  }
  return outdated.length + gone.length + added.length > 0;
}
