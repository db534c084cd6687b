import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../../src/prompt/words.ts";
import { usePaused } from "../cursor.ts";
import { useProject, useView } from "../project.ts";
import { Command } from "./command.tsx";
import { Dialog } from "./dialog.tsx";
import { TouchedCalls } from "./lesson.tsx";

interface TeachProps {
  fingerprint: string;
  onClose(): void;
}

function AdviceFields({ fingerprint }: Pick<TeachProps, "fingerprint">): JSX.Element {
  const [text, setText] = useState("");
  const answer = useView("teaching", { error: text.trim() || fingerprint }).data;
  return (
    <>
      <label>
        Advice
        <textarea name="advice" rows={4} required placeholder="Run npm run codegen first" />
      </label>
      <label>
        Text to match
        <input
          name="text"
          placeholder="Leave it empty for this very error"
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
      </label>
      <p class="muted" aria-live="polite">
        {answer && (answer.problem ?? `It would have matched ${count(answer.reached?.calls ?? 0, "past failure")}.`)}
      </p>
    </>
  );
}

function ReplacementFields({ command }: { command: string }): JSX.Element {
  const [replace, setReplace] = useState(command);
  const [by, setBy] = useState(command);
  const { data, error } = useView("teaching", { replace: usePaused(replace), by: usePaused(by) });
  const field = (label: string, name: string, value: string, set: (text: string) => void): JSX.Element => (
    <label>
      {label}
      <input
        class="mono"
        name={name}
        required
        spellcheck={false}
        autocapitalize="off"
        value={value}
        onInput={({ currentTarget }) => set(currentTarget.value)}
      />
    </label>
  );
  return (
    <>
      {field("Words to replace", "replace", replace, setReplace)}
      {field("Run instead", "with", by, setBy)}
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
      <label class="check">
        <input
          type="checkbox"
          checked={replaces}
          disabled={!data?.command}
          onChange={({ currentTarget }) => setReplaces(currentTarget.checked)}
        />{" "}
        Rewrite the command instead
      </label>
      <label class="check">
        <input type="checkbox" name="global" /> For every project
      </label>
    </Dialog>
  );
}
