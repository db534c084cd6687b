import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Memory, MemoryType, Wording as Words } from "../../../src/memory/memory.ts";
import { MEMORY_TYPES } from "../../../src/memory/vocabulary.ts";
import { commaList } from "../../../src/prompt/words.ts";
import { useProject, useView } from "../project.ts";
import type { Picked } from "./delivery.tsx";
import { Dialog } from "./dialog.tsx";
import { Diff, Wording } from "./text.tsx";

/* Fields are uncontrolled, so that nothing that arrives from the server can replace what the user has typed. */

function ContentField({ content }: { content?: string | undefined }): JSX.Element {
  return (
    <label>
      Content
      <textarea name="content" rows={6} required defaultValue={content} />
    </label>
  );
}

function WordingFields({ memory }: { memory?: Memory }): JSX.Element {
  const [type, setType] = useState<string>(memory?.type ?? "context");
  return (
    <>
      <ContentField content={memory?.content} />
      <div class="fields">
        <label>
          Type
          <select name="type" value={type} onChange={({ currentTarget }) => setType(currentTarget.value)}>
            {MEMORY_TYPES.map((one) => (
              <option key={one}>{one}</option>
            ))}
          </select>
        </label>
        <label>
          Scope
          <input name="scope" required defaultValue={memory?.scope ?? "general"} />
        </label>
        <label>
          Tags
          <input name="tags" placeholder="a, b" defaultValue={memory?.tags.join(", ")} />
        </label>
      </div>
    </>
  );
}

function ReasonField({ reason }: { reason?: string | undefined }): JSX.Element {
  return (
    <label>
      Reason
      <input name="reason" required defaultValue={reason} />
    </label>
  );
}

function wordingOf({ content = "", type, scope = "", tags = "" }: Record<string, string>): Words {
  return { content, type: type as MemoryType, scope, tags: commaList(tags) };
}

interface Closable {
  onClose(): void;
}

export function AddDialog({ onClose }: Closable): JSX.Element {
  const { submit } = useProject();
  const add = (form: Record<string, string>) =>
    submit({ operation: { action: "add", body: wordingOf(form) }, global: "global" in form }, "Added");
  return (
    <Dialog title="Add a memory" confirm="Add" onSubmit={add} onClose={onClose}>
      <WordingFields />
      <label class="check">
        <input type="checkbox" name="global" /> For every project
      </label>
    </Dialog>
  );
}

/** After a conflict: what the other edit changed, and the way to put the user's text on top of it. */
function NewerVersion({
  of,
  base,
  onRebase,
}: {
  of: Memory;
  base: string;
  onRebase(id: string): void;
}): JSX.Element | null {
  const latest = useView("memory", { id: of.id }).data?.versions.at(-1)?.memory;
  if (!latest || latest.id === of.id) return null;
  return (
    <div class="stack">
      <p>Your text is kept above. Meanwhile, the memory was changed like this:</p>
      <Diff before={of.content} after={latest.content} />
      <label class="check">
        <input
          type="checkbox"
          checked={base === latest.id}
          onChange={({ currentTarget }) => onRebase(currentTarget.checked ? latest.id : of.id)}
        />
        Supersede that version with mine
      </label>
    </div>
  );
}

export function EditDialog({
  memory,
  approve,
  picked,
  onSaved,
  onClose,
}: Closable & { memory: Memory; approve?: boolean; picked?: Picked; onSaved?(id: string): void }): JSX.Element {
  const { submit } = useProject();
  const [base, setBase] = useState(memory.id);
  const { lesson } = memory;
  const { program = "", words = [] } = lesson?.when ?? {};
  const answersCommands = lesson && !lesson.tool && !lesson.convention;
  const save = async (form: Record<string, string>): Promise<void> => {
    const isNarrowed = answersCommands && (form.program !== program || form.words !== words.join(" "));
    const when = isNarrowed
      ? { program: form.program ?? "", words: [...(form.words?.match(/\S+/g) ?? [])] }
      : undefined;
    const operation = { action: "edit", id: base, wording: wordingOf(form), when, approve } as const;
    const { id } = await submit(
      { operation, reason: form.reason, ...picked },
      approve ? "Edited and approved" : "Saved as a new version",
    );
    if (id) onSaved?.(id);
  };
  const conflict = <NewerVersion of={memory} base={base} onRebase={setBase} />;
  return (
    <Dialog
      title={approve ? "Edit, then approve" : "Edit"}
      confirm={approve ? "Save and approve" : "Save"}
      onSubmit={save}
      onConflict={conflict}
      onClose={onClose}
    >
      <WordingFields memory={memory} />
      {answersCommands && (
        <div class="fields">
          <label>
            Only for the program
            <input name="program" placeholder="any" defaultValue={program} />
          </label>
          <label>
            Only with the words
            <input name="words" placeholder="any" defaultValue={words.join(" ")} />
          </label>
        </div>
      )}
      <ReasonField reason={approve ? "Reworded in review" : undefined} />
    </Dialog>
  );
}

export function MergeDialog({ memories, onClose }: Closable & { memories: Memory[] }): JSX.Element {
  const { submit } = useProject();
  const ids = memories.map(({ id }) => id);
  const merge = ({ content }: Record<string, string>) =>
    submit({ operation: { action: "merge", ids, content } }, `Merged ${ids.length} memories`);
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
      <ContentField content={memories[0]?.content} />
      <p class="muted">
        {isActive
          ? "One of them is active, so the merged memory will be too."
          : "The merged memory stays in the queue."}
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
  id,
  onClose,
}: Closable & { action: keyof typeof WITHDRAWALS; id: string }): JSX.Element {
  const { submit } = useProject();
  const { label, done, effect } = WITHDRAWALS[action];
  const send = ({ reason }: Record<string, string>) => submit({ operation: { action, ids: [id] }, reason }, done);
  return (
    <Dialog title={`${label} this memory`} confirm={label} onSubmit={send} onClose={onClose}>
      <p class="muted">{effect} You can undo this.</p>
      <ReasonField />
    </Dialog>
  );
}
