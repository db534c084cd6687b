import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Thread } from "../../../src/memory/tally.ts";
import { post } from "../api.ts";
import { useProject } from "../project.ts";
import { Ago, Badge, Card } from "./basics.tsx";
import { Wording } from "./text.tsx";

const isSame = (one: Thread) => (other: Thread) => one.key === other.key && one.ts === other.ts;

export function Threads({ open }: { open: Thread[] }): JSX.Element | null {
  const { id } = useProject();
  // One that was closed here keeps its row, so that a second click does not meet the next thread's button.
  const [closed, setClosed] = useState<Thread[]>([]);
  const [problem, setProblem] = useState<string>();
  const close = (thread: Thread): void => {
    setClosed((all) => [...all, thread]);
    setProblem(undefined);
    post(`projects/${id}/threads`, { close: [thread.key] }).catch((error: Error) => {
      setClosed((all) => all.filter((one) => one !== thread));
      setProblem(error.message);
    });
  };
  const threads = [...open.filter((one) => !closed.some(isSame(one))), ...closed].sort(
    (a, b) => b.ts.localeCompare(a.ts) || a.key.localeCompare(b.key),
  );
  if (threads.length === 0 && !problem) return null;
  return (
    <Card
      title="Open threads"
      aside={<span class="muted">Unfinished work, unreviewed. Each expires after 14 days.</span>}
    >
      {problem && (
        <p class="banner bad" role="alert">
          {problem}
        </p>
      )}
      <ul class="rows capped" aria-label="Open threads">
        {threads.map((thread) => (
          <li key={`${thread.key} ${thread.ts}`} class="split">
            <div class="stack tight">
              <Wording text={thread.text} />
              <span class="facts">
                <Badge tone={thread.gate ? "bad" : "plain"}>{thread.gate ? "left failing" : "note"}</Badge>
                <Ago time={thread.ts} />
              </span>
            </div>
            <button type="button" disabled={closed.includes(thread)} onClick={() => close(thread)}>
              {closed.includes(thread) ? "Closed" : "Close"}
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}
