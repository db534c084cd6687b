import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { commaList } from "../../prompt/words.ts";
import { ifPresent, readText } from "../../store/files.ts";
import { findCheckout, mainPath, remoteUrls } from "../../store/git.ts";
import type { Fields } from "../../store/logfmt.ts";
import { wordingSchema } from "../memory.ts";
import type { Imported } from "./imported.ts";
import { parseLooseLogfmt } from "./loose-logfmt.ts";

/** The ids that opencode-self-improvement would give a repository: by its origin, or else by its path. */
function repositoryIds(root: string): string[] {
  const checkout = findCheckout(root);
  const origin = checkout && remoteUrls(checkout)[0];
  const address = origin
    ?.toLowerCase()
    .replace(/^[a-z+]+:\/\//, "")
    .replace(/^git@/, "")
    .replace(/\.git$/, "")
    .replace(":", "/");
  const names = [address, root, checkout && mainPath(checkout)].filter((name) => name !== undefined);
  return names.map((name) => createHash("sha1").update(name).digest("hex").slice(0, 12));
}

/** Only the times are read, so that a damaged reason cannot let a blocked memory in. */
function blockedTimes(folder: string): Set<string | undefined> {
  const text = ifPresent(() => readText(join(folder, "blocklist.logfmt"))) ?? "";
  return new Set([...text.matchAll(/(?<!\S)ts="?([^\s"]+)/g)].map(([, time]) => time));
}

function whyNotLive(fields: Fields, blocked: Set<string | undefined>, ours: string[]): string | undefined {
  if (fields.action === "deleted") return "it was deleted";
  if (fields.superseded_by) return "it is superseded";
  if (commaList(fields.tags).includes("quarantine")) return "it is quarantined";
  if (blocked.has(fields.ts)) return "it is blocked";
  return fields.repo && fields.repo !== "global" && !ours.includes(fields.repo)
    ? "it belongs to another repository"
    : undefined;
}

/** Reads a day file of opencode-plugin-simple-memory or opencode-self-improvement, whose formats one reader covers. */
export function readOtherPlugin(file: string, text: string, root: string): Imported {
  const imported: Imported = { rows: [], skipped: [], unreadable: [] };
  const [blocked, ours] = [blockedTimes(dirname(file)), repositoryIds(root)];
  for (const record of parseLooseLogfmt(text)) {
    const place = { file, line: record.line };
    if ("problem" in record) {
      imported.unreadable.push({ ...place, reason: record.problem });
      continue;
    }
    const { type, scope = "", content = "", tags, status, repo, esc, ts, ...unknown } = record.fields;
    const reason = whyNotLive(record.fields, blocked, ours);
    const { data, error } = wordingSchema.safeParse({
      type: type?.toLowerCase(),
      scope,
      content,
      tags: commaList(tags),
    });
    if (reason) imported.skipped.push({ ...place, reason });
    else if (!data) imported.unreadable.push({ ...place, reason: error.issues[0]?.message ?? "it is not a memory" });
    else {
      const extra = { ...unknown, ...(ts && { written: ts }), ...(status && status !== "open" && { status }) };
      imported.rows.push({
        ...place,
        global: repo === "global",
        body: { ...data, status: status === "open" ? status : undefined, extra },
      });
    }
  }
  return imported;
}
