import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { commandLine } from "../../../src/prompt/words.ts";
import type { CostlyWall, Outlook, Report, SuggestedStep } from "../../../src/runtime/report/model.ts";
import type { LessonUse } from "../../../src/runtime/report/records.ts";
import { type VerdictText, verdictOf, wallCost } from "../../../src/runtime/report/verdict.ts";
import { ZONE } from "../dates.ts";
import { Badge, Card, Empty, Loaded, type Tone } from "../parts/basics.tsx";
import { FailureChart } from "../parts/failure-chart.tsx";
import { TeachDialog } from "../parts/teach.tsx";
import { Wording } from "../parts/text.tsx";
import { useProject, useView } from "../project.ts";
import { address, Link, navigate } from "../router.tsx";

const SHOWN_WALLS = 10;
const TONES: Record<Outlook, Tone> = { pays: "good", could: "info", early: "plain", little: "plain" };

function StepButton({
  step: { action, packs, drafts },
  command,
}: {
  step: SuggestedStep;
  command: string;
}): JSX.Element {
  const { act, refuse } = useProject();
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(command);
    setCopied(true);
  };
  const buttons: Record<SuggestedStep["action"], [label: string, press: () => unknown]> = {
    review: ["Review the drafts", () => navigate(address("review", undefined, { id: drafts[0]?.id }))],
    enable: [`Enable ${packs.join(", ")}`, () => act({ operation: { action: "enable", names: packs } }, "Enabled")],
    // It spends the user's tokens, so only a terminal starts it.
    draft: [
      isCopied ? "Copied: run it in a terminal" : "Copy the command",
      () => copy().catch(() => refuse("The browser did not allow that. Select the command, and copy it.")),
    ],
  };
  const [label, press] = buttons[action];
  return (
    <button type="button" class="primary" onClick={press}>
      {label}
    </button>
  );
}

function Amounts({ label, rows }: { label: string; rows: [number, string][] }): JSX.Element {
  return (
    <ul class="amounts" aria-label={label}>
      {rows.map(([amount, text]) => (
        <li key={text}>
          <strong>{amount.toLocaleString("en")}</strong> <Wording text={text} />
        </li>
      ))}
    </ul>
  );
}

function NextStep({ advice, step }: { advice: string; step: SuggestedStep | undefined }): JSX.Element {
  const command = step ? commandLine(...step.words, "--project", step.project) : "";
  return (
    <Card title="Next step">
      <div class="stack padded">
        <p>{advice}</p>
        {step?.action === "review" && (
          <Amounts label="Best drafts" rows={step.drafts.map(({ answers, say }) => [answers, say])} />
        )}
        {step && (
          <div class="toolbar">
            <StepButton step={step} command={command} />
            <code class="wording">{command}</code>
          </div>
        )}
      </div>
    </Card>
  );
}

function Replay({ verdict: { cost, replay } }: { verdict: VerdictText }): JSX.Element {
  return (
    <Card title="What walls cost, and a replay">
      <div class="stack padded">
        <div>
          <p>
            {cost.title} <strong>{cost.walls}</strong>
          </p>
          <p class="muted">{cost.apart}</p>
        </div>
        <div class="stack tight">
          <p>{replay.title}</p>
          <Amounts label="Replay" rows={replay.rows} />
          <p class="muted">{replay.note}</p>
        </div>
      </div>
    </Card>
  );
}

function Use({ use: { id, say, kind, summary, retire } }: { use: LessonUse }): JSX.Element {
  const { act } = useProject();
  const isBuiltIn = kind === "built-in lesson";
  const operation = isBuiltIn ? { action: "disable" as const, names: [id] } : { action: "delete" as const, ids: [id] };
  return (
    <li class="split">
      <Link to={address(isBuiltIn ? "packs" : "memories", id)} class="row">
        <Wording text={say} />
        <span class="facts">
          <Badge>{kind}</Badge> <span>{summary}</span>
        </span>
        {retire && <span class="banner warn">You could retire it, as {retire.why}.</span>}
      </Link>
      {retire && (
        <button type="button" onClick={() => act({ operation, reason: "retired" }, "Retired")}>
          Retire
        </button>
      )}
    </li>
  );
}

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
    <Card title="The walls that cost most and have no lesson" aside={<Link to={address("errors")}>More errors</Link>}>
      {walls.length === 0 && <p class="note">No wall keeps coming back without a lesson or a draft.</p>}
      <ol class="rows">
        {walls.slice(0, SHOWN_WALLS).map((wall) => (
          <li key={wall.fingerprint} class="split">
            <Link to={address("errors", wall.fingerprint)} class="row">
              <span class="wording mono">{wall.message}</span>
              <span class="facts">{wallCost(wall)}</span>
            </Link>
            <button type="button" onClick={() => setTeaching(wall.fingerprint)}>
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
      {({ days, ...report }) => {
        if (report.calls === 0) return otherwise;
        const verdict = verdictOf(report);
        return (
          <div class="stack narrow report">
            <header class={`banner verdict ${TONES[report.outlook]}`}>
              <h1>{verdict.headline}</h1>
              <p>{verdict.reason}</p>
            </header>
            <Replay verdict={verdict} />
            <NextStep advice={verdict.advice} step={report.step} />
            <h2>{verdict.happened.title}</h2>
            <Counts report={report} />
            {report.lessons.length > 0 && (
              <Card title="What the active lessons and house rules did">
                <ul class="rows">
                  {report.lessons.map((use) => (
                    <Use key={use.id} use={use} />
                  ))}
                </ul>
              </Card>
            )}
            <FailureChart days={days} />
            <Walls walls={report.walls.filter(({ needsLesson }) => needsLesson)} />
          </div>
        );
      }}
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
