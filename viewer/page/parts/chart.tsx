import type { JSX } from "preact";
import type { Tone } from "./basics.tsx";

export interface Bar {
  label: string;
  /** What the axis says under it. */
  tick?: string;
  /** Stacked from the bottom up. With none there was nothing to measure, which is not the same as a zero. */
  parts: { value: number; tone: Tone }[];
}

const HEIGHT = 100;
const SLOT = 10;
const LEAST_HEIGHT = 2;

const heightOf = ({ parts }: Bar): number => parts.reduce((sum, { value }) => sum + value, 0);

interface BarsProps {
  bars: Bar[];
  label: string;
  /** The value at the top edge. */
  top?: number;
  small?: boolean;
}

export function Bars({ bars, label, top = Math.max(1, ...bars.map(heightOf)), small }: BarsProps): JSX.Element {
  // A few bars stay slim, each in the middle of its slot.
  const width = Math.min(SLOT - 2, bars.length * 0.6);
  return (
    <svg
      class={small ? "bars small" : "bars"}
      viewBox={`0 0 ${Math.max(bars.length, 1) * SLOT} ${HEIGHT}`}
      preserveAspectRatio="none"
      role="img"
      aria-label={label}
    >
      {bars.map((bar, index) => {
        const x = index * SLOT + (SLOT - width) / 2;
        let y = HEIGHT;
        return (
          <g key={bar.label}>
            <title>{bar.label}</title>
            <rect class="slot" x={index * SLOT} width={SLOT} height={HEIGHT} />
            {!small && bar.parts.length > 0 && heightOf(bar) === 0 && (
              <rect class="good" x={x} y={HEIGHT - LEAST_HEIGHT} width={width} height={LEAST_HEIGHT} />
            )}
            {bar.parts.map(({ value, tone }) => {
              const height = value > 0 ? Math.max((value * HEIGHT) / top, LEAST_HEIGHT) : 0;
              y -= height;
              return <rect key={tone} class={tone} x={x} y={y} width={width} height={height} />;
            })}
          </g>
        );
      })}
    </svg>
  );
}

const MAX_TICKS = 4;

/** The next even number of one digit's precision, so that the middle of the scale is a round number too. */
function roundTop(highest: number): number {
  const step = 10 ** Math.floor(Math.log10(Math.max(highest, 1)));
  return 2 * Math.ceil((Math.ceil(Math.max(highest, 1) / step) * step) / 2);
}

/** Each label stands under the middle of its bar. */
function Axis({ bars }: { bars: Bar[] }): JSX.Element {
  const every = Math.ceil(bars.length / MAX_TICKS);
  const ticks = bars
    .map(({ tick }, index) => ({ tick, index }))
    .filter(({ index }) => (bars.length - 1 - index) % every === 0)
    .filter(({ tick }, place, all) => tick !== all[place - 1]?.tick);
  return (
    <svg class="axis" aria-hidden="true">
      {ticks.map(({ tick, index }) => (
        <text key={index} x={`${(100 * (index + 0.5)) / bars.length}%`} y="14">
          {tick}
        </text>
      ))}
    </svg>
  );
}

interface ChartProps {
  bars: Bar[];
  /** What a bar's height means, and the span of time. */
  caption: string;
  legend: [Tone, string][];
}

export function Chart({ bars, caption, legend }: ChartProps): JSX.Element {
  const top = roundTop(Math.max(0, ...bars.map(heightOf)));
  return (
    <figure class="chart">
      <div class="scale" aria-hidden="true">
        <span>{top}</span>
        <span>{top / 2}</span>
        <span>0</span>
      </div>
      <Bars bars={bars} label={caption} top={top} />
      <Axis bars={bars} />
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
