import { Fragment, type JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Evidence } from "../../../src/store/evidence.ts";
import type { TimelineEntry } from "../../server/timeline.ts";
import { fullDay, timeOfDay } from "../dates.ts";
import { Empty, Filter, Loaded, Pager, toneOf } from "../parts/basics.tsx";
import { Command } from "../parts/command.tsx";
import { Mark, verdictOf } from "../parts/mark.tsx";
import { Output } from "../parts/output.tsx";
import { visible } from "../parts/text.tsx";
import { useView } from "../project.ts";
import { address, Link, type Route } from "../router.tsx";
import { SessionFacts } from "./sessions.tsx";

function whyNoOutput({ excerpt, status }: Evidence): string {
  if (status !== "FAIL") return "A check in it failed. The command as a whole did not, so its output was not kept.";
  return excerpt === undefined
    ? "Output is kept only for the first few times that an error strikes in a session."
    : "It printed nothing.";
}

/** Every failure opens: on its output, or on the reason why there is none. */
function Failure({ line, error, isOpen }: Pick<TimelineEntry, "line" | "error"> & { isOpen: boolean }): JSX.Element {
  return (
    <details open={isOpen}>
      <summary>{(line.status === "FAIL" && line.output_summary) || "It failed"}</summary>
      {line.excerpt ? <Output line={line} /> : <p class="muted">{whyNoOutput(line)}</p>}
      {error && <Link to={address("errors", error)}>More about this error</Link>}
    </details>
  );
}

/** `visit` is given to the call that the address names. It is new each time, so that a second click leads there again. */
function TimelineRow({ entry, visit }: { entry: TimelineEntry; visit: object | undefined }): JSX.Element {
  const { line, notes, error } = entry;
  const row = useRef<HTMLLIElement>(null);
  const isTarget = visit !== undefined;
  useEffect(() => {
    if (!visit) return;
    row.current?.focus({ preventScroll: true });
    row.current?.scrollIntoView({ block: "center" });
  }, [visit]);
  const time = <time dateTime={line.ts}>{timeOfDay(line.ts)}</time>;
  const all = [line, ...notes];
  const [rewrite, stop] = ["call_rewritten", "call_stopped"].map((name) => all.find(({ ev }) => ev === name));
  if (line.ev !== "tool_result" && !rewrite && !stop) {
    return (
      <li class="event">
        {time}
        <span class="facts">{all.map((one) => Mark({ line: one }))}</span>
      </li>
    );
  }
  const hasFailed = all.some(({ status }) => status === "FAIL");
  const marks = all.filter(({ ev }) => ev !== "tool_result");
  const tone = hasFailed ? "bad" : stop ? "warn" : toneOf(notes.find(({ ev }) => ev === "gate_check")?.status);
  return (
    <li ref={row} class={tone} aria-current={isTarget || undefined} tabIndex={isTarget ? -1 : undefined}>
      {time}
      <div class="stack tight">
        <Command tool={line.tool} text={rewrite?.cmd ?? line.cmd ?? line.input} />
        {rewrite && <Command tool="ran as" text={rewrite.to} />}
        {hasFailed && <Failure line={line} error={error} isOpen={isTarget} />}
        {!hasFailed && !stop && line.level !== "info" && <span class="muted">{line.output_summary}</span>}
        {marks.length > 0 && <span class="facts">{marks.map((one) => Mark({ line: one }))}</span>}
      </div>
    </li>
  );
}

function Entries({ items, query }: { items: TimelineEntry[]; query: Route["query"] }): JSX.Element {
  // A run of calls, and not a group, so that the order holds even if the clock was set back.
  const days: { day: string; entries: TimelineEntry[] }[] = [];
  for (const entry of items) {
    const day = fullDay(entry.line.ts);
    if (days.at(-1)?.day !== day) days.push({ day, entries: [] });
    days.at(-1)?.entries.push(entry);
  }
  return (
    <section class="boxed" aria-label="Timeline">
      {days.map(({ day, entries }) => (
        <Fragment key={entries[0]?.number}>
          <h2 class="day">{day}</h2>
          <ol class="timeline">
            {entries.map((entry) => (
              <TimelineRow
                key={entry.number}
                entry={entry}
                visit={query.call && entry.line.call === query.call ? query : undefined}
              />
            ))}
          </ol>
        </Fragment>
      ))}
    </section>
  );
}

function Strip({ id, gates }: { id: string; gates: Evidence[] }): JSX.Element {
  return (
    <nav class="strip" aria-label="Test, lint and build runs, in order">
      {gates.map((gate) => (
        <Link
          key={`${gate.call} ${gate.cmd}`}
          to={address("sessions", id, { call: gate.call })}
          class={toneOf(gate.status)}
        >
          <span role="img" title={visible(`${verdictOf(gate)}: ${gate.cmd}`)} />
        </Link>
      ))}
    </nav>
  );
}

export function SessionPage({ id, query }: Route): JSX.Element {
  const { page, call, failures } = query;
  return (
    <div class="stack narrow">
      <Link to={address("sessions")}>← All sessions</Link>
      <Loaded from={useView("session", { id, page, call, failures }, "evidence")}>
        {({ summary, gates, items, ...paging }) =>
          summary ? (
            <>
              <div class="stack tight">
                <h1 class="title">{summary.title}</h1>
                <SessionFacts session={summary} />
                <span class="facts">
                  <span class="mono">{summary.id}</span>
                  {summary.parent && <Link to={address("sessions", summary.parent)}>The session that started it</Link>}
                </span>
              </div>
              <div class="toolbar">
                <span class="grow muted">
                  {gates.length > 0 && "Test, lint and build runs. Click one to go to it."}
                </span>
                <Filter name="failures" checked={Boolean(failures)}>
                  Only failures
                </Filter>
              </div>
              {gates.length > 0 && <Strip id={summary.id} gates={gates} />}
              {items.length > 0 && <Entries items={items} query={query} />}
              {paging.total === 0 && <Empty title="No call failed">Untick the box to see all of this session.</Empty>}
              <Pager of={paging} />
            </>
          ) : (
            <Empty title="Nothing is kept of this session">
              Its evidence has expired, or it belongs to another project.
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}
