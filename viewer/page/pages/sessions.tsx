import type { JSX } from "preact";
import { count } from "../../../src/prompt/words.ts";
import type { SessionSummary } from "../../server/activity.ts";
import type { Answer } from "../../server/views.ts";
import { Ago, Badge, Card, Empty, Loaded, Pager } from "../parts/basics.tsx";
import { type Bar, Chart } from "../parts/chart.tsx";
import { visible } from "../parts/text.tsx";
import { useView } from "../project.ts";
import { address, Link, type Route } from "../router.tsx";

export function SessionFacts({
  session: { calls, failures, fixes, hints, compactions, ended },
}: {
  session: SessionSummary;
}): JSX.Element {
  return (
    <span class="facts">
      {failures > 0 && <Badge tone="bad">{count(failures, "failure")}</Badge>}
      {fixes > 0 && <Badge tone="good">{fixes} fixed</Badge>}
      {hints > 0 && <Badge tone="info">{count(hints, "hint")}</Badge>}
      {compactions > 0 && <Badge>{count(compactions, "compaction")}</Badge>}
      <span>{count(calls, "call")}</span>
      <Ago time={ended} />
    </span>
  );
}

function Trends({ failures, convergence }: Pick<Answer<"sessions">, "failures" | "convergence">): JSX.Element {
  const days = failures.map(
    ({ day, repeated, fresh }): Bar => ({
      label: `${day}: ${repeated} repeated, ${fresh} new`,
      parts: [
        { value: repeated, tone: "bad" },
        { value: fresh, tone: "plain" },
      ],
    }),
  );
  const sessions = convergence.map(
    ({ ts, re_derives, turns_to_tap }): Bar => ({
      label: `${ts}: ${re_derives} searches and reads; ${turns_to_tap ? `reached the frontier in turn ${turns_to_tap}` : "no open thread recalled"}`,
      parts: [{ value: Number(re_derives), tone: turns_to_tap ? "good" : "plain" }],
    }),
  );
  const span = failures.length > 0 ? `, ${failures[0]?.day} to ${failures.at(-1)?.day}` : "";
  const tapped = convergence.filter(({ turns_to_tap }) => turns_to_tap).length;
  return (
    <div class="columns">
      <Card title="Repeated failures">
        <Chart
          bars={days}
          caption={`Failures on each day that had any${span}`}
          legend={[
            ["bad", "hit before, in another session"],
            ["plain", "new"],
          ]}
        />
      </Card>
      <Card title="Convergence">
        <Chart
          bars={sessions}
          caption={`Searches and reads in each of the last ${count(sessions.length, "session")}`}
          legend={[
            ["good", `reached the frontier (${tapped})`],
            ["plain", "did not"],
          ]}
        />
      </Card>
    </div>
  );
}

export function SessionsPage({ query: { page } }: Route): JSX.Element {
  return (
    <Loaded from={useView("sessions", { page }, "evidence")}>
      {(found) =>
        found.total === 0 ? (
          <Empty title="No sessions yet">
            Work with your agent in this project, or run <code>hardwon learn</code> to read its past sessions.
          </Empty>
        ) : (
          <div class="stack narrow">
            <h1 class="unseen">Sessions</h1>
            <Trends failures={found.failures} convergence={found.convergence} />
            <ul class="rows boxed" aria-label="Sessions">
              {found.items.map((session) => (
                <li key={session.id} class="split wraps">
                  <Link to={address("sessions", session.id)} class="mono">
                    {visible(session.id)}
                  </Link>
                  <SessionFacts session={session} />
                </li>
              ))}
            </ul>
            <Pager page={page} of={found} />
          </div>
        )
      }
    </Loaded>
  );
}
