import { join } from "node:path";
import { parseDocument } from "yaml";
import { z } from "zod";
import { readMarkingDamage } from "../store/files.ts";
import { damageIn } from "../store/text.ts";
import { SKILL_FILE } from "./folders.ts";

export const SKILL_NAME = /^(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*$/;
export const NAME_RULE = "lower-case letters, digits and single hyphens, 64 at most";

const frontMatterSchema = z.looseObject({
  name: z.string("it has no name").regex(SKILL_NAME, `its name must be ${NAME_RULE}`),
  description: z
    .string("it has no description")
    .trim()
    .min(1, "its description is empty")
    .max(1024, "its description is over 1,024 characters"),
});

interface Skill {
  name: string;
  description: string;
  body: string;
}

const FRONT_MATTER = /^\ufeff?\s*---[ \t]*\r?\n([\s\S]*?)^---[ \t]*(?:\r?\n|$)/my;

/** Reads a SKILL.md in the Agent Skills format, or says what is wrong with it. */
export function parseSkill(text: string): Skill | string {
  const damage = damageIn(text);
  if (damage) return `it is ${damage}`;
  const [whole, yaml] = new RegExp(FRONT_MATTER).exec(text) ?? [];
  if (whole === undefined || yaml === undefined) return "it does not start with front matter between two --- lines";
  const document = parseDocument(yaml);
  if (document.errors[0]) return `its front matter is not valid YAML (${document.errors[0].code})`;
  const { data, error } = frontMatterSchema.safeParse(document.toJS() ?? {});
  return data
    ? { name: data.name, description: data.description, body: text.slice(whole.length).trim() }
    : (error.issues[0]?.message ?? "");
}

/** The skills in some folders, without those that are not valid. `hardwon skills list` names those. */
export function readSkills(folders: string[]): (Skill & { path: string })[] {
  return folders.flatMap((folder) => {
    const path = join(folder, SKILL_FILE);
    const skill = parseSkill(readMarkingDamage(path));
    return typeof skill === "string" ? [] : { ...skill, path };
  });
}
