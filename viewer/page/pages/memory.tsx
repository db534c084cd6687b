import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { isCurrent } from "../../../src/memory/vocabulary.ts";
import type { Case, ViewData } from "../../server/views.ts";
import { decideOne, versionOf } from "../decision.ts";
import { Ago, Badge, Card, Empty, Loaded } from "../parts/basics.tsx";
import { DeliveryCard, type Picked } from "../parts/delivery.tsx";
import { Difference } from "../parts/displaced.tsx";
import { ACTORS, Dossier, Facts } from "../parts/dossier.tsx";
import { EditDialog } from "../parts/edit-dialog.tsx";
import { ReasonDialog, WITHDRAWALS } from "../parts/editors.tsx";
import { useProject, useView } from "../project.ts";
import { address, Link, navigate, type Route } from "../router.tsx";
import { Pack } from "./packs.tsx";

function Versions({ versions }: Pick<ViewData<"memory">, "versions">): JSX.Element {
  return (
    <Card title="Versions">
      <ol class="rows">
        {versions.toReversed().map(({ memory, before, operations }) => (
          <li key={memory.id} class="stack tight">
            <span class="facts">
              <Link to={address("memories", memory.id)}>{memory.id}</Link>
              <Badge>{memory.state}</Badge>
            </span>
            {before === undefined ? <pre>{memory.content}</pre> : <Difference before={before} after={memory} />}
            {operations.map(({ op, action, actor, ts, reason, undone }) => (
              <span key={op} class={undone ? "muted undone" : "muted"}>
                {action} by {ACTORS[actor]}, <Ago time={ts} />
                {reason && `: ${reason}`}
              </span>
            ))}
          </li>
        ))}
      </ol>
    </Card>
  );
}

/** A dialog keeps the memory that it was opened on, whatever happens to the page behind it. */
type OpenDialog = { action: "edit" | "update" | keyof typeof WITHDRAWALS; memory: Case };

function Details({
  found: { memory, advice, near, versions },
  onOpen,
}: {
  found: ViewData<"memory">;
  onOpen(open: OpenDialog): void;
}): JSX.Element {
  const { act } = useProject();
  const { id, state, supersededBy, forgets, obstacle } = memory;
  const [picked, setPicked] = useState<Picked>({});
  const isChanged = (picked.as ?? memory.delivery) !== memory.delivery || picked.global;
  const isWaiting =
    ["proposed", "stale", "rejected"].includes(state) || (state === "active" && (memory.auto || memory.note));
  const approval = decideOne("approve", memory, picked);
  const [label, done] = !isWaiting
    ? ["Apply", "Changed"]
    : memory.auto
      ? ["Approve", "Approved"]
      : [approval.label, approval.done];
  const button = (action: Exclude<OpenDialog["action"], "update">): JSX.Element => (
    <button type="button" onClick={() => onOpen({ action, memory })}>
      {action === "edit" ? "Edit" : WITHDRAWALS[action].label}
    </button>
  );
  return (
    <>
      <div class="toolbar">
        <h1>Memory {id}</h1>
        <Badge>{state}</Badge>
        <span class="grow" />
        {(isChanged || isWaiting) && !obstacle && (
          <button type="button" class="primary" onClick={() => act(approval.request, done)}>
            {label}
          </button>
        )}
        {obstacle && isCurrent(state) && !forgets && (
          <button type="button" class="primary" onClick={() => onOpen({ action: "update", memory })}>
            Update and approve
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
      <Dossier memory={memory} near={near} picked={picked}>
        {advice && <DeliveryCard memory={memory} advice={advice} picked={picked} onPick={setPicked} />}
      </Dossier>
      <Versions versions={versions} />
    </>
  );
}

export function MemoryPage({ id }: Route): JSX.Element {
  const answer = useView("memory", { id, survivor: true });
  const [open, setOpen] = useState<OpenDialog>();
  const close = (): void => setOpen(undefined);
  return (
    <div class="stack narrow">
      <Link to={address("memories")}>← All memories</Link>
      {answer.error?.startsWith("There is no") ? (
        // The evidence and the log name a pack's lessons and switches as they name memories.
        <Pack
          id={id}
          otherwise={<Empty title="There is no such memory">If it was undone, History can bring it back.</Empty>}
        />
      ) : (
        <Loaded from={answer}>
          {(found) => (
            <>
              {found.memory.id !== id && <p class="banner info">Version {id} was undone. This is the one before it.</p>}
              <Details key={versionOf(found.memory)} found={found} onOpen={setOpen} />
            </>
          )}
        </Loaded>
      )}
      {open &&
        (open.action === "edit" || open.action === "update" ? (
          <EditDialog
            memory={open.memory}
            approve={open.action === "update"}
            onSaved={(newer) => navigate(address("memories", newer))}
            onClose={close}
          />
        ) : (
          <ReasonDialog action={open.action} memory={open.memory} onClose={close} />
        ))}
    </div>
  );
}
