import type { JSX } from "preact";
import { count } from "../../../src/prompt/words.ts";
import type { DayOfFailures } from "../../server/trends.ts";
import { fullDay, shortDay } from "../dates.ts";
import { Card } from "./basics.tsx";
import { type Bar, Chart } from "./chart.tsx";

function barOf({ day, calls, repeated, fresh }: DayOfFailures): Bar {
  const tick = shortDay(day);
  if (calls === 0) return { label: `${fullDay(day)}: no calls`, tick, parts: [] };
  const rate = (failures: number): number => (100 * failures) / calls;
  const failed = repeated + fresh;
  const counts = `${failed} of ${count(calls, "call")} failed, ${count(repeated, "repeat")}`;
  return {
    label: `${fullDay(day)}: ${Number(rate(failed).toFixed(1))} per 100 (${counts})`,
    tick,
    parts: [
      { value: rate(repeated), tone: "bad" },
      { value: rate(fresh), tone: "plain" },
    ],
  };
}

export function FailureChart({ days }: { days: DayOfFailures[] }): JSX.Element | null {
  const [first, last] = [days[0], days.at(-1)];
  if (!first || !last) return null;
  const span =
    first === last ? `On ${fullDay(last.day)}` : `Each day from ${fullDay(first.day)} to ${fullDay(last.day)}`;
  return (
    <Card title="Failures per 100 calls">
      <Chart
        bars={days.map(barOf)}
        caption={`${span}${days.some(({ calls }) => calls === 0) ? ". A gap is a day without calls." : ""}`}
        legend={[
          ["bad", "hit before, in another session"],
          ["plain", "new"],
          ["good", "no failure"],
        ]}
      />
    </Card>
  );
}
