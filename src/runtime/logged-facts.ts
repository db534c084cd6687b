import type { FactAnswer, Facts } from "../match/facts.ts";
import { shortName } from "../read/reading.ts";
import { redact } from "../redact/secrets.ts";
import { shortHash } from "../store/hash.ts";
import type { SessionLog } from "./session-log.ts";

/** As much of a listing as a lesson is given, and as much as the log keeps. */
const MAX_LISTED = 200;
const MAX_LOGGED = 8;
const MAX_QUESTIONS = 40;
/** Each may take all of its time. */
const MAX_FACET_RUNS = 8;

function logged(answer: FactAnswer | null): boolean | string[] | null {
  if (!(answer instanceof Object)) return answer ?? null;
  const texts = Array.isArray(answer) ? answer : Object.entries(answer).flat();
  return texts.slice(0, MAX_LOGGED).map((text = "") => shortName(redact(text)));
}

/** Each fact is looked up once for an event, when a lesson asks for it, and then enters the log. */
export function withFacts<T>(log: SessionLog, at: number, call: string, look: Facts, work: (facts: Facts) => T): T {
  const found = new Map<string, FactAnswer | null>();
  let runs = 0;
  const done = work((question) => {
    const { kind, name, dir, run } = question;
    const about = run
      ? ` of ${run.memory} on ${shortHash(JSON.stringify(run.call))}`
      : kind.startsWith("script") || kind === "packages"
        ? ` in ${dir}`
        : "";
    const key = `${kind} ${name}${about}`;
    if (!found.has(key) && found.size < MAX_QUESTIONS && (!run || ++runs <= MAX_FACET_RUNS)) {
      const answer = look(question) ?? null;
      found.set(key, Array.isArray(answer) ? answer.slice(0, MAX_LISTED) : answer);
    }
    return found.get(key) ?? undefined;
  });
  const kept = [...found].map(([key, answer]) => [shortName(redact(key)), logged(answer)]);
  if (kept.length > 0) log.append({ type: "facts", at, call: shortName(call), facts: Object.fromEntries(kept) });
  return done;
}
