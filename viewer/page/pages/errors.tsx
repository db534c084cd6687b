import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { TrendSpan } from "../../../src/errors/classes.ts";
import type { LedgerEntry } from "../../../src/errors/ledger.ts";
import type { ErrorStatus, TrackedError } from "../../../src/errors/tracker.ts";
import { timesInSessions } from "../../../src/lessons/wording.ts";
import { count } from "../../../src/prompt/words.ts";
import type { ErrorReport } from "../../../src/runtime/error-report.ts";
import { dayAndTime } from "../dates.ts";
import { Ago, Badge, Card, Empty, Filter, Loaded, Pager, Search, type Tone } from "../parts/basics.tsx";
import { Bars } from "../parts/chart.tsx";
import { Command } from "../parts/command.tsx";
import { Output } from "../parts/output.tsx";
import { TeachDialog } from "../parts/teach.tsx";
import { MemoryLink, Wording } from "../parts/text.tsx";
import { useView } from "../project.ts";
import { address, Link, type Route } from "../router.tsx";

const TONES: Record<ErrorStatus, Tone> = {
  new: "plain",
  recurring: "warn",
  regressed: "bad",
  fixed: "good",
  wontfix: "plain",
};

function Status({ status }: { status: ErrorStatus }): JSX.Element {
  return <Badge tone={TONES[status]}>{status === "wontfix" ? "will not be fixed" : status}</Badge>;
}

/** Only an active lesson reaches the agent. */
function LessonBadge({ lesson: { state } }: { lesson: NonNullable<ErrorReport["lesson"]> }): JSX.Element {
  if (state === "active") return <Badge tone="good">has a lesson</Badge>;
  return <Badge tone="info">{state === "proposed" ? "a draft waits for review" : "its lesson is stale"}</Badge>;
}

function ErrorFacts({ error, lesson }: { error: TrackedError; lesson?: ErrorReport["lesson"] }): JSX.Element {
  const { message, status, lastSeen, source } = error;
  return (
    <span class="facts">
      <Status status={status} />
      {lesson && <LessonBadge lesson={lesson} />}
      <span>{timesInSessions(error)}</span>
      <Ago time={lastSeen} />
      {source && !message.includes(source) && <span>{source}</span>}
    </span>
  );
}

function Sparkline({ trend, status }: { trend: TrendSpan[]; status: ErrorStatus }): JSX.Element {
  const bars = trend.map(({ from, count: value }) => ({
    label: `From ${dayAndTime(from)}: ${count(value, "time")}`,
    parts: [{ value, tone: TONES[status] }],
  }));
  return <Bars bars={bars} label="How often it struck, over time" small />;
}

export function ErrorsPage({ query: { page, all, bare, q = "" } }: Route): JSX.Element {
  // Whoever looks for one error need not know its status.
  const isSearch = q.trim() !== "";
  const isAll = Boolean(all) || isSearch;
  return (
    <div class="stack narrow">
      <h1>{isAll ? "Every error" : "Errors that keep coming back"}</h1>
      <div class="toolbar filters">
        <Search of="errors" by="message, command or id" q={q} />
        <Filter name="bare" checked={Boolean(bare)}>
          Only those with no lesson
        </Filter>
        <Filter name="all" checked={isAll} disabled={isSearch}>
          Show new and fixed ones too
        </Filter>
      </div>
      <Loaded from={useView("errors", { page, all: isAll, bare, q }, "evidence")}>
        {({ items, problems, ...paging }) => (
          <>
            {problems.map(({ line, reason }) => (
              <p key={line} class="banner warn">
                Line {line} of the ledger was not read: {reason}.
              </p>
            ))}
            {items.length > 0 ? (
              <ul class="rows boxed" aria-label="Errors">
                {items.map(({ error, trend, lesson }) => (
                  <li key={error.fingerprint} class="split">
                    <Link to={address("errors", error.fingerprint)} class="row">
                      <span class="wording mono">{error.message}</span>
                      <ErrorFacts error={error} lesson={lesson} />
                    </Link>
                    <Sparkline trend={trend} status={error.status} />
                  </li>
                ))}
              </ul>
            ) : isSearch || bare ? (
              <Empty title="No error matches">Try fewer words, or other filters.</Empty>
            ) : (
              <Empty title={all ? "No errors yet" : "No error keeps coming back"}>
                An error is listed here once it has struck two sessions. To read past sessions, run{" "}
                <code>hardwon learn</code>.
              </Empty>
            )}
            <Pager of={paging} />
          </>
        )}
      </Loaded>
    </div>
  );
}

function Attempt({ ts, status, commit, action, filesChanged, notes, issue }: LedgerEntry): JSX.Element {
  return (
    <li class="stack tight">
      <Wording text={action} />
      <span class="facts">
        <Status status={status} />
        <Ago time={ts} />
        {commit && <code>git show {commit.slice(0, 12)}</code>}
        <span>{filesChanged.join(", ")}</span>
      </span>
      {(notes || issue) && <span class="muted">{[notes, issue].filter(Boolean).join(" ")}</span>}
    </li>
  );
}

export function ErrorPage({ id }: Route): JSX.Element {
  const [isTeaching, setIsTeaching] = useState(false);
  return (
    <div class="stack narrow">
      <Link to={address("errors")}>← All errors</Link>
      <Loaded from={useView("error", { id }, "evidence")}>
        {({ lesson, samples, trend, ...error }) => (
          <>
            <div class="toolbar">
              <h1 class="grow">{error.message}</h1>
              <button type="button" class={lesson ? undefined : "primary"} onClick={() => setIsTeaching(true)}>
                Teach a fix
              </button>
            </div>
            {isTeaching && <TeachDialog fingerprint={error.fingerprint} onClose={() => setIsTeaching(false)} />}
            <ul class="rows boxed">
              <li class="split">
                <ErrorFacts error={error} />
                <Sparkline trend={trend} status={error.status} />
              </li>
            </ul>
            {!lesson && (
              <Card title="Lesson">
                <p class="note">
                  This error has no lesson, so the agent is told nothing when it strikes. If you know the fix, teach it.
                </p>
              </Card>
            )}
            {lesson && (
              <Card
                title={lesson.state === "proposed" ? "Draft" : "Lesson"}
                aside={
                  lesson.state !== "active" && (
                    <Link to={address("memories", lesson.id)}>Not in use until you review it</Link>
                  )
                }
              >
                <p class="note">
                  <MemoryLink {...lesson} />
                </p>
              </Card>
            )}
            {error.instructions.length > 0 && (
              <Card title="The instructions ask for this command">
                <ul class="rows">
                  {error.instructions.map(({ file, line, text }) => (
                    <li key={`${file}:${line}`} class="stack tight">
                      <span class="call">{text}</span>
                      <span class="facts">
                        {file}, line {line}
                      </span>
                    </li>
                  ))}
                </ul>
              </Card>
            )}
            <Card title="Fixes of the cause">
              {error.attempts.length === 0 && (
                <p class="note">
                  No fix is recorded. Ask your agent to use the <code>harden</code> skill, or fix it and run{" "}
                  <code>hardwon ledger add {error.fingerprint} --commit HEAD --action TEXT</code>.
                </p>
              )}
              <ol class="rows">{error.attempts.toReversed().map(Attempt)}</ol>
            </Card>
            {samples.length > 0 && (
              <Card title="Samples">
                <ul class="rows">
                  {samples.map((line) => (
                    <li key={`${line.sid} ${line.ts}`} class="stack tight">
                      <Command text={line.cmd ?? line.input ?? line.component} />
                      <Output line={line} />
                      <span class="facts">
                        <Ago time={line.ts} />
                        {line.call && (
                          <Link to={address("sessions", line.sid, { call: line.call })}>
                            Open the call in its session
                          </Link>
                        )}
                      </span>
                    </li>
                  ))}
                </ul>
              </Card>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
