import type { JSX } from "preact";
import type { Tried } from "../../../src/match/examples.ts";
import { usePaused } from "../cursor.ts";
import { useView } from "../project.ts";
import { Badge, Card } from "./basics.tsx";
import { Command } from "./command.tsx";
import type { Picked } from "./delivery.tsx";
import type { Field } from "./editors.tsx";
import { EffectCard } from "./lesson.tsx";
import { Wording } from "./text.tsx";

function ExampleRow({ example: { run, tool, path, prints, hangs, acts }, problem }: Tried): JSX.Element {
  return (
    <li class="stack tight">
      <div class="split wraps">
        <Command tool={run === undefined ? tool : "$"} text={run ?? path} />
        <span class="facts">
          {(prints !== undefined || hangs) && <span>after a failure</span>}
          {acts === false && <span>near miss</span>}
          <Badge tone={problem ? "bad" : "good"}>{problem ? "fails" : "passes"}</Badge>
        </span>
      </div>
      {problem && <Wording text={problem} />}
    </li>
  );
}

interface EditorProps {
  field: Field;
  /** The edit as it would be sent. */
  edit: Picked & { yaml: string; id: string | undefined; approve: boolean | undefined };
}

/** A lesson's YAML, beside what saving it would come to. */
export function LessonEditor({ field, edit }: EditorProps): JSX.Element {
  const yaml = usePaused(edit.yaml);
  const { data, error } = useView("rehearsal", { ...edit, yaml });
  const { examples = [], problem = error, note, ungranted, sentence, effect } = (!error && data) || {};
  const failed = examples.filter((one) => one.problem);
  return (
    <div class="editor">
      <label>
        Lesson
        <textarea class="mono" rows={18} required spellcheck={false} autocapitalize="off" {...field("yaml")} />
      </label>
      <section class="stack" aria-label="If you save this" aria-live="polite">
        {problem && failed.length === 0 && (
          <p class="banner bad">
            <Wording text={problem} />
          </p>
        )}
        {note && <p class="banner warn">If you save this: {note}.</p>}
        {ungranted && (
          <p class="banner info">
            <code>do: {ungranted}</code> only asks. It is a hint unless you pick more under “Delivery and reach”.
          </p>
        )}
        {examples.length > 0 && (
          <Card title="Examples" aside={`${examples.length - failed.length} of ${examples.length} pass`}>
            <ul class="rows capped" aria-label="Examples">
              {[...failed, ...examples.filter((one) => !one.problem)].map((one) => (
                <ExampleRow key={examples.indexOf(one)} {...one} />
              ))}
            </ul>
          </Card>
        )}
        {sentence && <Wording text={sentence} />}
        {effect && <EffectCard effect={effect} />}
      </section>
    </div>
  );
}
