import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { RULE_KINDS, type RuleKind } from "../../../src/match/vocabulary.ts";
import { useProject } from "../project.ts";
import { Check } from "./basics.tsx";
import { Dialog } from "./dialog.tsx";

const RULES: Record<RuleKind, { name: string; target: string; example: string }> = {
  refuse: { name: "Never run a command", target: "Command", example: "git push --force" },
  protect: { name: "Never edit some files", target: "Files", example: "gen/**" },
  afterEdit: { name: "Remind after an edit", target: "Files", example: "schema.graphql" },
  beforeFinish: { name: "Do not finish while a check fails", target: "Check", example: "test" },
};

export function RuleDialog({ onClose }: { onClose(): void }): JSX.Element {
  const { submit } = useProject();
  const [kind, setKind] = useState<RuleKind>("refuse");
  const add = ({ target = "", advice = "", global }: Record<string, string>) =>
    submit({ operation: { action: "rule", kind, target, advice }, global: Boolean(global) }, "Added the rule");
  return (
    <Dialog title="Add a house rule" confirm="Add" onSubmit={add} onClose={onClose}>
      {RULE_KINDS.map((one) => (
        <Check key={one} type="radio" name="kind" checked={one === kind} onChange={() => setKind(one)}>
          {RULES[one].name}
        </Check>
      ))}
      <label>
        {RULES[kind].target}
        <input name="target" required placeholder={RULES[kind].example} />
      </label>
      <label>
        What the agent is told
        <textarea name="advice" rows={3} required />
      </label>
      <Check name="global">For every project</Check>
    </Dialog>
  );
}
