import type { JSX } from "preact";
import type { Recommendation, Reviewed } from "../../../src/lessons/queue/review.ts";
import type { Delivery } from "../../../src/match/form.ts";
import { Badge, Card, Check } from "./basics.tsx";

/** What a person has picked for a lesson. What is left out stays as it is. */
export interface Picked {
  as?: Delivery | undefined;
  global?: boolean | undefined;
}

const LABELS: Record<Delivery, string> = {
  hint: "Hint after the failure",
  refuse: "Refuse it, always",
  rewrite: "Rewrite the command before it runs",
  stop: "Stop the command before it runs",
};

interface DeliveryProps {
  memory: Reviewed;
  advice: Recommendation;
  picked: Picked;
  onPick(picked: Picked): void;
}

/** A recommendation is marked and never preselected: only a person's own click goes beyond a hint, or beyond the project. */
export function DeliveryCard({ memory, advice, picked, onPick }: DeliveryProps): JSX.Element {
  const { allowed, recommended, reason, reach } = advice;
  const delivery = picked.as ?? memory.delivery;
  const widens = reach === "machine" && !memory.global;
  const mark = <Badge tone="info">recommended</Badge>;
  return (
    <Card title="Delivery and reach">
      <ul class="rows">
        <li>{advice.tried}</li>
        <li class="stack tight">
          {allowed.map((how) => (
            <Check
              key={how}
              type="radio"
              name="delivery"
              checked={how === delivery}
              onChange={() => onPick({ ...picked, as: how })}
            >
              {LABELS[how]} {how === recommended && mark}
            </Check>
          ))}
          <span class="muted">{reason}</span>
        </li>
        <li class="stack tight">
          <Check
            checked={memory.global || Boolean(picked.global)}
            disabled={memory.global}
            onChange={(global) => onPick({ ...picked, global })}
          >
            For every project {widens && mark}
          </Check>
          {widens && <span class="muted">The fault is the machine's or a tool's.</span>}
        </li>
      </ul>
    </Card>
  );
}
