import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Reviewed } from "../../../src/lessons/review.ts";
import type { Memory } from "../../../src/memory/memory.ts";
import { count } from "../../../src/prompt/words.ts";
import type { OperationRequest } from "../../server/requests.ts";
import type { Answer } from "../../server/views.ts";
import { useKeys } from "../keys.ts";
import { Empty, Loaded, Pager } from "../parts/basics.tsx";
import { DeliveryCard, type Picked } from "../parts/delivery.tsx";
import { Dossier, Facts } from "../parts/dossier.tsx";
import { EditDialog, MergeDialog } from "../parts/editors.tsx";
import { Wording } from "../parts/text.tsx";
import { useProject, useView } from "../project.ts";
import { navigate, type Route, withQuery } from "../router.tsx";
import { Overview } from "./report.tsx";

function Action({
  label,
  shortcut,
  run,
  primary,
}: {
  label: string;
  shortcut: string;
  run: (() => void) | undefined;
  primary?: boolean;
}): JSX.Element {
  return (
    <button
      type="button"
      class={primary ? "primary" : undefined}
      disabled={!run}
      onClick={run}
      aria-keyshortcuts={shortcut}
    >
      {label}
    </button>
  );
}

interface RowProps {
  memory: Reviewed;
  isCurrent: boolean;
  isSelected: boolean;
  onOpen(): void;
  onToggle(): void;
}

function Row({ memory, isCurrent, isSelected, onOpen, onToggle }: RowProps): JSX.Element {
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isCurrent) row.current?.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);
  return (
    <li ref={row} class={isCurrent ? "current" : undefined}>
      <input
        type="checkbox"
        checked={isSelected}
        onChange={onToggle}
        aria-label={`Select: ${memory.content.slice(0, 80)}`}
      />
      <button type="button" class="row" aria-current={isCurrent} onClick={onOpen}>
        <Wording text={memory.content} />
        <Facts memory={memory} />
      </button>
    </li>
  );
}

interface Verb {
  label: string;
  done: string;
}

/** "Approve" would be a riddle for a memory that went stale, or for a request to forget one. */
function verbsFor(targets: Memory[], isSelection: boolean): Record<"approve" | "reject", Verb> {
  const only = isSelection ? undefined : targets[0];
  const keep = { label: "Keep it", done: "Kept 1 memory" };
  if (only?.forgets) return { approve: { label: "Forget it", done: "Forgot 1 memory" }, reject: keep };
  if (only && only.state !== "proposed")
    return { approve: keep, reject: { label: "Drop it", done: "Dropped 1 memory" } };
  const several = isSelection ? ` ${targets.length}` : "";
  const proposals = count(targets.length, "proposal");
  return {
    approve: { label: `Approve${several}`, done: `Approved ${proposals}` },
    reject: { label: `Reject${several}`, done: `Rejected ${proposals}` },
  };
}

type Open = { edit: Memory } | { merge: Memory[] } | undefined;

function Queue({ queue, query }: { queue: Answer<"review">; query: Route["query"] }): JSX.Element {
  const { act } = useProject();
  const [selected, setSelected] = useState<string[]>([]);
  const [open, setOpen] = useState<Open>();
  /** Decided here but still in the last answer. They leave at once, so that the next key meets the next proposal. */
  const [leaving, setLeaving] = useState<{ id: string; settled: boolean }[]>([]);
  useEffect(() => setLeaving((all) => all.filter(({ settled }) => !settled)), [queue]);
  const items = queue.items.filter(({ id }) => !leaving.some((one) => one.id === id));

  // The cursor follows a proposal and not a position, so that one that arrives never slips under a key press.
  const place = useRef(0);
  const found = items.findIndex(({ id }) => id === query.id);
  place.current = found === -1 ? Math.max(Math.min(place.current, items.length - 1), 0) : found;
  const current = items[place.current];
  const point = (memory: Memory | undefined): void =>
    memory && navigate(withQuery({ id: memory.id }), { replace: true });
  useEffect(() => point(current), [current?.id]);

  const details = useView(current ? "memory" : undefined, { id: current?.id }).data;
  const own = details?.memory.id === current?.id ? details : undefined;
  const chosen = items.filter(({ id }) => selected.includes(id));
  const targets = chosen.length > 0 ? chosen : current ? [current] : [];
  const toMerge = chosen.length > 1 ? chosen : current && own?.near.length ? [current, ...own.near] : undefined;

  // A pick is about the one lesson that was on show, and never about a selection.
  const [picks, setPicks] = useState<Record<string, Picked>>({});
  const picked = (chosen.length === 0 && current && picks[current.id]) || {};

  const verbs = verbsFor(targets, chosen.length > 0);
  const decide = (action: "approve" | "reject") => async (): Promise<void> => {
    const ids = targets.map(({ id }) => id);
    if (ids.length === 0) return;
    setLeaving((all) => [...all, ...ids.map((id) => ({ id, settled: false }))]);
    setSelected([]);
    setPicks({});
    // A lesson that has gone back to hinting is active, so to drop it is to delete it.
    const isDropped = action === "reject" && targets.every(({ state }) => state === "active");
    const request: OperationRequest = isDropped
      ? { operation: { action: "delete", ids }, reason: "Dropped in review" }
      : { operation: { action, ids }, ...(action === "approve" && picked) };
    await act(request, verbs[action].done);
    setLeaving((all) => all.map((one) => (ids.includes(one.id) ? { ...one, settled: true } : one)));
  };
  const toggle = (id: string): void =>
    setSelected((all) => (all.includes(id) ? all.filter((one) => one !== id) : [...all, id]));
  const keys = {
    j: () => point(items[place.current + 1]),
    k: () => point(items[place.current - 1]),
    x: () => current && toggle(current.id),
    X: () => setSelected(chosen.length === items.length ? [] : items.map(({ id }) => id)),
    a: decide("approve"),
    r: decide("reject"),
    e: current && !current.forgets && chosen.length === 0 ? () => setOpen({ edit: current }) : undefined,
    m: toMerge && (() => setOpen({ merge: toMerge })),
  };
  useKeys(keys);
  const close = (): void => setOpen(undefined);

  return (
    <>
      {current ? (
        <div class="review">
          <section class="card queue" aria-label="Waiting for review">
            <header>
              <label class="check">
                <input
                  type="checkbox"
                  checked={chosen.length === items.length}
                  onChange={keys.X}
                  aria-label="Select all"
                />
                <h1>
                  {chosen.length > 0
                    ? `${chosen.length} selected`
                    : `${queue.total - queue.items.length + items.length} to review`}
                </h1>
              </label>
              <span class="muted">best first</span>
            </header>
            <ul class="rows">
              {items.map((memory) => (
                <Row
                  key={memory.id}
                  memory={memory}
                  isCurrent={memory === current}
                  isSelected={selected.includes(memory.id)}
                  onOpen={() => point(memory)}
                  onToggle={() => toggle(memory.id)}
                />
              ))}
            </ul>
            <Pager page={query.page} of={queue} />
          </section>
          <article class="stack" aria-label="Proposal">
            <div class="toolbar">
              <Action label={verbs.approve.label} shortcut="a" run={keys.a} primary />
              <Action label="Edit" shortcut="e" run={keys.e} />
              <Action label={verbs.reject.label} shortcut="r" run={keys.r} />
              <Action label="Merge" shortcut="m" run={keys.m} />
            </div>
            <Dossier memory={current} near={own?.near ?? []} reason={own?.versions.at(-1)?.operations[0]?.reason}>
              {own?.advice && chosen.length === 0 && (
                <DeliveryCard
                  memory={current}
                  advice={own.advice}
                  picked={picked}
                  onPick={(pick) => setPicks({ [current.id]: pick })}
                />
              )}
            </Dossier>
          </article>
        </div>
      ) : (
        <>
          <Empty title="Nothing to review">
            Drafts appear here as your agent fixes things. To draft lessons from past sessions, run{" "}
            <code>hardwon learn</code>.
          </Empty>
          {queue.total === 0 && <Overview />}
          <Pager page={query.page} of={queue} />
        </>
      )}
      {open &&
        ("edit" in open ? (
          <EditDialog memory={open.edit} approve picked={picks[open.edit.id] ?? {}} onClose={close} />
        ) : (
          <MergeDialog memories={open.merge} onClose={close} />
        ))}
    </>
  );
}

export function ReviewPage({ query }: Route): JSX.Element {
  return (
    <Loaded from={useView("review", { page: query.page })}>{(queue) => <Queue queue={queue} query={query} />}</Loaded>
  );
}
