import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ApprovalPreview } from "../../../src/memory/approval-preview.ts";
import type { Memory, MemoryType, Wording as Words } from "../../../src/memory/memory.ts";
import { MEMORY_TYPES } from "../../../src/memory/vocabulary.ts";
import { commaList } from "../../../src/prompt/words.ts";
import { seen } from "../operations.ts";
import { useProject } from "../project.ts";
import { Check } from "./basics.tsx";
import { Dialog } from "./dialog.tsx";
import { Replaced } from "./displaced.tsx";
import { Wording } from "./text.tsx";

/** The fields of a form. What the user has typed lies over the values given, so nothing from the server can replace it. */
export function useFields(given: Record<string, string>) {
  const [typed, setTyped] = useState<Record<string, string>>({});
  return (name: string) => ({
    name,
    value: typed[name] ?? given[name] ?? "",
    onInput: ({ currentTarget: { value } }: { currentTarget: { value: string } }) =>
      setTyped((all) => ({ ...all, [name]: value })),
  });
}

export type Field = ReturnType<typeof useFields>;

export function ContentField({ field }: { field: Field }): JSX.Element {
  return (
    <label>
      Content
      <textarea rows={6} required {...field("content")} />
    </label>
  );
}

export function FilingFields({ field }: { field: Field }): JSX.Element {
  return (
    <div class="fields">
      <label>
        Type
        <select {...field("type")}>
          {MEMORY_TYPES.map((one) => (
            <option key={one}>{one}</option>
          ))}
        </select>
      </label>
      <label>
        Scope
        <input required {...field("scope")} />
      </label>
      <label>
        Tags
        <input placeholder="a, b" {...field("tags")} />
      </label>
    </div>
  );
}

export function ReasonField({ reason }: { reason?: string | undefined }): JSX.Element {
  return (
    <label>
      Reason
      <input name="reason" required defaultValue={reason} />
    </label>
  );
}

export function wordingOf({ content = "", type, scope = "", tags = "" }: Record<string, string>): Words {
  return { content, type: type as MemoryType, scope, tags: commaList(tags) };
}

interface Closable {
  onClose(): void;
}

export function AddDialog({ onClose }: Closable): JSX.Element {
  const { submit } = useProject();
  const field = useFields({ type: "context", scope: "general" });
  const add = (form: Record<string, string>) =>
    submit({ operation: { action: "add", body: wordingOf(form) }, global: "global" in form }, "Added");
  return (
    <Dialog title="Add a memory" confirm="Add" onSubmit={add} onClose={onClose}>
      <ContentField field={field} />
      <FilingFields field={field} />
      <Check name="global">For every project</Check>
    </Dialog>
  );
}

export function MergeDialog({ memories, onClose }: Closable & { memories: (Memory & ApprovalPreview)[] }): JSX.Element {
  const { submit } = useProject();
  const ids = memories.map(({ id }) => id);
  const aims = new Map(memories.flatMap(({ displaced }) => displaced).map((one) => [one.id, one]));
  const displaced = [...aims.values()].filter(({ id }) => !ids.includes(id));
  const field = useFields({ content: memories[0]?.content ?? "" });
  const merge = ({ content }: Record<string, string>) =>
    submit(
      { operation: { action: "merge", ids, content }, seen: seen([...memories, ...displaced]) },
      `Merged ${ids.length} memories`,
    );
  const isActive = memories.some(({ state }) => state === "active");
  return (
    <Dialog title={`Merge ${ids.length} memories`} confirm="Merge" onSubmit={merge} onClose={onClose}>
      <ul class="rows boxed">
        {memories.map(({ id, content }) => (
          <li key={id}>
            <Wording text={content} />
          </li>
        ))}
      </ul>
      <Replaced title={isActive ? "It also replaces" : "Once approved, it also replaces"} memories={displaced} />
      <ContentField field={field} />
      <p class="muted">
        {isActive
          ? "One of them is active, so the merged memory will be too."
          : "The merged memory stays in the queue."}
        {memories.some(({ granted }) => granted) && " It is a hint until you choose more."}
      </p>
    </Dialog>
  );
}

export const WITHDRAWALS = {
  delete: { label: "Delete", done: "Deleted", effect: "The agent no longer gets it." },
  block: { label: "Block", done: "Blocked", effect: "The agent no longer gets it, and cannot propose it again." },
  unblock: { label: "Unblock", done: "Unblocked", effect: "It returns to the state that it had before." },
} as const;

export function ReasonDialog({
  action,
  memory,
  onClose,
}: Closable & { action: keyof typeof WITHDRAWALS; memory: Memory }): JSX.Element {
  const { submit } = useProject();
  const { label, done, effect } = WITHDRAWALS[action];
  const send = ({ reason }: Record<string, string>) =>
    submit({ operation: { action, ids: [memory.id] }, reason, seen: seen([memory]) }, done);
  return (
    <Dialog title={`${label} this memory`} confirm={label} onSubmit={send} onClose={onClose}>
      <Wording text={memory.content} />
      <p class="muted">
        {memory.global && "This holds for every project. "}
        {effect} You can undo this.
      </p>
      <ReasonField />
    </Dialog>
  );
}
