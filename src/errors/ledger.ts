import { z } from "zod";
import { withoutHomePaths } from "../redact/private-details.ts";
import { redactAll } from "../redact/secrets.ts";
import { isoTime } from "../store/clock.ts";
import { parseJson } from "../store/files.ts";
import { git } from "../store/git.ts";
import { FORMAT_VERSION } from "../store/log.ts";
import { Refusal } from "../store/refusal.ts";
import { appendShared, type LineProblem, parseSharedLines, readShared } from "../store/shared-files.ts";
import type { ErrorClass, LedgerSample } from "./classes.ts";

export const LEDGER = "ledger.jsonl";
const MAX_FILES = 100;
const MAX_TEXT = 2000;

/** A time typed without a zone is UTC, so that an entry means the same to the whole team. */
const time = z
  .string()
  .transform((text) => (/:\d\d(?:\.\d+)?$/.test(text) && !/[+-]\d\d:\d\d$/.test(text) ? `${text}Z` : text))
  .refine((text) => /^\d{4}-\d\d-\d\d/.test(text) && !Number.isNaN(Date.parse(text)), "not a date such as 2026-01-31")
  .transform((text) => isoTime(Date.parse(text)));
const COMMIT = /^[0-9a-f]{7,64}$/;

const entrySchema = z.lazy(() =>
  z.looseObject({
    v: z.int().max(FORMAT_VERSION, "a newer format version; update hardwon").default(FORMAT_VERSION),
    ts: time,
    errorClass: z.string().min(1),
    errorPattern: z.string(),
    source: z.string().nullish(),
    occurrences: z.number().default(0),
    firstSeen: time.optional(),
    lastSeen: time.optional(),
    action: z.string(),
    filesChanged: z.array(z.string()).default([]),
    commit: z.string().regex(COMMIT, "not a commit id").nullish(),
    status: z.enum(["fixed", "wontfix"]),
    notes: z.string().default(""),
    issue: z.string().optional(),
    /** Enough of one failure to derive its fingerprint again with a later detector. */
    sample: z
      .object({ detector: z.number(), tool: z.string().optional(), command: z.string(), output: z.string() })
      .optional(),
  }),
);
export type LedgerEntry = z.infer<typeof entrySchema>;

interface Ledger {
  /** Oldest first. */
  entries: LedgerEntry[];
  problems: LineProblem[];
}

export function readLedger(root: string): Ledger {
  const { items, problems } = parseSharedLines(readShared(root, LEDGER), (line) => {
    const value = parseJson(line);
    if (value === undefined) return "it is not JSON";
    const { data, error } = entrySchema.safeParse(value);
    return data ?? `${error.issues[0]?.path.join(".") || "entry"}: ${error.issues[0]?.message}`;
  });
  return { entries: items.sort((a, b) => a.ts.localeCompare(b.ts)), problems };
}

export interface FixRecord {
  action: string;
  commit?: string | undefined;
  status: LedgerEntry["status"];
  notes?: string | undefined;
  issue?: string | undefined;
}

function checkedCommit(root: string, name: string): Pick<LedgerEntry, "commit" | "filesChanged"> {
  const found = git(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]);
  if (found.status === null) throw new Refusal("invalid", `git could not be run to check the commit: ${found.stderr}`);
  if (found.status !== 0)
    throw new Refusal("not-found", `There is no commit ${name} in ${root}. Commit the fix first.`);
  const commit = found.stdout.trim();
  const { stdout } = git(root, [
    "show",
    "--format=",
    "--name-only",
    "--no-renames",
    "-m",
    "--first-parent",
    "-z",
    commit,
  ]);
  return { commit, filesChanged: stdout.split("\0").filter(Boolean).slice(0, MAX_FILES) };
}

/** Adds an entry to the repository's ledger, which is made on first use. */
export function addToLedger(
  root: string,
  error: ErrorClass,
  sample: LedgerSample | undefined,
  record: FixRecord,
  now: number,
): LedgerEntry {
  const { action, commit, status, notes = "", issue } = record;
  if (!action.trim()) throw new Refusal("invalid", "Say what was done, as the action.");
  if (action.length + notes.length > MAX_TEXT)
    throw new Refusal("invalid", `The action and the notes can have at most ${MAX_TEXT} characters together.`);
  if (!commit && status === "fixed") throw new Refusal("invalid", "Give the commit that fixed it.");
  if (issue && !/^https?:\/\/\S{1,500}$/.test(issue))
    throw new Refusal("invalid", "The issue must be an http or https URL.");
  const { fingerprint, message, source = null, count, firstSeen, lastSeen } = error;
  const checked = commit ? checkedCommit(root, commit) : { commit: null, filesChanged: [] };
  const entry = redactAll({
    v: FORMAT_VERSION,
    ts: isoTime(now),
    errorClass: fingerprint,
    errorPattern: withoutHomePaths(message),
    source: source && withoutHomePaths(source),
    occurrences: count,
    firstSeen,
    lastSeen,
    action: withoutHomePaths(action),
    filesChanged: checked.filesChanged,
    commit: checked.commit,
    status,
    notes: withoutHomePaths(notes),
    issue,
    sample: sample && { ...sample, command: withoutHomePaths(sample.command), output: withoutHomePaths(sample.output) },
  });
  appendShared(root, LEDGER, [JSON.stringify(entry)]);
  return entry;
}
