import type { ComponentChildren, JSX } from "preact";
import type { Reviewed } from "../../../src/lessons/queue/review.ts";
import { hintRecord, timesInSessions } from "../../../src/lessons/wording.ts";
import type { LessonRecord } from "../../../src/memory/lesson.ts";
import type { Memory } from "../../../src/memory/memory.ts";
import { count } from "../../../src/prompt/words.ts";
import type { Case } from "../../server/views.ts";
import { address, Link } from "../router.tsx";
import { Ago, Badge, Card } from "./basics.tsx";
import type { Picked } from "./delivery.tsx";
import { Displaced } from "./displaced.tsx";
import { LessonCards } from "./lesson.tsx";
import { Diff, MemoryLink, Patch, visible } from "./text.tsx";

const AUTHORS = {
  person: "Written by you",
  agent: "Proposed by the agent",
  trigger: "Drafted by hardwon",
  import: "Imported",
};

/** Who carried out an operation, to follow "by". */
export const ACTORS = { person: "you", agent: "the agent", trigger: "hardwon", import: "an import" };

function kindOf({ state, lesson, forgets, target, type, note }: Reviewed): string {
  if (state === "active" && note) return "stood down";
  if (state === "stale") return "stale";
  if (forgets) return "forget";
  if (target) return "change";
  return lesson ? "lesson" : type;
}

/** The facts about a memory that fit on one line. */
export function Facts({ memory }: { memory: Reviewed & Partial<Case> }): JSX.Element {
  const { scope, global, auto, strikes, counters, warnings } = memory;
  return (
    <span class="facts">
      <Badge>{kindOf(memory)}</Badge>
      {memory.outdated && <Badge tone="warn">outdated</Badge>}
      {warnings.length > 0 && <Badge tone="warn">risky</Badge>}
      {memory.granted && <Badge tone="info">{memory.granted}</Badge>}
      {global && <Badge>global</Badge>}
      {auto && <Badge tone="info">auto-approved</Badge>}
      <span>{scope}</span>
      {strikes && strikes.count > 0 && <span>{count(strikes.sessions, "session")}</span>}
      {counters && counters.shown > 0 && (
        <span>
          shown {counters.shown}, worked {counters.worked}
        </span>
      )}
    </span>
  );
}

function FailureAndFix({ lesson }: { lesson: LessonRecord }): JSX.Element {
  const { command, dir, excerpt, message, worked, pass, patch, tool } = lesson;
  const prompt = tool ?? "$";
  return (
    <div class="evidence">
      <section class="bad">
        <h3>Failed{dir === "." ? "" : ` in ${dir}/`}</h3>
        <pre>{`${prompt} ${command}`}</pre>
        <pre>{excerpt || message}</pre>
      </section>
      {worked !== undefined && (
        <>
          {(patch || worked !== command) && (
            <section>
              <h3>What changed</h3>
              {patch ? <Patch text={patch} /> : <Diff before={command} after={worked} />}
            </section>
          )}
          <section class="good">
            <h3>Passed</h3>
            <pre>{`${prompt} ${worked}`}</pre>
            {pass && <pre>{pass}</pre>}
          </section>
        </>
      )}
    </div>
  );
}

function Record({ memory: { strikes, counters, author, created, lesson, origin } }: { memory: Reviewed }): JSX.Element {
  return (
    <p class="facts">
      <span>
        {AUTHORS[author]} <Ago time={created} />
      </span>
      {origin && <span title={visible(origin.root)}>From the project {origin.name}</span>}
      {strikes?.last && (
        <span>
          Struck {timesInSessions(strikes)}, last <Ago time={strikes.last} />
        </span>
      )}
      {counters && counters.confirmed > 0 && <span>The fix worked in {count(counters.confirmed, "session")}</span>}
      {counters && counters.shown > 0 && <span>{hintRecord(counters)}</span>}
      {lesson?.session && (
        <Link
          to={address("sessions", lesson.session, { call: lesson.calls?.[0], ...(origin && { project: origin.id }) })}
        >
          Open the session
        </Link>
      )}
    </p>
  );
}

interface DossierProps {
  memory: Case;
  near: Memory[];
  reason?: string | undefined;
  picked: Picked | undefined;
  /** The choices to make about it. */
  children?: ComponentChildren;
}

/** A memory with all that is needed to judge it. */
export function Dossier({ memory, near, reason, picked, children }: DossierProps): JSX.Element {
  const { lesson, delivered, warnings, note, forgets } = memory;
  return (
    <>
      {note && (
        <p class="banner warn">
          It is {memory.state === "active" ? "a hint again" : memory.state}: {note}.
        </p>
      )}
      {warnings.length > 0 && <p class="banner warn">Look twice: this fix {warnings.join(", and ")}.</p>}
      <Displaced memory={memory} reason={reason} />
      {!forgets && (
        <Card title={lesson?.form.after ? "What the agent gets when this error returns" : "What the agent gets"}>
          <pre>{delivered}</pre>
        </Card>
      )}
      {memory.yaml && !forgets && (
        <LessonCards memory={memory} picked={picked}>
          {children}
        </LessonCards>
      )}
      {lesson && (lesson.excerpt || (lesson.by !== "person" && lesson.message)) && <FailureAndFix lesson={lesson} />}
      {!memory.yaml && memory.why.length > 0 && (
        <Card title="Why it was drafted">
          <ul class="rows">
            {memory.why.map((sentence) => (
              <li key={sentence}>{sentence}</li>
            ))}
          </ul>
        </Card>
      )}
      <Record memory={memory} />
      {near.length > 0 && (
        <Card title="Near-duplicates">
          <ul class="rows">
            {near.map(({ id, state, content }) => (
              <li key={id} class="split">
                <MemoryLink id={id} content={content} />
                <Badge>{state}</Badge>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}
