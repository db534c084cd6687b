import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Logged } from "../../../src/memory/operation-log.ts";
import type { ShownEffect } from "../../../src/memory/versions.ts";
import { count } from "../../../src/prompt/words.ts";
import type { ViewData } from "../../server/views.ts";
import { Ago, Badge, Card, Check, Empty, Loaded, Pager } from "../parts/basics.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { ACTORS } from "../parts/dossier.tsx";
import { MemoryLink, Wording } from "../parts/text.tsx";
import { useProject, useView } from "../project.ts";
import type { Route } from "../router.tsx";

const standing = (state: string, gone: string, delivery: string | undefined): string =>
  state === "gone" ? gone : (delivery ?? state);

/** A memory that is made global leaves one journal and enters the other, which to a reader is one change. */
function joined(effects: ShownEffect[]): ShownEffect[] {
  return [...Map.groupBy(effects, ({ id }) => id).values()].flatMap((same) => {
    const [left, arrived] = [same.find(({ to }) => to === "gone"), same.find(({ from }) => from === "gone")];
    return left && arrived ? [{ ...arrived, from: left.from, fromDelivery: left.fromDelivery }] : same;
  });
}

function Effect({ id, content, from, to, fromDelivery, toDelivery }: ShownEffect): JSX.Element {
  return (
    <div class="effect">
      <span class="muted">
        {standing(from, "new", fromDelivery)} → {standing(to, "removed", toDelivery)}
      </span>
      {to === "gone" ? <Wording text={content} /> : <MemoryLink id={id} content={content} />}
    </div>
  );
}

function Operation({ row }: { row: ViewData<"history">["items"][number] }): JSX.Element {
  const { op, action, actor, ts, reason, target, undone, global, changed, memories, subject } = row;
  const { act } = useProject();
  const isUndo = action === "undo";
  const label = subject.stands ? "Undo" : "Redo";
  return (
    <li class="split">
      <div class="stack tight grow">
        <span class="facts">
          <strong class={undone ? "undone" : undefined}>
            {isUndo ? `${subject.stands ? "redo" : "undo"} ${subject.action}` : action}
          </strong>
          {global && <Badge tone="info">global</Badge>}
          {target && !isUndo && <span>{target}</span>}
          <span>by {ACTORS[actor]}</span>
          <Ago time={ts} />
          {reason && <q>{reason}</q>}
          <code>{op}</code>
        </span>
        {joined(memories).map((effect) => (
          <Effect key={effect.id} {...effect} />
        ))}
        {changed > memories.length && <span class="muted">and {changed - memories.length} more</span>}
      </div>
      {undone ? (
        <Badge>undone</Badge>
      ) : action === "unlearn" ? null : (
        <button
          type="button"
          aria-label={`${label} ${subject.action} ${op}`}
          onClick={() => act({ operation: { action: "undo", target: op } })}
        >
          {label}
        </button>
      )}
    </li>
  );
}

function Effects({ total, shown }: { total: number; shown: ShownEffect[] }): JSX.Element | null {
  if (total === 0) return null;
  return (
    <div class="stack tight boxed effects">
      {shown.map((effect) => (
        <Effect key={effect.id} {...effect} />
      ))}
      {total > shown.length && <p class="muted">and {total - shown.length} more</p>}
    </div>
  );
}

function RestoreDialog({ snapshot, onClose }: { snapshot: Logged; onClose(): void }): JSX.Element {
  const { target = "", global } = snapshot;
  const { submit } = useProject();
  const preview = useView("restore", { name: target, global });
  const [withGlobals, setWithGlobals] = useState(false);
  const [takeBack, setTakeBack] = useState(false);
  const { total = 0, globals, moved = [], mark } = preview.data ?? {};
  const changes = total + (withGlobals ? (globals?.total ?? 0) : 0) + (takeBack ? moved.length : 0);
  const restore = () =>
    submit(
      { operation: { action: "restore", target, withGlobals, takeBack, mark }, global },
      `Restored ${count(changes, "memory", "memories")} to the snapshot`,
    );
  return (
    <Dialog
      title={`Restore “${target}”`}
      confirm={changes > 0 ? "Restore" : undefined}
      onSubmit={restore}
      onClose={onClose}
    >
      <Loaded from={preview}>
        {({ total, shown, globals, moved }) => (
          <>
            <p>
              {total > 0
                ? `This changes ${count(total, "memory", "memories")}${global ? ", for every project" : ""}. You can undo it.`
                : globals.total + moved.length > 0
                  ? "This project's own memories are as they were."
                  : "There is nothing to restore."}
            </p>
            <Effects total={total} shown={shown} />
            {globals.total > 0 && (
              <>
                <Check checked={withGlobals} onChange={setWithGlobals}>
                  Also restore {count(globals.total, "global memory", "global memories")} that changed since, for every
                  project
                </Check>
                <Effects {...globals} />
              </>
            )}
            {moved.length > 0 && (
              <>
                <Check checked={takeBack} onChange={setTakeBack}>
                  Also take back {count(moved.length, "memory", "memories")} that you made global since
                </Check>
                <div class="stack tight boxed effects">
                  {moved.map(({ id, state, content }) => (
                    <div key={id} class="effect">
                      <span class="muted">{takeBack ? "no longer global" : `stays ${state} for every project`}</span>
                      <Wording text={content} />
                    </div>
                  ))}
                </div>
              </>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

function Snapshots({ snapshots }: { snapshots: Logged[] }): JSX.Element {
  const { submit } = useProject();
  const [open, setOpen] = useState<Logged | "new">();
  const close = (): void => setOpen(undefined);
  const save = ({ name = "" }: Record<string, string>) =>
    submit({ operation: { action: "snapshot", target: name } }, "Saved a snapshot");
  const add = (
    <button type="button" onClick={() => setOpen("new")}>
      New snapshot
    </button>
  );
  return (
    <Card title="Snapshots" aside={add}>
      {snapshots.length === 0 && <p class="note">Take a snapshot before a big clean-up, and you can return to it.</p>}
      <ul class="rows capped">
        {snapshots.map((snapshot) => (
          <li key={snapshot.op} class="split">
            <span class="facts">
              <strong>{snapshot.target}</strong>
              {snapshot.global && <Badge>global</Badge>}
              <Ago time={snapshot.ts} />
            </span>
            <button
              type="button"
              aria-label={`Preview restore of ${snapshot.target}`}
              onClick={() => setOpen(snapshot)}
            >
              Preview restore
            </button>
          </li>
        ))}
      </ul>
      {open === "new" && (
        <Dialog title="New snapshot" confirm="Save" onSubmit={save} onClose={close}>
          <label>
            Name
            <input name="name" required />
          </label>
        </Dialog>
      )}
      {typeof open === "object" && <RestoreDialog snapshot={open} onClose={close} />}
    </Card>
  );
}

export function HistoryPage({ query: { page } }: Route): JSX.Element {
  return (
    <Loaded from={useView("history", { page })}>
      {(log) => (
        <div class="stack narrow">
          <h1 class="unseen">History</h1>
          <Snapshots snapshots={log.snapshots} />
          {log.items.length > 0 ? (
            <Card title="Operations">
              <ol class="rows">
                {log.items.map((row) => (
                  <Operation key={row.op} row={row} />
                ))}
              </ol>
            </Card>
          ) : (
            <Empty title="No operations yet">
              Approve or add a memory, and it is listed here with a way to undo it.
            </Empty>
          )}
          <Pager of={log} />
        </div>
      )}
    </Loaded>
  );
}
