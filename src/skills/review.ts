import { renameSync, rmSync } from "node:fs";
import { createPatch } from "diff";
import { commandLine, count } from "../prompt/words.ts";
import { findPrivate, type PrivateWords, placeholderFor } from "../redact/private-details.ts";
import { masked, type ScanFinding, scanText } from "../redact/scan.ts";
import { redact } from "../redact/secrets.ts";
import { replaceSpans } from "../redact/spans.ts";
import { Refusal } from "../store/refusal.ts";
import { type Outgoing, outgoingOf } from "./outgoing.ts";
import type { PrivateSkills, SkillListing, SkillReview } from "./private-skills.ts";
import { FRONT_MATTER, INVALID_TEXT, scanSkill, textOf } from "./scan.ts";
import { writeTree } from "./tree.ts";

/** One listed skill on its way out. */
export interface SkillToPublish {
  skills: PrivateSkills;
  listing: SkillListing;
  words: PrivateWords;
}

/** Who decides, and when. */
export type Signature = { by: string; ts: string };

interface Scanned extends Outgoing {
  findings: ScanFinding[];
  waived: ScanFinding[];
}

const isWaived = ({ waivers }: SkillReview, { id }: ScanFinding): boolean =>
  waivers.some(({ finding }) => finding === id);

export function scan({ skills, listing, words }: SkillToPublish): Scanned {
  const outgoing = outgoingOf(skills, listing);
  const all = scanSkill(outgoing.tree, listing.target, words);
  const waived = all.filter((finding) => isWaived(outgoing.review, finding));
  return { ...outgoing, findings: all.filter((finding) => !waived.includes(finding)), waived };
}

/** Makes the candidate, or works further on one that a person has edited. Gives the diff, with what was found masked. */
export function sanitize({ skills, listing, words }: SkillToPublish): string {
  const { tree, review, stagedHash, candidateOutdated } = outgoingOf(skills, listing);
  const diffs: string[] = [];
  const cleaned = tree.map((file) => {
    const text = textOf(file) ?? "";
    const findings = scanText(file.path, text, words);
    const spans = findPrivate(text, words).filter((_, index) => findings[index] && !isWaived(review, findings[index]));
    if (spans.length === 0) return file;
    const after = replaceSpans(text, spans, placeholderFor);
    diffs.push(
      createPatch(redact(file.path), masked(text, spans), after, "", "", { context: 1 }).replace(
        /^Index: .*\n=+\n/,
        "",
      ),
    );
    return { ...file, bytes: Buffer.from(after) };
  });
  const place = skills.place("candidates", listing);
  skills.fence("candidates");
  if (candidateOutdated) {
    // It may hold a person's edits, which they will want to make again.
    rmSync(`${place}.previous`, { recursive: true, force: true });
    renameSync(place, `${place}.previous`);
  }
  writeTree(place, cleaned, "private");
  skills.saveReview({ ...review, candidateOf: stagedHash });
  return diffs.join("");
}

export function waive(subject: SkillToPublish, id: string, reason: string, signature: Signature): ScanFinding {
  const { findings, review } = scan(subject);
  const finding = findings.find((one) => one.id === id);
  if (!finding)
    throw new Refusal(
      "not-found",
      `There is no open finding ${id}. \`${commandLine("skills", "scan", review.name)}\` lists them.`,
    );
  if (finding.kind === FRONT_MATTER)
    throw new Refusal("invalid", "Invalid front matter cannot be waived: no host would load the skill.");
  if (finding.kind === INVALID_TEXT)
    throw new Refusal(
      "invalid",
      `Invalid text cannot be waived, since it was not scanned. Save ${finding.file} as UTF-8.`,
    );
  if (!reason.trim()) throw new Refusal("invalid", "Give a reason to waive a finding.");
  subject.skills.saveReview({
    ...review,
    waivers: [...review.waivers, { finding: id, reason: redact(reason), ...signature }],
  });
  return finding;
}

/** A skill that could be approved as it stands, or a refusal that says why not. */
export function readyToApprove(subject: SkillToPublish): Scanned {
  const { target, publicCandidate } = subject.listing;
  if (!publicCandidate) throw new Refusal("invalid", `${target} is listed as private: its publicCandidate is false.`);
  const scanned = scan(subject);
  const { findings, sourceChanged } = scanned;
  if (findings.length > 0)
    throw new Refusal(
      "invalid",
      `The scan of ${target} has ${count(findings.length, "finding")}. Run: ${commandLine("skills", "scan", target)}`,
    );
  if (sourceChanged)
    throw new Refusal(
      "conflict",
      `The source and the staged copy of ${target} differ: one has changed. Run: ${commandLine("skills", "sync", "--skill", target)}`,
    );
  return scanned;
}

export function approve(subject: SkillToPublish, signature: Signature): NonNullable<SkillReview["approval"]> {
  const { review, hash, stagedHash } = readyToApprove(subject);
  const approval = { hash, stagedHash, ...signature };
  subject.skills.saveReview({ ...review, approval });
  return approval;
}
