import type { ComponentChildren, JSX } from "preact";
import type { Touched } from "../../../src/lessons/trial/recorded.ts";
import { wouldHaveTouched } from "../../../src/lessons/wording.ts";
import { count } from "../../../src/prompt/words.ts";
import type { DeliveryPreview, TouchedSummary } from "../../server/lessons.ts";
import type { Case } from "../../server/views.ts";
import { useView } from "../project.ts";
import { Badge, Card } from "./basics.tsx";
import { Command } from "./command.tsx";
import type { Picked } from "./delivery.tsx";
import { Wording } from "./text.tsx";

function TouchedRow({ command, dir, to, passed, times }: Touched): JSX.Element {
  return (
    <li class="stack tight">
      <div class="split wraps">
        <Command tool="$" text={command} />
        <span class="facts">
          {dir !== "." && <span>in {dir}</span>}
          {times > 1 && <span>{count(times, "time")}</span>}
          {passed > 0 && <Badge tone="warn">passed as typed{passed < times && ` ${count(passed, "time")}`}</Badge>}
        </span>
      </div>
      {to && <Command tool="→" text={to} />}
    </li>
  );
}

export function TouchedCalls({ touched, commands, calls, passed }: TouchedSummary): JSX.Element {
  return (
    <>
      <p class="note">{wouldHaveTouched(calls, passed)}.</p>
      {calls > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must be reachable by keyboard
        <ul class="rows capped" aria-label="Commands that it would have touched" tabIndex={0}>
          {touched.map((one) => (
            <TouchedRow key={`${one.dir} ${one.command}`} {...one} />
          ))}
          {commands > touched.length && <li class="muted">and {count(commands - touched.length, "other command")}</li>}
        </ul>
      )}
    </>
  );
}

export function EffectCard({ effect }: { effect: DeliveryPreview }): JSX.Element {
  const { sentence, overlaps } = effect;
  return (
    <Card title={`What it does as a ${effect.how}`}>
      <div class="stack padded">
        <Wording text={sentence} />
        {overlaps.map((overlap) => (
          <p key={overlap} class="banner warn">
            <Wording text={overlap} />
          </p>
        ))}
      </div>
      <TouchedCalls {...effect} />
    </Card>
  );
}

interface LessonProps {
  memory: Case;
  /** Without it nothing is asked of the server, as while the cursor only passes by. */
  picked: Picked | undefined;
  /** The choices to make about it. */
  children: ComponentChildren;
}

/** A lesson as it would be with what is picked. */
export function LessonCards({ memory, picked, children }: LessonProps): JSX.Element {
  const asked = { id: memory.id, as: picked?.as ?? memory.delivery, global: Boolean(picked?.global) };
  const { data, error } = useView(picked && "effect", asked);
  // The answer to an earlier pick would describe what is not going to be approved.
  const effect = data?.id === asked.id && data.how === asked.as && data.global === asked.global ? data : undefined;
  return (
    <>
      <div class="choice">
        {children}
        {effect ? (
          <EffectCard effect={effect} />
        ) : (
          <Card title="What it does">
            <p class="note">{error ?? "Trying it on this project's history…"}</p>
          </Card>
        )}
      </div>
      <Card title="The lesson">
        <pre class="yaml">{effect?.yaml ?? memory.yaml}</pre>
      </Card>
    </>
  );
}
