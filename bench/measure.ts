import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";

export interface Figure {
  measure: string;
  value: number;
  /** What the value is made of. */
  detail: string;
  unit?: string;
  atMost?: number;
  atLeast?: number;
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)] ?? Number.NaN;
}

export const median = (values: number[]): number => quantile(values, 0.5);

export function timed(work: () => unknown): number {
  const started = performance.now();
  work();
  return performance.now() - started;
}

/** Measures two things by turns, each going first as often as the other, so that a busy machine slows both alike. */
export async function inPairs<T>(
  pairs: number,
  one: () => T | Promise<T>,
  other: () => T | Promise<T>,
): Promise<[T, T][]> {
  const results: [T, T][] = [];
  for (let pair = 0; pair < pairs; pair++) {
    if (pair % 2 === 0) results.push([await one(), await other()]);
    else results.push([await other(), await one()].reverse() as [T, T]);
  }
  return results;
}

const rounded = (value: number): string =>
  Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 4 });

/** The median of the pairs' ratios. */
export function ratio(
  measure: string,
  pairs: [number, number][],
  unit: string,
  target: Pick<Figure, "atMost" | "atLeast">,
): Figure {
  const [ones, others] = [0, 1].map((side) => rounded(median(pairs.map((pair) => pair[side] ?? 0))));
  return {
    measure,
    value: median(pairs.map(([one, other]) => one / other)),
    detail: `${ones} / ${others} ${unit}`,
    ...target,
  };
}

export function rowOf({ measure, value, unit = "", detail, atMost, atLeast }: Figure): string {
  const target = atMost !== undefined ? `at most ${atMost}` : atLeast ? `at least ${atLeast}` : "";
  const isMissed = value > (atMost ?? value) || value < (atLeast ?? value);
  return `| ${measure} | ${`${rounded(value)} ${unit}`.trim()} | ${target}${isMissed ? ": **missed**" : ""} | ${detail} |`;
}

export interface Finished {
  ms: number;
  peakMiB: number;
  stdout: string;
}

/** Runs a script in a fresh process, with a home and a store that are not the user's. */
export function fresh(script: string, args: string[], home: string, runtime = process.execPath): Finished {
  const env = { PATH: process.env.PATH, HOME: home, HARDWON_HOME: join(home, "store") };
  const started = performance.now();
  const { stdout, stderr, success, resourceUsage } = Bun.spawnSync(
    [runtime, resolve(import.meta.dir, script), ...args],
    { env },
  );
  if (!success) throw new Error(`${script} failed: ${stderr}`);
  return { ms: performance.now() - started, peakMiB: resourceUsage.maxRSS / 2 ** 20, stdout: stdout.toString() };
}

/** Waits for the bundle that the plugin's first start in a home has asked for. */
export async function bundleBuilt(home: string): Promise<void> {
  for (let tries = 0; tries < 600; tries++) {
    if (!readdirSync(join(home, ".cache/hardwon")).some((name) => name.endsWith(".draft"))) return;
    await Bun.sleep(100);
  }
  throw new Error("The plugin's bundle was not built within a minute.");
}
