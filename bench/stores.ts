import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { switchPacks } from "../src/lessons/packs/switches.ts";
import { packNames } from "../src/match/packs/index.ts";
import { recall } from "../src/memory/recall.ts";
import { Engine } from "../src/runtime/engine.ts";
import { ProjectStore } from "../src/runtime/project-store.ts";
import { settingsFrom } from "../src/runtime/settings.ts";
import { systemClock } from "../src/store/clock.ts";
import { parseRecord } from "../src/store/logfmt.ts";
import { Projects } from "../src/store/projects.ts";
import { type Figure, fresh, inPairs, median, quantile, ratio, timed } from "./measure.ts";
import { Synthetic } from "./synthetic.ts";

const CALLS_A_SESSION = 100;

export function open(home: string): ProjectStore {
  const directory = join(home, "project");
  mkdirSync(directory, { recursive: true });
  const project = new Projects(join(home, "store")).open(directory, { create: true });
  return new ProjectStore({
    home: join(home, "store"),
    project,
    settings: settingsFrom({}, "the benchmark"),
    clock: systemClock,
  });
}

export function enablePacks(home: string, { rewrites }: { rewrites: boolean }): void {
  using store = open(home);
  switchPacks(store, packNames(), "enabled", rewrites);
}

/** Fills a store through the real engine, so that its tally and checkpoints grow with its evidence. Gives the calls made. */
function fill(home: string, { lines, memories }: { lines: number; memories: number }): number {
  const synthetic = new Synthetic(1);
  const store = open(home);
  const bodies = Array.from({ length: memories }, () => synthetic.memory());
  store.memories.apply({ action: "import", bodies, approve: true }, { actor: "import" });
  const engine = new Engine(store, "learn");
  let calls = 0;
  for (let written = 0, at = Date.now() - lines * 1000; written < lines; ) {
    const info = { id: `past-${calls}`, root: store.project.root };
    engine.handle({ type: "turn", at, session: info });
    for (const last = calls + CALLS_A_SESSION; calls < last; calls++, at += 1000)
      engine.handle({ type: "result", at, result: synthetic.result(at, info.root), session: info });
    engine.handle({ type: "idle", at, session: info });
    written += store.evidence.pending;
    engine.flush();
  }
  engine.sweep();
  engine.close();
  return calls;
}

function bytesIn(folder: string): number {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);
}

export const inFresh = (home: string, task: string, sessions = 0) =>
  JSON.parse(fresh("one-process.ts", [task, join(home, "project"), String(sessions)], home).stdout);

type Played = { digest: number; results: number[] }[];
export const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

export async function hooks(scratch: string): Promise<Figure[]> {
  const [large = "", small = ""] = ["large", "small"].map((name) => join(scratch, name));
  fill(small, { lines: 1, memories: 5 });
  const calls = fill(large, { lines: 1_000_000, memories: 10_000 });
  const bytes = bytesIn(large);
  const both = <T>(pairs: number, measure: (home: string) => T) =>
    inPairs(
      pairs,
      () => measure(large),
      () => measure(small),
    );
  const first = (task: string) => both(15, (home): { ms: number } => inFresh(home, task));
  const [firstResults, firstDigests] = [await first("first-result"), await first("first-digest")];
  const played = await both(5, (home): Played => inFresh(home, "sessions", 40));
  const figure = <T>(measure: string, pairs: [T, T][], pick: (one: T) => number): Figure =>
    ratio(
      `${measure}: large store / almost empty`,
      pairs.map(([a, b]) => [pick(a), pick(b)]),
      "ms",
      { atMost: 1.5 },
    );
  const resultsOf = (sessions: Played): number[] => sessions.flatMap(({ results }) => results);
  const hookTimes = played.flatMap(([sessions]) => resultsOf(sessions));
  return [
    figure("one tool result", played, (sessions) => mean(resultsOf(sessions))),
    figure("the digest", played, (sessions) => median(sessions.map(({ digest }) => digest))),
    figure("one tool result, in a fresh process", firstResults, ({ ms }) => ms),
    figure("the digest, in a fresh process", firstDigests, ({ ms }) => ms),
    { measure: "one hook, median", value: median(hookTimes), unit: "ms", detail: "on the large store" },
    {
      measure: "one hook, 99th percentile",
      value: quantile(hookTimes, 0.99),
      unit: "ms",
      detail: "on the large store",
    },
    {
      measure: "stored for each call",
      value: bytes / calls,
      unit: "bytes",
      detail: `${calls.toLocaleString("en")} calls, without the evidence index`,
    },
  ];
}

export async function recalling(scratch: string): Promise<Figure[]> {
  fill(scratch, { lines: 0, memories: 10_000 });
  using store = open(scratch);
  const synthetic = new Synthetic(2);
  const queries = Array.from({ length: 100 }, () => synthetic.words(1 + synthetic.below(3)));
  function scan(query: string): unknown {
    const lines = readFileSync(join(store.project.folder, "journal.logfmt"), "utf8").split("\n");
    return lines
      .map(parseRecord)
      .filter((fields) => query.split(" ").every((word) => fields?.content?.toLowerCase().includes(word)));
  }
  const each = (work: (query: string) => unknown) => (): number => timed(() => queries.forEach(work)) / queries.length;
  const pairs = await inPairs(
    3,
    each(scan),
    each((query) => recall(store.memories, query, { states: ["active"] })),
  );
  return [ratio("scanning the journal / recall, over 10,000 memories", pairs, "ms a query", { atLeast: 20 })];
}

export function heap(scratch: string): Figure[] {
  const after = (sessions: number): number => {
    const home = join(scratch, `after-${sessions}`);
    fill(home, { lines: 0, memories: 5 });
    return inFresh(home, "heap", sessions).heapMiB;
  };
  return [
    ratio("heap after 100,000 results over 1,000 sessions / after 10,000", [[after(1000), after(100)]], "MiB", {
      atMost: 1.5,
    }),
  ];
}
