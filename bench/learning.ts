import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Figure, type Finished, fresh, inPairs, median, ratio } from "./measure.ts";
import { writeHistory } from "./synthetic.ts";
import { writeTranscripts } from "./transcripts.ts";

/** The ids of sessions and of calls, in every format that `learn` reads. */
const ID = /"(?:id|sessionI[dD]|parentID|callID|tool_use_id|toolCallId)": ?"/g;

/** Copies a history with new ids each time, so that no copy is taken for a fork. */
function multiply(from: string, to: string, times: number): void {
  mkdirSync(to);
  const names = readdirSync(from, { recursive: true, encoding: "utf8" }).filter((name) => /\.jsonl?$/.test(name));
  for (const name of names) {
    const text = readFileSync(join(from, name), "utf8");
    for (let copy = 0; copy < times; copy++)
      writeFileSync(join(to, `${copy}-${name.replace(/[\\/]/g, "-")}`), text.replace(ID, `$&${copy}`));
  }
}

export async function learning(scratch: string, given: string | undefined): Promise<Figure[]> {
  const history = given ?? mkdtempSync(join(scratch, "history-"));
  if (!given) writeHistory(history, 500);
  const tenfold = join(scratch, "tenfold");
  multiply(history, tenfold, 10);
  const learn = (folder: string) => (): Finished => {
    rmSync(join(scratch, "store"), { recursive: true, force: true });
    return fresh("../src/cli/main.ts", ["learn", folder, "--json"], scratch);
  };
  const transcripts = mkdtempSync(join(scratch, "transcripts-"));
  writeTranscripts(transcripts, 250);
  const againstParsing = await inPairs(7, learn(transcripts), () => fresh("only-parse.ts", [transcripts], scratch));
  const scaled = await inPairs(3, learn(tenfold), learn(history));
  const [more, less] = (scaled[0] ?? []).map(({ stdout }) => JSON.parse(stdout).calls);
  if (more !== 10 * less) throw new Error(`Ten times the history gave ${more} calls, and the history ${less}.`);
  const of = (pairs: [Finished, Finished][], key: "ms" | "peakMiB"): [number, number][] =>
    pairs.map(([a, b]) => [a[key], b[key]]);
  return [
    ratio("`learn` / only reading and parsing, on transcripts of real size", of(againstParsing, "ms"), "ms", {
      atMost: 6,
    }),
    ratio("`learn` on ten times the history: time", of(scaled, "ms"), "ms", { atMost: 11 }),
    ratio("`learn` on ten times the history: peak memory", of(scaled, "peakMiB"), "MiB", { atMost: 2 }),
  ];
}

export function reporting(scratch: string, given: string | undefined): Figure[] {
  const history = given ?? mkdtempSync(join(scratch, "history-"));
  if (!given) writeHistory(history, 500);
  const project = mkdtempSync(join(scratch, "project-"));
  const run = (...args: string[]): Finished =>
    fresh("../src/cli/main.ts", [...args, "--project", project, "--json"], scratch);
  run("learn", history);
  // The first builds the evidence's index, which `learn` does in a terminal.
  const { calls, failures } = JSON.parse(run("report").stdout);
  const value = median(Array.from({ length: 7 }, () => run("report").ms));
  const detail = `${calls.toLocaleString("en")} calls, ${failures.toLocaleString("en")} failures`;
  return [{ measure: "`report`, in a fresh process", value, unit: "ms", atMost: 2000, detail }];
}
