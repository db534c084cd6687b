import { DETECTOR_VERSION } from "../read/index.ts";
import { withoutHomePaths } from "../redact/private-details.ts";
import type { EvidenceIndex } from "../store/evidence-index.ts";
import { git } from "../store/git.ts";
import { Refusal } from "../store/refusal.ts";
import type { LineProblem } from "../store/shared-files.ts";
import { ambiguous } from "../store/short-ids.ts";
import {
  classOfSample,
  type ErrorClass,
  type ErrorRecords,
  errorClasses,
  headsSince,
  leastSample,
  samplesOf,
} from "./classes.ts";
import { addToLedger, type FixRecord, LEDGER, type LedgerEntry, readLedger } from "./ledger.ts";

export type ErrorStatus = "new" | "recurring" | "fixed" | "regressed" | "wontfix";

export interface TrackedError extends ErrorClass {
  status: ErrorStatus;
  /** Its entries in the ledger, oldest first. */
  attempts: LedgerEntry[];
}

interface Tracked {
  /** The most pressing first. */
  errors: TrackedError[];
  /** Lines of the ledger that could not be read. */
  problems: LineProblem[];
}

export const needsHardening = ({ status }: TrackedError): boolean => status === "recurring" || status === "regressed";

const URGENCY: ErrorStatus[] = ["regressed", "recurring", "new", "fixed", "wontfix"];

const fileOf = (source: string | null | undefined): string => withoutHomePaths(source ?? "").replace(/:\d+$/, "");

/** The classes that an entry is about: by fingerprint, old or derived again, and failing that by message and file. */
function classesOf(entry: LedgerEntry, classes: Map<string, ErrorClass>): string[] {
  const derived =
    entry.sample && (entry.sample.detector !== DETECTOR_VERSION || !classes.has(entry.errorClass))
      ? classOfSample(entry.sample)
      : undefined;
  const heirs = [...classes.values()]
    .filter(({ aliases }) => aliases.includes(entry.errorClass))
    .map(({ fingerprint }) => fingerprint);
  // A class that has been split leaves its entry to the part that the sample belongs to, if that can be told.
  const names = derived && heirs.includes(derived) ? [derived] : [entry.errorClass, derived ?? "", ...heirs];
  const known = [...new Set(names)].filter((fingerprint) => classes.has(fingerprint));
  if (known.length > 0) return known;
  const alike = [...classes.values()].filter(
    ({ message, source }) =>
      withoutHomePaths(message) === entry.errorPattern && fileOf(source) === fileOf(entry.source),
  );
  // Where today's detector agrees with the entry, a class with another fingerprint is another error.
  return alike.length > 0 && derived !== entry.errorClass
    ? alike.map(({ fingerprint }) => fingerprint)
    : [entry.errorClass];
}

/** Only git's clear no counts. A squash or a rebase gives the fix another commit, but its entry in the ledger goes along. */
function lacksFix(root: string, head: string | null, commit: string | null | undefined): boolean {
  if (!head || !commit || !/^[0-9a-f]+$/.test(head)) return false;
  if (git(root, ["merge-base", "--is-ancestor", commit, head]).status === 0) return false;
  const ledger = ["--", `.hardwon/${LEDGER}`];
  if (git(root, ["grep", "-qF", "-e", commit, head, ...ledger]).status !== 1) return false;
  const finds = (...args: string[]): boolean => git(root, args).stdout !== "";
  return (
    finds("for-each-ref", "--count=1", "--contains", commit) || finds("log", "--all", "-1", `-S${commit}`, ...ledger)
  );
}

function statusOf(index: EvidenceIndex, root: string, error: ErrorClass, latest: LedgerEntry | undefined): ErrorStatus {
  if (!latest) return error.sessions > 1 ? "recurring" : "new";
  if (latest.status === "wontfix") return "wontfix";
  return headsSince(index, error.fingerprint, latest.ts).every((head) => lacksFix(root, head, latest.commit))
    ? "fixed"
    : "regressed";
}

/** A class that only the ledger knows: a teammate's, or one whose evidence has expired. */
function recordedClass({
  errorClass,
  errorPattern,
  source,
  ts,
  firstSeen = ts,
  lastSeen = ts,
}: LedgerEntry): ErrorClass {
  return {
    fingerprint: errorClass,
    aliases: [],
    message: errorPattern,
    source: source ?? undefined,
    family: undefined,
    count: 0,
    sessions: 0,
    firstSeen,
    lastSeen,
  };
}

/** Every error class, with where it stands according to the ledger of the checkout at `root`. */
export function trackErrors(records: ErrorRecords, root: string): Tracked {
  const seen = new Map(errorClasses(records).map((error) => [error.fingerprint, error]));
  const { entries, problems } = readLedger(root);
  const all = new Map(
    [...seen].map(([fingerprint, error]) => [fingerprint, { ...error, attempts: [] as LedgerEntry[] }]),
  );
  for (const entry of entries) {
    for (const fingerprint of classesOf(entry, seen)) {
      const error = all.get(fingerprint) ?? { ...recordedClass(entry), attempts: [] };
      all.set(fingerprint, { ...error, attempts: [...error.attempts, entry] });
    }
  }
  const errors = [...all.values()].map((error) => ({
    ...error,
    status: statusOf(records.evidenceIndex, root, error, error.attempts.at(-1)),
  }));
  return { problems, errors: errors.sort((a, b) => URGENCY.indexOf(a.status) - URGENCY.indexOf(b.status)) };
}

/** By its fingerprint or an alias, or the start of it. */
export function findError({ errors }: Tracked, name: string): TrackedError {
  const isNamed = (fingerprint: string): boolean => name.length >= 4 && fingerprint.startsWith(name);
  const own = errors.filter(({ fingerprint }) => isNamed(fingerprint));
  const fitting = own.length > 0 ? own : errors.filter(({ aliases }) => aliases.some(isNamed));
  if (fitting.length > 1)
    throw ambiguous(
      name,
      "error's fingerprint",
      fitting.map(({ fingerprint }) => fingerprint),
    );
  if (fitting[0]) return fitting[0];
  const problem = `There is no error with the fingerprint ${name}.`;
  throw new Refusal("not-found", `${problem} \`hardwon errors --all\` lists them.`);
}

export function recordFix(
  records: ErrorRecords,
  root: string,
  fingerprint: string,
  record: FixRecord,
  now: number,
): LedgerEntry {
  const error = findError(trackErrors(records, root), fingerprint);
  const [sample] = samplesOf(records.evidenceIndex, error.fingerprint);
  return addToLedger(root, error, sample && leastSample(sample, error.fingerprint), record, now);
}
