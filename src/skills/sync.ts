import { join } from "node:path";
import { isoTime } from "../store/clock.ts";
import { replaceFile } from "../store/files.ts";
import { messageOf } from "../store/refusal.ts";
import type { PrivateSkills, SkillListing } from "./private-skills.ts";
import { hashTree, readTreeIfPresent, writeTree } from "./tree.ts";

const STATUSES = ["synced", "unchanged", "missing-source", "skipped", "error"] as const;
type SyncStatus = (typeof STATUSES)[number];

interface SyncResult {
  name: string;
  source: string;
  status: SyncStatus;
  /** SHA-256, of the source and of what staging held before. */
  sourceHash?: string;
  stagedHash?: string | undefined;
  detail?: string;
}

export interface SyncOptions {
  /** Leaves an unchanged copy untouched, rather than write it afresh. */
  changedOnly?: boolean | undefined;
  checkOnly?: boolean | undefined;
}

interface SyncReport {
  ts: string;
  checkOnly: boolean;
  ok: boolean;
  summary: Record<SyncStatus, number>;
  results: SyncResult[];
  /** Where this report is kept, unless nothing was to be written. */
  report: string | undefined;
}

function syncOne(
  skills: PrivateSkills,
  listing: SkillListing,
  { changedOnly, checkOnly }: SyncOptions,
): Omit<SyncResult, "name" | "source"> {
  if (!listing.sync) return { status: "skipped", detail: "its `sync` is false" };
  const tree = skills.source(listing);
  if (!tree)
    return { status: "missing-source", detail: `there is no skill at ${join(skills.rootOf(listing), listing.source)}` };
  const place = skills.place("staging", listing);
  const staged = readTreeIfPresent(place);
  const hashes = { sourceHash: hashTree(tree), stagedHash: staged && hashTree(staged) };
  const isSame = hashes.sourceHash === hashes.stagedHash;
  if (!checkOnly && !(isSame && changedOnly)) {
    skills.fence("staging");
    writeTree(place, tree, "private");
  }
  return { status: isSame ? "unchanged" : "synced", ...hashes };
}

/** Copies listed skills from their source to staging, and nowhere else. One failure does not stop the rest. */
export function syncSkills(
  skills: PrivateSkills,
  listings: SkillListing[],
  options: SyncOptions,
  now: number,
): SyncReport {
  const { checkOnly = false } = options;
  function syncAll(): SyncReport {
    const results = listings.map((listing): SyncResult => {
      const names = { name: listing.target, source: listing.source };
      try {
        return { ...names, ...syncOne(skills, listing, options) };
      } catch (error) {
        return { ...names, status: "error", detail: messageOf(error) };
      }
    });
    const counts = STATUSES.map((status) => [status, results.filter((result) => result.status === status).length]);
    const summary: SyncReport["summary"] = Object.fromEntries(counts);
    const path = checkOnly ? undefined : join(skills.folder, "sync-report.json");
    const report = {
      ts: isoTime(now),
      checkOnly,
      ok: summary.error + summary["missing-source"] === 0,
      summary,
      results,
      report: path,
    };
    if (path) replaceFile(path, `${JSON.stringify(report, null, 2)}\n`);
    return report;
  }
  return checkOnly ? syncAll() : skills.change(syncAll);
}
