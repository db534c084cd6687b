import { commandLine } from "../prompt/words.ts";
import { Refusal } from "../store/refusal.ts";
import { SKILL_FILE } from "./folders.ts";
import type { PrivateSkills, SkillListing, SkillReview } from "./private-skills.ts";
import { textOf } from "./scan.ts";
import { hashTree, readTreeIfPresent, type Tree } from "./tree.ts";

/** A skill as it would leave: its candidate if that was made from the present staged copy, else that copy. */
export interface Outgoing {
  tree: Tree;
  from: "staging" | "candidates";
  hash: string;
  stagedHash: string;
  review: SkillReview;
  /** The source no longer matches the staged copy. */
  sourceChanged: boolean;
  /** A candidate exists, but for an earlier staged copy. */
  candidateOutdated: boolean;
  approved: boolean;
}

/** A skill's name must be its folder's, and a host reads only UTF-8 that starts with the front matter. */
function publishable(tree: Tree, { source, target }: SkillListing): Tree {
  return tree.map((file) => {
    const text = file.path === SKILL_FILE ? textOf(file) : undefined;
    if (text === undefined) return file;
    const renamed = source === target ? text : text.replace(/^name[ \t]*:[^\r\n]*/m, `name: ${target}`);
    return { ...file, bytes: Buffer.from(renamed.trimStart()) };
  });
}

export function findOutgoing(skills: PrivateSkills, listing: SkillListing): Outgoing | undefined {
  const staged = readTreeIfPresent(skills.place("staging", listing));
  if (!staged) return undefined;
  const review = skills.review(listing);
  const stagedHash = hashTree(staged);
  const candidate = readTreeIfPresent(skills.place("candidates", listing));
  const current = review.candidateOf === stagedHash ? candidate : undefined;
  const hash = hashTree(current ?? staged);
  const source = skills.source(listing);
  const sourceChanged = source !== undefined && hashTree(source) !== stagedHash;
  const { approval } = review;
  return {
    tree: publishable(current ?? staged, listing),
    from: current ? "candidates" : "staging",
    hash,
    stagedHash,
    review,
    sourceChanged,
    candidateOutdated: Boolean(candidate) && !current,
    approved: approval?.hash === hash && approval.stagedHash === stagedHash && !sourceChanged,
  };
}

export function outgoingOf(skills: PrivateSkills, listing: SkillListing): Outgoing {
  const outgoing = findOutgoing(skills, listing);
  if (outgoing) return outgoing;
  throw new Refusal(
    "not-found",
    `${listing.target} has not been staged. Run: ${commandLine("skills", "sync", "--skill", listing.target)}`,
  );
}
