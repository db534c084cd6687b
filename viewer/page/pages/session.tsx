import type { JSX } from "preact";
import { count } from "../../../src/prompt/words.ts";
import type { Evidence } from "../../../src/store/evidence.ts";
import type { TimelineEntry } from "../../server/activity.ts";
import { Badge, Empty, Loaded, Pager, type Tone, toneOf } from "../parts/basics.tsx";
import { Output } from "../parts/output.tsx";
import { visible } from "../parts/text.tsx";
import { useView } from "../project.ts";
import { address, Link, type Route } from "../router.tsx";
import { SessionFacts } from "./sessions.tsx";

const FIXES: Record<string, string> = { edit: "after an edit", command: "by a command", none: "with nothing changed" };

/** A line other than a call, in a few words. */
function markOf(line: Evidence): [Tone, string] {
  switch (line.ev) {
    case "gate_check":
      return [toneOf(line.status), `${line.kind} ${line.status}`];
    case "t1_evidence":
      return ["good", "T1: the retry worked"];
    case "t4_learning":
      return [line.level === "warn" ? "warn" : "good", `T4: green ${FIXES[line.fix ?? ""] ?? ""}`];
    case "t2_compaction":
      return [
        "info",
        `Compaction after ${count(Number(line.captured_calls), "call")}${line.pending_gate ? `, ${line.pending_gate} still failing` : ""}`,
      ];
    case "hint_shown":
      return ["info", "hint shown"];
    case "hint_outcome":
      return [line.result === "worked" ? "good" : "warn", `hint ${line.result}`];
    case "frontier_tapped":
      return ["good", "Reached the frontier"];
    case "session_convergence":
      return ["plain", `End of turn ${line.turns}`];
    case "write_check":
      return [line.outcome === "pass" ? "plain" : "warn", `Write check, ${line.check}: ${line.outcome}`];
    case "memory_change":
      return ["info", `Memory: ${line.action}`];
    default:
      return [line.level === "error" ? "bad" : "plain", visible(line.output_summary ?? line.ev)];
  }
}

function Mark({ line }: { line: Evidence }): JSX.Element {
  const [tone, text] = markOf(line);
  const badge = <Badge tone={tone}>{text}</Badge>;
  return line.memory ? <Link to={address("memories", String(line.memory))}>{badge}</Link> : badge;
}

function Entry({ line, notes }: TimelineEntry): JSX.Element {
  const time = <time dateTime={line.ts}>{new Date(line.ts).toLocaleTimeString("en-GB")}</time>;
  if (line.ev !== "tool_result") {
    return (
      <li class="event">
        {time}
        <Mark line={line} />
      </li>
    );
  }
  const gate = notes.find(({ ev }) => ev === "gate_check");
  const summary = visible(line.output_summary);
  return (
    <li class={line.status === "FAIL" ? "bad" : toneOf(gate?.status)}>
      {time}
      <div class="stack tight">
        <span class="call">
          <span class="muted">{visible(line.tool)}</span> {visible(line.cmd ?? line.input)}
        </span>
        {line.excerpt ? (
          <details>
            <summary>{summary}</summary>
            <Output line={line} />
          </details>
        ) : (
          line.level !== "info" && <span class="muted">{summary}</span>
        )}
        {notes.length > 0 && <span class="facts">{notes.map((note) => Mark({ line: note }))}</span>}
      </div>
    </li>
  );
}

export function SessionPage({ id, query: { page } }: Route): JSX.Element {
  return (
    <div class="stack narrow">
      <Link to={address("sessions")}>← All sessions</Link>
      <Loaded from={useView("session", { id, page }, "evidence")}>
        {({ summary, gates, items, ...paging }) =>
          summary ? (
            <>
              <div class="toolbar">
                <h1 class="mono grow">{visible(id)}</h1>
                <SessionFacts session={summary} />
              </div>
              {gates.length > 0 && (
                <div class="strip" role="img" aria-label={`${count(gates.length, "gate run")}, in order`}>
                  {gates.map((gate) => (
                    <span
                      key={`${gate.ts} ${gate.cmd}`}
                      class={toneOf(gate.status)}
                      title={`${gate.status}: ${gate.cmd}`}
                    />
                  ))}
                </div>
              )}
              <ol class="timeline boxed" aria-label="Timeline">
                {items.map((entry) => Entry(entry))}
              </ol>
              <Pager page={page} of={paging} />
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
