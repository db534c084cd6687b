import type { Facts } from "../match/facts.ts";
import { shortName } from "../read/reading.ts";
import { redact } from "../redact/secrets.ts";
import type { SessionLog } from "./session-log.ts";

/** As much of a listing as a lesson is given, and as much as the log keeps. */
const MAX_LISTED = 200;
const MAX_LOGGED = 8;
const MAX_QUESTIONS = 40;

/** Each fact is looked up once for an event, when a lesson asks for it, and then enters the log. */
export function withFacts<T>(log: SessionLog, at: number, call: string, look: Facts, work: (facts: Facts) => T): T {
  const found = new Map<string, boolean | string[] | null>();
  const done = work((question) => {
    const { kind, name, dir } = question;
    const key = `${kind} ${name}${kind.startsWith("script") || kind === "packages" ? ` in ${dir}` : ""}`;
    if (!found.has(key) && found.size < MAX_QUESTIONS) {
      const answer = look(question) ?? null;
      found.set(key, Array.isArray(answer) ? answer.slice(0, MAX_LISTED) : answer);
    }
    return found.get(key) ?? undefined;
  });
  const kept = [...found].map(([key, answer]) => [
    shortName(redact(key)),
    Array.isArray(answer) ? answer.slice(0, MAX_LOGGED).map((name) => shortName(redact(name))) : answer,
  ]);
  if (kept.length > 0) log.append({ type: "facts", at, call: shortName(call), facts: Object.fromEntries(kept) });
  return done;
}
