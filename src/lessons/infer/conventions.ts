import type { LessonRecord } from "../../memory/lesson.ts";
import { code, quoted, shorten } from "../../prompt/words.ts";
import type { Reading } from "../../read/reading.ts";
import type { Session } from "../../session/session.ts";
import { withoutRoot } from "../../shell/paths.ts";
import { shortHash } from "../../store/hash.ts";
import type { LessonStore } from "../store.ts";
import type { Draft } from "./drafting.ts";
import { ADDRESSES_A_MODEL } from "./vetoes.ts";

const SESSIONS_NEEDED = 3;
/** A strict linter has hundreds of rules, so after the first few conventions only a costly one is worth a review. */
const CROWDED = { conventions: 5, sessionsNeeded: 10 };

/** What a rule's convention is filed under. No failure goes by this name, so it is never a hint: the linter has just said the same. */
export const conventionName = (rule: string): string => shortHash("convention", rule).slice(0, 12);

/** Counts a broken lint rule, and gives its draft once enough root sessions have broken it. */
export function noteConvention(
  { memories }: LessonStore,
  session: Session,
  result: Reading,
  root: string,
): Draft | undefined {
  const { failure, subject, dir = ".", call, ended } = result;
  if (!failure?.rule || failure.cause !== "code") return undefined;
  const { index, tally } = memories.project;
  const { rule, message, excerpt } = failure;
  const error = conventionName(rule.name);
  tally.add(ended, { ev: "strike", error, sid: session.parent ?? session.id });
  const { sessions } = tally.strikes(error);
  if (sessions < SESSIONS_NEEDED || ADDRESSES_A_MODEL.test(message)) return undefined;
  if (sessions < CROWDED.sessionsNeeded && index.conventions() >= CROWDED.conventions) return undefined;
  const why = `The rule has been broken in ${sessions} sessions. In the digest it is known before the code is written.`;
  const lesson: LessonRecord = {
    form: { why },
    by: "draft",
    key: error,
    error,
    convention: rule.name,
    message,
    command: withoutRoot(subject, root),
    dir,
    excerpt,
    fault: "code",
    session: session.id,
    calls: [call],
  };
  const content = `Write code that passes the lint rule ${code(shorten(rule.name, 80))}, which often fails here, as in ${quoted(shorten(message, 140))}.`;
  return { verdict: "draft", body: { type: "pattern", scope: "lint", content, tags: [], lesson } };
}
