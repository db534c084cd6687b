import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ApprovalPreview } from "../../../src/memory/approval-preview.ts";
import type { Memory } from "../../../src/memory/memory.ts";
import type { Case, ViewData } from "../../server/views.ts";
import { useCursor, useReadingPause } from "../cursor.ts";
import {
  decideMany,
  decideOne,
  type PlannedReview,
  type ReviewAction,
  versionOf,
  versionsAtStake,
} from "../decision.ts";
import { useKeys } from "../keys.ts";
import { Card, Empty, Loaded, Pager } from "../parts/basics.tsx";
import { DeliveryCard, type Picked } from "../parts/delivery.tsx";
import { Dossier, Facts } from "../parts/dossier.tsx";
import { EditDialog } from "../parts/edit-dialog.tsx";
import { MergeDialog } from "../parts/editors.tsx";
import { Wording } from "../parts/text.tsx";
import { useProject, useView } from "../project.ts";
import type { Route } from "../router.tsx";
import { Overview } from "./report.tsx";

interface ActionProps {
  label: string;
  shortcut: string;
  run: (() => void) | undefined;
  class?: string;
}

/** It is never `disabled`, which would drop the focus. */
const Action = ({ label, shortcut, run, ...rest }: ActionProps): JSX.Element => (
  <button type="button" aria-disabled={!run} aria-keyshortcuts={shortcut} onClick={run} {...rest}>
    {label}
  </button>
);

interface RowProps {
  memory: Case;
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

type OpenDialog = { edit: Case; picked: Picked } | { merge: (Memory & ApprovalPreview)[] } | undefined;

function Queue({ queue, query }: { queue: ViewData<"review">; query: Route["query"] }): JSX.Element {
  const { act, refuse } = useProject();
  const [selected, setSelected] = useState<string[]>([]);
  const [open, setOpen] = useState<OpenDialog>();
  /** Decided here, though the last answer may still hold them. They leave at once. */
  const [decided, setDecided] = useState<string[]>([]);
  const items = queue.items.filter((one) => !decided.includes(versionOf(one)));
  const waiting = queue.total - queue.items.length + items.length;
  const { current, settled, point, move } = useCursor(items, query.id);

  const details = useView(settled && settled === current?.id ? "memory" : undefined, {
    id: settled,
    survivor: true,
  }).data;
  const own = details && current && versionOf(details.memory) === versionOf(current) ? details : undefined;
  const chosen = items.filter((one) => selected.includes(versionOf(one)));
  const targets = chosen.length > 0 ? chosen : current ? [current] : [];
  const isSingle = targets.length === 1 && targets[0] === current;
  const toMerge =
    chosen.length > 1 ? chosen : isSingle && current && own?.near.length ? [current, ...own.near] : undefined;
  const subject = targets.map(versionsAtStake).join();
  const { isResting, previous, wake } = useReadingPause(subject);
  // A rejection straight after the user's own approval is another key, so no bounce, and it lets nothing in.
  const approved = useRef<string>(undefined);
  const mayReject = !isResting || previous === approved.current;

  // A pick counts only while its card is on show, so an approval waits for that.
  const [pick, setPick] = useState<{ id: string; picked: Picked }>();
  const advice = isSingle ? own?.advice : undefined;
  const isPicked = isSingle && pick !== undefined && pick.id === current?.id;
  const picked = (advice && isPicked && pick.picked) || {};

  const decisionFor = (verdict: ReviewAction): PlannedReview =>
    isSingle && current ? decideOne(verdict, current, picked) : decideMany(verdict, targets);
  const [approval, rejection] = [decisionFor("approve"), decisionFor("reject")];
  const decide = async ({ taken, request, done, passedOver }: PlannedReview): Promise<void> => {
    if (taken.length === 0) return passedOver ? refuse(`Nothing was done. ${passedOver}`) : undefined;
    const versions = taken.map(versionOf);
    approved.current = request.operation.action === "approve" ? subject : undefined;
    setDecided((all) => [...all, ...versions]);
    setSelected([]);
    setPick(undefined);
    if (await act(request, done, passedOver)) return;
    // Refused, so all is put back: a second try must not fall on the next proposal.
    setDecided((all) => all.filter((one) => !versions.includes(one)));
    setSelected(selected);
    setPick(pick);
    point(current);
  };
  const edit = isSingle && current && !current.forgets ? () => setOpen({ edit: current, picked }) : undefined;
  const needsEdit = edit && current?.obstacle !== undefined;
  const approve = isSingle && current?.obstacle ? edit : () => decide(approval);
  const meant = (change: () => void) => (): void => {
    wake();
    change();
  };
  const toggle = (one: Case): void =>
    setSelected(
      chosen.includes(one) ? chosen.filter((other) => other !== one).map(versionOf) : [...selected, versionOf(one)],
    );
  const keys = {
    j: meant(() => move(1)),
    k: meant(() => move(-1)),
    x: meant(() => current && toggle(current)),
    X: meant(() => setSelected(chosen.length === items.length ? [] : items.map(versionOf))),
    a: isResting || (isPicked && !own) ? undefined : approve,
    r: mayReject ? () => decide(rejection) : undefined,
    e: edit,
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
                <h1>{chosen.length > 0 ? `${chosen.length} selected` : `${waiting} to review`}</h1>
              </label>
              <span class="muted">best first</span>
            </header>
            <ul class="rows">
              {items.map((memory) => (
                <Row
                  key={memory.id}
                  memory={memory}
                  isCurrent={memory === current}
                  isSelected={chosen.includes(memory)}
                  onOpen={meant(() => point(memory))}
                  onToggle={meant(() => toggle(memory))}
                />
              ))}
            </ul>
            <Pager of={queue} />
          </section>
          <article class="stack" aria-label="Proposal">
            <div class="toolbar">
              <Action
                shortcut="a"
                run={keys.a}
                class="primary"
                label={needsEdit ? "Update and approve" : approval.label}
              />
              <Action shortcut="e" run={keys.e} label="Edit" />
              <Action shortcut="r" run={keys.r} label={rejection.label} />
              <Action shortcut="m" run={keys.m} label="Merge" />
            </div>
            {!isSingle && (
              <p class="banner info">
                These buttons act on the {chosen.length} selected
                {chosen.includes(current) ? "" : ", and not on the one below"}. {approval.passedOver}
              </p>
            )}
            <Dossier
              memory={current}
              near={own?.near ?? []}
              reason={own?.versions.at(-1)?.operations[0]?.reason}
              picked={own && picked}
            >
              {isSingle && current.delivery && !own && (
                <Card title="Delivery and reach">
                  <p class="note">Working out what to recommend…</p>
                </Card>
              )}
              {advice && (
                <DeliveryCard
                  memory={current}
                  advice={advice}
                  picked={picked}
                  onPick={(picked) => setPick({ id: current.id, picked })}
                />
              )}
            </Dossier>
          </article>
        </div>
      ) : waiting > 0 ? (
        <p class="muted">Loading…</p>
      ) : (
        <>
          <Empty title="Nothing to review">
            Drafts appear here as your agent fixes things. To draft lessons from past sessions, run{" "}
            <code>hardwon learn</code>.
          </Empty>
          {queue.total === 0 && <Overview />}
        </>
      )}
      {open &&
        ("edit" in open ? (
          <EditDialog memory={open.edit} approve picked={open.picked} onClose={close} />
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
