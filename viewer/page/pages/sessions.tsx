import type { JSX } from "preact";
import { count } from "../../../src/prompt/words.ts";
import type { Evidence } from "../../../src/store/evidence.ts";
import type { SessionSummary } from "../../server/activity.ts";
import { dayAndTime, period, shortDay, ZONE } from "../dates.ts";
import { Badge, Card, Empty, Loaded, Pager, Search } from "../parts/basics.tsx";
import { type Bar, Chart } from "../parts/chart.tsx";
import { FailureChart } from "../parts/failure-chart.tsx";
import { useView } from "../project.ts";
import { address, Link, type Route } from "../router.tsx";

export function SessionFacts({ session }: { session: SessionSummary }): JSX.Element {
  const { started, ended, parent, calls, failures, fixes, hints, prevented, compactions } = session;
  return (
    <span class="facts">
      <time dateTime={started}>{period(started, ended)}</time>
      <span>{count(calls, "call")}</span>
      {parent && <Badge>subagent</Badge>}
      {failures > 0 && <Badge tone="bad">{count(failures, "failure")}</Badge>}
      {fixes > 0 && <Badge tone="good">{fixes} fixed</Badge>}
      {hints > 0 && <Badge tone="info">{count(hints, "hint")}</Badge>}
      {prevented > 0 && <Badge tone="info">{prevented} prevented</Badge>}
      {compactions > 0 && <Badge>{count(compactions, "compaction")}</Badge>}
    </span>
  );
}

function ReadingChart({ sessions }: { sessions: Evidence[] }): JSX.Element | null {
  if (sessions.length === 0) return null;
  const bars = sessions.map(
    ({ ts, re_derives, turns_to_tap }): Bar => ({
      label: `${dayAndTime(ts)}: ${re_derives} searches and reads${turns_to_tap ? `; picked up unfinished work in turn ${turns_to_tap}` : ""}`,
      tick: shortDay(ts),
      parts: re_derives ? [{ value: Number(re_derives), tone: turns_to_tap ? "info" : "plain" }] : [],
    }),
  );
  const resumed = sessions.filter(({ turns_to_tap }) => turns_to_tap).length;
  return (
    <Card title="Searches and reads per session">
      <Chart
        bars={bars}
        caption={`The last ${count(bars.length, "session")}, without subagents`}
        legend={[
          ["info", `picked up unfinished work (${resumed})`],
          ["plain", "did not"],
        ]}
      />
    </Card>
  );
}

export function SessionsPage({ query: { page, q = "" } }: Route): JSX.Element {
  return (
    <Loaded from={useView("sessions", { page, q, zone: ZONE }, "evidence")}>
      {(found) =>
        found.isEmpty ? (
          <Empty title="No sessions yet">
            Work with your agent in this project, or run <code>hardwon learn</code> to read its past sessions.
          </Empty>
        ) : (
          <div class="stack narrow">
            <h1 class="unseen">Sessions</h1>
            <div class="columns">
              <FailureChart days={found.failures} />
              <ReadingChart sessions={found.convergence} />
            </div>
            <Search of="sessions" by="command, file, error, test or id" q={q} />
            {found.total === 0 && <Empty title="No session matches">Try fewer words.</Empty>}
            {found.items.length > 0 && (
              <ul class="rows boxed" aria-label="Sessions">
                {found.items.map((session) => (
                  <li key={session.id}>
                    <Link to={address("sessions", session.id, { call: session.match?.call })} class="row">
                      <span class="split">
                        <span class="title grow">{session.title}</span>
                        <span class="mono muted id wide-only">{session.id}</span>
                      </span>
                      {session.match && (
                        <span class="call title muted">{session.match.cmd ?? session.match.input}</span>
                      )}
                      <SessionFacts session={session} />
                    </Link>
                  </li>
                ))}
              </ul>
            )}
            <Pager of={found} />
          </div>
        )
      }
    </Loaded>
  );
}
