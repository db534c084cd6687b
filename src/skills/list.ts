import { basename, join } from "node:path";
import { readMarkingDamage } from "../store/files.ts";
import { messageOf } from "../store/refusal.ts";
import { BUNDLED_SKILLS, SKILL_FILE, skillsAt } from "./folders.ts";
import { parseSkill } from "./front-matter.ts";
import { findOutgoing, type Outgoing } from "./outgoing.ts";
import type { PrivateSkills, SkillListing } from "./private-skills.ts";
import { hashTree, readTreeIfPresent, realPlace } from "./tree.ts";

interface ListedSkill {
  name: string;
  origin: "bundled" | "external-private";
  /** How far it has come towards being public. */
  stage: "source" | "staged" | "sanitized" | "approved" | "exported";
  /** Each way in which its tiers disagree. */
  drift: string[];
  path: string;
  /** Whether the plugin offers it to the host. */
  offered: boolean;
}

function progressOf(outgoing: Outgoing, name: string): Pick<ListedSkill, "stage" | "drift"> {
  const { review, approved, from, tree, sourceChanged, candidateOutdated } = outgoing;
  const { exported, approval } = review;
  const published = exported && readTreeIfPresent(join(exported.to, name));
  const isPublic = approved && published && hashTree(published) === hashTree(tree);
  const drift = [
    sourceChanged && "the source and the staged copy differ",
    candidateOutdated && "the candidate is of an earlier staged copy",
    approval && !approved && "it has changed since it was approved",
    exported && (!published || hashTree(published) !== hashTree(tree)) && "the public copy differs",
  ].filter((one) => typeof one === "string");
  return {
    stage: isPublic ? "exported" : approved ? "approved" : from === "candidates" ? "sanitized" : "staged",
    drift,
  };
}

function listed(skills: PrivateSkills, listing: SkillListing): Pick<ListedSkill, "stage" | "drift"> {
  try {
    const outgoing = findOutgoing(skills, listing);
    const { stage, drift } = outgoing ? progressOf(outgoing, listing.target) : { stage: "source" as const, drift: [] };
    return { stage, drift: skills.source(listing) ? drift : ["the source is missing", ...drift] };
  } catch (error) {
    return { stage: "source", drift: [messageOf(error)] };
  }
}

function unlisted(path: string, origin: ListedSkill["origin"]): ListedSkill {
  const skill = parseSkill(readMarkingDamage(join(path, SKILL_FILE)));
  const drift = typeof skill === "string" ? [`no host will load it: ${skill}`] : [];
  return { name: basename(path), origin, stage: "source", drift, path, offered: true };
}

/** The bundled skills, those in the manifest, and those that `skillPaths` offers to the host. */
export function listSkills(skills: PrivateSkills, skillPaths: string[]): ListedSkill[] {
  const offered = skillPaths.flatMap(skillsAt).map(realPlace);
  const managed = (skills.manifest.read() ?? []).map((listing): ListedSkill => {
    const path = realPlace(join(skills.rootOf(listing), listing.source));
    return {
      name: listing.target,
      origin: "external-private",
      ...listed(skills, listing),
      path,
      offered: offered.includes(path),
    };
  });
  const rest = offered.filter((path) => !managed.some((skill) => skill.path === path));
  return [
    ...skillsAt(BUNDLED_SKILLS).map((path) => unlisted(path, "bundled")),
    ...managed,
    ...rest.map((path) => unlisted(path, "external-private")),
  ];
}
