import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Version } from "../../../src/memory/versions.ts";
import { isCurrent } from "../../../src/memory/vocabulary.ts";
import type { Answer } from "../../server/views.ts";
import { Ago, Badge, Card, Loaded } from "../parts/basics.tsx";
import { DeliveryCard, type Picked } from "../parts/delivery.tsx";
import { Dossier, Facts } from "../parts/dossier.tsx";
import { EditDialog, ReasonDialog, WITHDRAWALS } from "../parts/editors.tsx";
import { Diff, Pre, visible } from "../parts/text.tsx";
import { useProject, useView } from "../project.ts";
import { address, Link, navigate, type Route } from "../router.tsx";

function Versions({ versions }: { versions: Version[] }): JSX.Element {
  return (
    <Card title="Versions">
      <ol class="rows">
        {versions.toReversed().map(({ memory, before, operations }) => (
          <li key={memory.id} class="stack tight">
            <span class="facts">
              <Link to={address("memories", memory.id)}>{memory.id}</Link>
              <Badge>{memory.state}</Badge>
            </span>
            {before === undefined ? <Pre text={memory.content} /> : <Diff before={before} after={memory.content} />}
            {operations.map(({ op, action, actor, ts, reason, undone }) => (
              <span key={op} class={undone ? "muted undone" : "muted"}>
                {action} by {actor}, <Ago time={ts} />
                {reason && `: ${visible(reason)}`}
              </span>
            ))}
          </li>
        ))}
      </ol>
    </Card>
  );
}

function Details({ memory, advice, near, versions }: Answer<"memory">): JSX.Element {
  const { act } = useProject();
  const [open, setOpen] = useState<"edit" | keyof typeof WITHDRAWALS>();
  const { id, state, supersededBy, forgets } = memory;
  const [picked, setPicked] = useState<Picked>({});
  const isChanged = (picked.as ?? memory.delivery) !== memory.delivery || picked.global;
  const approve = (): Promise<void> =>
    act(
      { operation: { action: "approve", ids: [id] }, ...picked },
      state === "active" && !memory.auto ? "Changed" : "Approved",
    ).then(() => setPicked({}));
  const close = (): void => setOpen(undefined);
  const button = (action: NonNullable<typeof open>): JSX.Element => (
    <button type="button" onClick={() => setOpen(action)}>
      {action === "edit" ? "Edit" : WITHDRAWALS[action].label}
    </button>
  );
  return (
    <>
      <div class="toolbar">
        <h1>Memory {id}</h1>
        <Badge>{state}</Badge>
        <span class="grow" />
        {(isChanged || (state === "active" && memory.auto) || ["proposed", "stale", "rejected"].includes(state)) && (
          <button type="button" class="primary" onClick={approve}>
            {state === "active" && !memory.auto ? "Apply" : "Approve"}
          </button>
        )}
        {isCurrent(state) && !forgets && button("edit")}
        {isCurrent(state) && button("delete")}
        {state !== "superseded" && button(state === "blocked" ? "unblock" : "block")}
      </div>
      <Facts memory={memory} />
      {supersededBy && (
        <p class="banner info">
          This version is superseded by <Link to={address("memories", supersededBy)}>{supersededBy}</Link>.
        </p>
      )}
      <Dossier memory={memory} near={near}>
        {advice && <DeliveryCard memory={memory} advice={advice} picked={picked} onPick={setPicked} />}
      </Dossier>
      <Versions versions={versions} />
      {open === "edit" && (
        <EditDialog memory={memory} onSaved={(newer) => navigate(address("memories", newer))} onClose={close} />
      )}
      {open && open !== "edit" && <ReasonDialog action={open} id={id} onClose={close} />}
    </>
  );
}

export function MemoryPage({ id }: Route): JSX.Element {
  const answer = useView("memory", { id });
  return (
    <div class="stack narrow">
      <Link to={address("memories")}>← All memories</Link>
      {/* Undoing the edit that made this version leaves nothing to show but the reason. */}
      <Loaded from={answer}>
        {(found) => !answer.error?.startsWith("There is no") && <Details key={found.memory.id} {...found} />}
      </Loaded>
    </div>
  );
}
