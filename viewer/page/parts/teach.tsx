import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../../src/prompt/words.ts";
import { useProject, useView } from "../project.ts";
import { Dialog } from "./dialog.tsx";

interface TeachProps {
  fingerprint: string;
  onClose(): void;
}

function AdviceFields({ fingerprint }: Pick<TeachProps, "fingerprint">): JSX.Element {
  const [text, setText] = useState("");
  const answer = useView("matches", { error: text.trim() || fingerprint }).data;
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
        {answer && (answer.problem ?? `It would have matched ${count(answer.matches ?? 0, "past failure")}.`)}
      </p>
    </>
  );
}

function ReplacementFields(): JSX.Element {
  return (
    <>
      <label>
        Words to replace
        <input name="replace" required placeholder="npm install" />
      </label>
      <label>
        Run instead
        <input name="with" required placeholder="pnpm install" />
      </label>
      <p class="muted">
        Every command that starts with these words is rewritten before it runs, whether or not it would fail.
      </p>
    </>
  );
}

export function TeachDialog({ fingerprint, onClose }: TeachProps): JSX.Element {
  const { submit } = useProject();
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
      {replaces ? <ReplacementFields /> : <AdviceFields fingerprint={fingerprint} />}
      <label class="check">
        <input
          type="checkbox"
          checked={replaces}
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
