import type { JSX } from "preact";
import type { Tone } from "./basics.tsx";

export interface Bar {
  label: string;
  /** Stacked from the bottom up. */
  parts: { value: number; tone: Tone }[];
}

const HEIGHT = 100;
const SLOT = 10;
/** A few bars keep their width, rather than stretch across the chart. */
const MIN_SLOTS = 24;

const heightOf = ({ parts }: Bar): number => parts.reduce((sum, { value }) => sum + value, 0);

export function Bars({ bars, label, small }: { bars: Bar[]; label: string; small?: boolean }): JSX.Element {
  const scale = HEIGHT / Math.max(1, ...bars.map(heightOf));
  const viewBox = `0 0 ${Math.max(bars.length, MIN_SLOTS) * SLOT} ${HEIGHT}`;
  return (
    <svg
      class={small ? "bars small" : "bars"}
      viewBox={viewBox}
      preserveAspectRatio="none"
      role="img"
      aria-label={label}
    >
      {bars.map((bar, index) => {
        let top = HEIGHT;
        return (
          <g key={bar.label}>
            <title>{bar.label}</title>
            {bar.parts.map(({ value, tone }) => {
              const height = value > 0 ? Math.max(value * scale, 2) : 0;
              top -= height;
              return <rect key={tone} class={tone} x={index * SLOT + 1} y={top} width={SLOT - 2} height={height} />;
            })}
          </g>
        );
      })}
    </svg>
  );
}

export interface ChartProps {
  bars: Bar[];
  /** What a bar's height means, and the span of time. */
  caption: string;
  legend: [Tone, string][];
}

export function Chart({ bars, caption, legend }: ChartProps): JSX.Element {
  return (
    <figure>
      <span class="facts">highest: {Math.max(0, ...bars.map(heightOf))}</span>
      <Bars bars={bars} label={caption} />
      <figcaption>
        <span>{caption}</span>
        {legend.map(([tone, text]) => (
          <span key={text} class={`key ${tone}`}>
            {text}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
