import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { isCurrent } from "../../../src/memory/vocabulary.ts";
import type { Case } from "../../server/views.ts";
import { pickedWords, versionOf, versionsAtStake } from "../decision.ts";
import { seen } from "../operations.ts";
import { useProject, useView } from "../project.ts";
import { Check } from "./basics.tsx";
import type { Picked } from "./delivery.tsx";
import { Dialog } from "./dialog.tsx";
import { Difference, Replaced } from "./displaced.tsx";
import { ContentField, FilingFields, ReasonField, useFields, wordingOf } from "./editors.tsx";
import { LessonEditor } from "./lesson-editor.tsx";

/** What the user's text is saved over: a version, or nothing. */
type Base = Case | "new";

/** After a conflict: what has happened meanwhile, and the way to save the user's text all the same. */
function WayOut({ of, base, onRebase }: { of: Case; base: Base; onRebase(base: Base): void }): JSX.Element | null {
  const answer = useView("latest", { id: of.id }).data;
  const latest = answer?.memory;
  if (!answer || (latest && versionsAtStake(latest) === versionsAtStake(of))) return null;
  const heir = latest && isCurrent(latest.state) ? latest : undefined;
  const isChosen = base === "new" ? !heir : heir && versionsAtStake(base) === versionsAtStake(heir);
  const isItself = heir && versionOf(heir) === versionOf(of);
  const [news, way] = !heir
    ? [`the memory was ${latest?.state ?? "undone"}.`, `Add mine as a new memory${of.yaml ? ", which is a hint" : ""}`]
    : isItself
      ? ["a memory that it would replace has changed.", "Go on with what it would replace now"]
      : [
          `the memory was changed, and is ${heir.state}:`,
          `Supersede that version with mine. Fields that I left alone take its values.${of.yaml ? " The YAML is one field." : ""}`,
        ];
  return (
    <div class="stack">
      <p>Your text is kept above. Meanwhile, {news}</p>
      {heir && !isItself && <Difference before={of} after={heir} />}
      {isItself && !isChosen && <Replaced title="It would now replace" memories={heir.displaced} />}
      <Check checked={isChosen} onChange={() => onRebase(isChosen ? of : (heir ?? "new"))}>
        {way}
      </Check>
    </div>
  );
}

interface EditProps {
  /** As it was when the dialog opened. */
  memory: Case;
  approve?: boolean;
  picked?: Picked;
  onSaved?(id: string): void;
  onClose(): void;
}

export function EditDialog({ memory, approve, picked = {}, onSaved, onClose }: EditProps): JSX.Element {
  const { submit } = useProject();
  const [base, setBase] = useState<Base>(memory);
  const old = base === "new" ? undefined : base;
  const { content, type, scope, tags, global } = old ?? memory;
  const printed = memory.yaml && (old?.yaml ?? memory.yaml);
  const given: Record<string, string> = { content, type, scope, tags: tags.join(", "), yaml: printed ?? "" };
  const field = useFields(given);
  // A lesson without a name of its own goes by its version's id, so the text follows the version that it is saved over.
  const yaml = printed && field("yaml").value.replace(memory.id, (old ?? memory).id);
  const displaced = old?.displaced ?? [];

  const save = async (form: Record<string, string>): Promise<void> => {
    const [whole, reason] = [wordingOf(form), form.reason];
    // The YAML may give these too, and a field that was left alone must not overrule it.
    const filing = Object.entries(whole).filter(([name]) => name in form && form[name] !== given[name]);
    const wording = yaml === undefined ? whole : Object.fromEntries(filing);
    const aims = old?.outdated ? displaced.map(({ id }) => id) : undefined;
    const { id } = await (old
      ? submit(
          {
            operation: { action: "edit", id: old.id, wording, yaml, approve, aims },
            reason,
            seen: seen([old, ...displaced]),
            ...picked,
          },
          approve ? `Edited and approved${pickedWords(picked)}` : "Saved as a new version",
        )
      : submit(
          {
            operation: yaml === undefined ? { action: "add", body: whole } : { action: "add-lesson", yaml },
            reason,
            global,
          },
          "Added",
        ));
    if (id) onSaved?.(id);
  };
  return (
    <Dialog
      title={approve ? `Edit, then approve${pickedWords(picked)}` : "Edit"}
      confirm={approve ? "Save and approve" : "Save"}
      onSubmit={save}
      onConflict={<WayOut of={memory} base={base} onRebase={setBase} />}
      onClose={onClose}
    >
      {yaml === undefined ? (
        <ContentField field={field} />
      ) : (
        <LessonEditor field={field} edit={{ yaml, id: old?.id, approve, ...picked }} />
      )}
      {(old || yaml === undefined) && <FilingFields field={field} />}
      <ReasonField reason={approve ? "Reworded in review" : undefined} />
      <Replaced title={approve ? "It replaces" : "Once approved, it replaces"} memories={displaced} />
    </Dialog>
  );
}
