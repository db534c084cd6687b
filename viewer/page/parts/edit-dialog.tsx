import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { isCurrent } from "../../../src/memory/vocabulary.ts";
import type { Case } from "../../server/views.ts";
import { pickedWords, stakesOf, versionOf } from "../decision.ts";
import { seen } from "../operations.ts";
import { useProject, useView } from "../project.ts";
import type { Picked } from "./delivery.tsx";
import { Dialog } from "./dialog.tsx";
import { Difference, Replaced } from "./displaced.tsx";
import { ReasonField, useFields, WordingFields, wordingOf } from "./editors.tsx";

/** What the user's text is saved over: a version, or nothing. */
type Base = Case | "new";

/** After a conflict: what has happened meanwhile, and the way to save the user's text all the same. */
function WayOut({ of, base, onRebase }: { of: Case; base: Base; onRebase(base: Base): void }): JSX.Element | null {
  const answer = useView("latest", { id: of.id }).data;
  const latest = answer?.memory;
  if (!answer || (latest && stakesOf(latest) === stakesOf(of))) return null;
  const heir = latest && isCurrent(latest.state) ? latest : undefined;
  const isChosen = base === "new" ? !heir : heir && stakesOf(base) === stakesOf(heir);
  const isItself = heir && versionOf(heir) === versionOf(of);
  const [news, way] = !heir
    ? [`the memory was ${latest?.state ?? "undone"}.`, "Add mine as a new memory"]
    : isItself
      ? ["a memory that it would replace has changed.", "Go on with what it would replace now"]
      : [
          `the memory was changed, and is ${heir.state}:`,
          "Supersede that version with mine. Fields that I left alone take its values.",
        ];
  return (
    <div class="stack">
      <p>Your text is kept above. Meanwhile, {news}</p>
      {heir && !isItself && <Difference before={of} after={heir} />}
      {isItself && !isChosen && <Replaced title="It would now replace" memories={heir.displaced} />}
      <label class="check">
        <input type="checkbox" checked={isChosen} onChange={() => onRebase(isChosen ? of : (heir ?? "new"))} />
        {way}
      </label>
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
  const { content, type, scope, tags, lesson, global } = base === "new" ? memory : base;
  const [program, words] = [lesson?.when?.program ?? "", lesson?.when?.words?.join(" ") ?? ""];
  const field = useFields({ content, type, scope, tags: tags.join(", "), program, words });
  const answersCommands = base !== "new" && lesson && !lesson.tool && !lesson.convention;
  const displaced = base === "new" ? [] : base.displaced;

  const save = async (form: Record<string, string>): Promise<void> => {
    const [wording, reason] = [wordingOf(form), form.reason];
    const isNarrowed = answersCommands && (form.program !== program || form.words !== words);
    const when = isNarrowed
      ? { program: form.program ?? "", words: [...(form.words?.match(/\S+/g) ?? [])] }
      : undefined;
    const aims = base !== "new" && base.outdated ? displaced.map(({ id }) => id) : undefined;
    const { id } = await (base === "new"
      ? submit({ operation: { action: "add", body: wording }, reason, global }, "Added")
      : submit(
          {
            operation: { action: "edit", id: base.id, wording, when, approve, aims },
            reason,
            seen: seen([base, ...displaced]),
            ...picked,
          },
          approve ? `Edited and approved${pickedWords(picked)}` : "Saved as a new version",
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
      <WordingFields field={field} />
      {answersCommands && (
        <div class="fields">
          <label>
            Only for the program
            <input placeholder="any" {...field("program")} />
          </label>
          <label>
            Only with the words
            <input placeholder="any" {...field("words")} />
          </label>
        </div>
      )}
      <ReasonField reason={approve ? "Reworded in review" : undefined} />
      <Replaced title={approve ? "It replaces" : "Once approved, it replaces"} memories={displaced} />
    </Dialog>
  );
}
