import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../../src/prompt/words.ts";
import { usePaused } from "../cursor.ts";
import { useProject, useView } from "../project.ts";
import { Check } from "./basics.tsx";
import { Command } from "./command.tsx";
import { Dialog } from "./dialog.tsx";
import { useFields } from "./editors.tsx";
import { TouchedCalls } from "./lesson.tsx";

interface TeachProps {
  fingerprint: string;
  onClose(): void;
}

function AdviceFields({ fingerprint }: Pick<TeachProps, "fingerprint">): JSX.Element {
  const text = useFields({})("text");
  const answer = useView("teaching", { error: text.value.trim() || fingerprint }).data;
  return (
    <>
      <label>
        Advice
        <textarea name="advice" rows={4} required placeholder="Run npm run codegen first" />
      </label>
      <label>
        Text to match
        <input placeholder="Leave it empty for this very error" {...text} />
      </label>
      <p class="muted" aria-live="polite">
        {answer && (answer.problem ?? `It would have matched ${count(answer.reached?.calls ?? 0, "past failure")}.`)}
      </p>
    </>
  );
}

function ReplacementFields({ command }: { command: string }): JSX.Element {
  const field = useFields({ replace: command, with: command });
  const { data, error } = useView("teaching", {
    replace: usePaused(field("replace").value),
    by: usePaused(field("with").value),
  });
  const words = (label: string, name: string): JSX.Element => (
    <label>
      {label}
      <input class="mono" required spellcheck={false} autocapitalize="off" {...field(name)} />
    </label>
  );
  return (
    <>
      {words("Words to replace", "replace")}
      {words("Run instead", "with")}
      <p class="muted">
        Every command that starts with these words is rewritten before it runs, whether or not it would fail.
      </p>
      <section class="boxed preview" aria-label="Preview" aria-live="polite">
        {data?.reached && !error ? (
          <TouchedCalls {...data.reached} />
        ) : (
          <p class="note">{error ?? data?.problem ?? "Trying it on this project's history…"}</p>
        )}
      </section>
    </>
  );
}

export function TeachDialog({ fingerprint, onClose }: TeachProps): JSX.Element {
  const { submit } = useProject();
  const { data, error } = useView("teachable", { id: fingerprint });
  const [replaces, setReplaces] = useState(false);
  const teach = ({ advice = "", text = "", replace = "", with: by = "", global }: Record<string, string>) =>
    submit(
      {
        operation: replaces
          ? { action: "replace", replace, with: by }
          : { action: "teach", advice, error: text.trim() || fingerprint },
        global: Boolean(global),
      },
      "Taught",
    );
  return (
    <Dialog title="Teach a fix" confirm="Teach" onSubmit={teach} onClose={onClose}>
      <section class="stack tight struck" aria-label="The error">
        {data?.call && <Command tool={data.command ? "$" : data.tool} text={data.call} />}
        <span class="call bad">{data?.message ?? error ?? "…"}</span>
      </section>
      {replaces ? <ReplacementFields command={data?.command ?? ""} /> : <AdviceFields fingerprint={fingerprint} />}
      <Check checked={replaces} disabled={!data?.command} onChange={setReplaces}>
        Rewrite the command instead
      </Check>
      <Check name="global">For every project</Check>
    </Dialog>
  );
}
