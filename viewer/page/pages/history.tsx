import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Logged } from "../../../src/memory/operation-log.ts";
import type { LogRow } from "../../../src/memory/versions.ts";
import { count } from "../../../src/prompt/words.ts";
import { Ago, Badge, Card, Empty, Loaded, Pager } from "../parts/basics.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { visible, Wording } from "../parts/text.tsx";
import { useProject, useView } from "../project.ts";
import { address, Link, type Route } from "../router.tsx";

function Effect({ id, content, from, to }: LogRow["memories"][number]): JSX.Element {
  const wording = <Wording text={content} />;
  return (
    <div class="effect">
      <span class="muted">
        {from === "gone" ? "new" : from} → {to === "gone" ? "removed" : to}
      </span>
      {to === "gone" ? (
        wording
      ) : (
        <Link to={address("memories", id)} class="plain">
          {wording}
        </Link>
      )}
    </div>
  );
}

function Operation({
  row: { op, action, actor, ts, reason, target, undone, changed, memories },
}: {
  row: LogRow;
}): JSX.Element {
  const { act } = useProject();
  return (
    <li class="split">
      <div class={undone ? "stack tight grow faded" : "stack tight grow"}>
        <span class="facts">
          <strong>{action}</strong>
          {target && <span>{visible(target)}</span>}
          <span>by {actor}</span>
          <Ago time={ts} />
          {reason && <q>{visible(reason)}</q>}
          <code>{op}</code>
        </span>
        {memories.map((effect) => (
          <Effect key={effect.id} {...effect} />
        ))}
        {changed > memories.length && <span class="muted">and {changed - memories.length} more</span>}
      </div>
      {undone ? (
        <Badge>undone</Badge>
      ) : (
        <button
          type="button"
          aria-label={`Undo ${action} ${op}`}
          onClick={() => act({ operation: { action: "undo", target: op } }, "Undone")}
        >
          Undo
        </button>
      )}
    </li>
  );
}

function RestoreDialog({
  snapshot: { target = "", global },
  onClose,
}: {
  snapshot: Logged;
  onClose(): void;
}): JSX.Element {
  const { submit } = useProject();
  const restore = () => submit({ operation: { action: "restore", target }, global }, `Restored “${target}”`);
  return (
    <Dialog title={`Restore “${target}”`} confirm="Restore" onSubmit={restore} onClose={onClose}>
      <Loaded from={useView("restore", { name: target, global })}>
        {({ total, items }) => (
          <>
            <p>
              {total > 0
                ? `This changes ${count(total, "memory", "memories")}. You can undo it.`
                : "Nothing has changed since this snapshot."}
            </p>
            {items.map(({ id, content, before, after }) => (
              <Effect key={id} id={id} content={content} from={before.state} to={after.state} />
            ))}
            {total > items.length && <p class="muted">and {total - items.length} more</p>}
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
              <strong>{visible(snapshot.target)}</strong>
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
          <Pager page={page} of={log} />
        </div>
      )}
    </Loaded>
  );
}
