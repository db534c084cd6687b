import { posix } from "node:path";
import type { FailingTest, Tally } from "../../memory/tally.ts";
import { failingNotice } from "../../prompt/hint.ts";
import type { Gate } from "../../read/index.ts";
import type { Reading } from "../../read/reading.ts";
import { type Session, strikesOf } from "../../session/session.ts";
import { DAY_MS, isoTime } from "../../store/clock.ts";

const SESSIONS_NEEDED = 2;
/** A person may have mended it since, in a run that no hook saw. */
const TRUSTED_DAYS = 30;
const MAX_TITLE = 120;

const since = (at: number): string => isoTime(at - TRUSTED_DAYS * DAY_MS);

/** The test's own name, which every reporter prints, without its file and suites. */
const titleOf = (test: string): string => (test.split(/ [>›] |::/).at(-1) ?? test).slice(0, MAX_TITLE);

/** Only a run that was plainly aimed elsewhere, at another folder or at other files, says nothing about a test. */
function mayHaveRun({ dir, targets }: Gate, test: FailingTest): boolean {
  const isWithin = (outer: string, inner: string): boolean => outer === "." || `${inner}/`.startsWith(`${outer}/`);
  if (!isWithin(dir, test.dir) && !isWithin(test.dir, dir)) return false;
  const files = targets.map((target) => posix.basename(target.split(":")[0] ?? ""));
  const namesFiles = files.length > 0 && files.every((file) => /^[\w.-]*\w\.\w+$/.test(file));
  // The file of a failure may be the helper in which it was thrown.
  return !namesFiles || !/test|spec/i.test(posix.basename(test.file)) || files.some((file) => test.file.includes(file));
}

/** Keeps track of the tests that fail. One counts as mended as soon as a run that may hold it does not name it. */
export function noteFailingTests(tally: Tally, session: Session, result: Reading): void {
  const { failure, gates, output = "", exit, ended } = result;
  const runs = gates.filter(({ kind }) => kind === "test");
  const [run] = runs;
  if (!run || exit === undefined) return;
  const error = failure?.test && failure.fault === "code" ? failure.fingerprint : undefined;
  // After a failure that is no test's, such as a compiler's, no test has run.
  const completed = runs.filter(({ verdict }) => verdict !== "FAIL" || error);
  for (const test of tally.failingTests(since(ended))) {
    const isMended =
      test.error !== error && !output.includes(test.title) && completed.some((gate) => mayHaveRun(gate, test));
    if (isMended) tally.add(ended, { ev: "mended", error: test.error });
  }
  if (!error || !failure?.test) return;
  const { dir } = runs.find(({ step }) => step === failure.step) ?? run;
  const file = failure.test.includes("::") && !failure.file ? failure.test.split("::")[0] : failure.file;
  tally.add(ended, {
    ev: "failing",
    error,
    root: session.parent ?? session.id,
    title: titleOf(failure.test),
    dir,
    file,
  });
}

/** Tells a session, the first time that it meets a failing test, that earlier sessions met it too. */
export function alreadyFailing(tally: Tally, session: Session, { failure, ended }: Reading): string | undefined {
  if (!failure?.test || strikesOf(session, failure.fingerprint) !== 1) return undefined;
  const earlier = tally.failedIn(failure.fingerprint, session.parent ?? session.id, since(ended));
  return earlier.sessions >= SESSIONS_NEEDED ? failingNotice(earlier) : undefined;
}
