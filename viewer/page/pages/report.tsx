import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count, duration } from "../../../src/prompt/words.ts";
import type { CostlyWall, Report } from "../../../src/runtime/report.ts";
import { ZONE } from "../dates.ts";
import { Card, Empty, Loaded } from "../parts/basics.tsx";
import { FailureChart } from "../parts/failure-chart.tsx";
import { TeachDialog } from "../parts/teach.tsx";
import { useView } from "../project.ts";
import { address, Link } from "../router.tsx";

const SHOWN_WALLS = 10;

function Counts({ report: { calls, failures, repeats, prevented, hinted, worked } }: { report: Report }): JSX.Element {
  const counts: [number, string, string][] = [
    [failures, "failed", `of ${calls.toLocaleString("en")} ${calls === 1 ? "call" : "calls"}`],
    [repeats, "repeats", "of an error that an earlier session had hit"],
    [prevented, "prevented", "by a lesson that rewrote or stopped the command"],
    [hinted, "hinted", "with a lesson after the failure"],
    [worked, "worked", "of those hints, when the agent followed them"],
  ];
  return (
    <ul class="counts" aria-label="Counts">
      {counts.map(([amount, what, more]) => (
        <li key={what} class="boxed">
          <strong>{amount.toLocaleString("en")}</strong> {what} <span class="muted">{more}</span>
        </li>
      ))}
    </ul>
  );
}

function Walls({ walls }: { walls: CostlyWall[] }): JSX.Element {
  const [teaching, setTeaching] = useState<string>();
  return (
    <Card title="The errors that cost most and have no lesson" aside={<Link to={address("errors")}>More errors</Link>}>
      {walls.length === 0 && <p class="note">No error keeps coming back without a lesson or a draft.</p>}
      <ol class="rows">
        {walls.slice(0, SHOWN_WALLS).map(({ fingerprint, message, calls, sessions, ms }) => (
          <li key={fingerprint} class="split">
            <Link to={address("errors", fingerprint)} class="row">
              <span class="wording mono">{message}</span>
              <span class="facts">
                {count(calls, "failed call")} in {count(sessions, "session")}
                {ms >= 1000 && `, ${duration(ms)}`}
              </span>
            </Link>
            <button type="button" onClick={() => setTeaching(fingerprint)}>
              Teach a fix
            </button>
          </li>
        ))}
      </ol>
      {teaching && <TeachDialog fingerprint={teaching} onClose={() => setTeaching(undefined)} />}
    </Card>
  );
}

/** What `hardwon report` prints. Without a recorded call it shows `otherwise`. */
export function Overview({ otherwise }: { otherwise?: JSX.Element }): JSX.Element {
  // It reads all the evidence, so it is asked for again after a test run or a turn, and not after every call.
  return (
    <Loaded from={useView("report", { zone: ZONE })}>
      {({ days, ...report }) =>
        report.calls === 0 ? (
          otherwise
        ) : (
          <div class="stack narrow report">
            <h1>What failed, and what lessons did</h1>
            <Counts report={report} />
            <FailureChart days={days} />
            <Walls walls={report.walls} />
          </div>
        )
      }
    </Loaded>
  );
}

export const ReportPage = (): JSX.Element => (
  <Overview
    otherwise={
      <Empty title="No calls yet">
        Work with your agent in this project, or run <code>hardwon learn</code> to read its past sessions.
      </Empty>
    }
  />
);
