import { lstatSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { commandLine } from "../prompt/words.ts";
import { isWithin } from "../shell/paths.ts";
import { appendLines, encodeLine } from "../store/log.ts";
import { Refusal } from "../store/refusal.ts";
import { IndexFile } from "./index-file.ts";
import { readyToApprove, type SkillToPublish } from "./review.ts";
import { hashTree, readTree, realPlace, writeTree } from "./tree.ts";

interface Exported {
  name: string;
  path: string;
  hash: string;
  files: string[];
  checkOnly: boolean;
}

const publicSchema = z.looseObject({ name: z.string(), hash: z.string(), exported: z.string() });

/** A tree's hash leaves `.git` out, so it would not show that a history is about to be replaced. */
const holdsRepository = (folder: string): boolean =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).some((path) => basename(path) === ".git");

function checkDestination({ skills }: SkillToPublish, to: string, path: string, knownHash: string | undefined): void {
  const sources = [skills.defaultRoot, ...skills.listings().map(({ root }) => root)];
  const overlaps = (folder: string): boolean =>
    isWithin(realPlace(folder), realPlace(to)) || isWithin(realPlace(path), realPlace(folder));
  const isPrivate = [dirname(skills.folder), ...sources].find(overlaps);
  if (isPrivate)
    throw new Refusal(
      "invalid",
      `${to} overlaps ${isPrivate}, which is private. Nothing flows backwards: export to a folder of its own.`,
    );
  const present = lstatSync(path, { throwIfNoEntry: false });
  if (present && !(present.isDirectory() && !holdsRepository(path) && hashTree(readTree(path)) === knownHash)) {
    throw new Refusal(
      "conflict",
      `${path} is not as an earlier export left it, and would be lost. Move it away first.`,
    );
  }
}

/** Writes one approved skill to a public folder. It is scanned once more, since the private terms may have grown. */
export function exportSkill(
  subject: SkillToPublish,
  to: string,
  { checkOnly, ts }: { checkOnly: boolean; ts: string },
): Exported {
  const { skills, listing } = subject;
  const name = listing.target;
  const { tree, review, approved } = readyToApprove(subject);
  if (!approved) {
    const why = review.approval ? "has changed since it was approved, which voids the approval" : "is not approved";
    throw new Refusal("invalid", `${name} ${why}. Read it, then run: ${commandLine("skills", "approve", name)}`);
  }
  const path = join(to, name);
  const index = new IndexFile(join(to, "skills-index.json"), publicSchema, 0o644);
  checkDestination(subject, to, path, index.read()?.find((skill) => skill.name === name)?.hash);
  const hash = hashTree(tree);
  if (!checkOnly) {
    // Logged first, so that nothing is ever public without a trace.
    const { by, ts: approvedAt, hash: approvedHash } = review.approval ?? {};
    const event = {
      ts,
      ev: "skill_export",
      name,
      to,
      hash,
      approved_by: by,
      approved_at: approvedAt,
      approved_hash: approvedHash,
    };
    appendLines(join(skills.folder, "events.logfmt"), encodeLine(event));
    writeTree(path, tree, "public");
    index.put({ name, hash, exported: ts }, (skill) => skill.name === name);
    skills.saveReview({ ...review, exported: { hash, to, ts } });
  }
  return { name, path, hash, files: tree.map((file) => file.path), checkOnly };
}
