import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeEntry } from "../src/memory/journal-format.ts";
import { compactTally, tallyFiles } from "../src/memory/tally-files.ts";
import { Engine } from "../src/runtime/engine.ts";
import { DAY_MS, isoDay, isoTime } from "../src/store/clock.ts";
import { evidenceFiles } from "../src/store/evidence.ts";
import { namesIn, sizeOf } from "../src/store/files.ts";
import { encodeLine, readRecords } from "../src/store/log.ts";
import type { Fields } from "../src/store/logfmt.ts";
import { type Figure, fresh, inPairs, median, ratio } from "./measure.ts";
import { open } from "./stores.ts";
import { Synthetic } from "./synthetic.ts";

const RETENTION_DAYS = 90;
const SECRET = "zebra-quartz-lantern";

type Day = Record<"tally" | "evidence", Fields[]>;
type Slowest = { ms: number; what: string };

/** What the real engine writes for 1,000 calls in ten sessions. */
function playDay(home: string): Day {
  const [store, synthetic] = [open(home), new Synthetic(1)];
  const engine = new Engine(store, "live");
  for (let call = 0, at = Date.now(); call < 1000; call++, at++) {
    const session = { id: `s${Math.floor(call / 100)}`, root: store.project.root };
    if (call % 10 === 0) engine.handle({ type: "turn", at, session });
    engine.handle({ type: "result", at, result: synthetic.result(at, session.root), session });
    if (call % 10 === 9) engine.handle({ type: "idle", at, session });
  }
  engine.close();
  const read = (path: string): Fields[] => [...readRecords(path)].map(({ fields = {} }) => fields);
  const { folder } = store.project;
  return {
    tally: read(join(folder, "tally.logfmt")),
    evidence: evidenceFiles(folder).flatMap(({ path }) => read(path)),
  };
}

/** A day's lines again, some days ago and in sessions of their own. */
function moved(lines: Fields[], daysAgo: number): string {
  const own = (id: string | undefined): string | undefined => id && `${id}-${daysAgo}`;
  const ts = isoTime(Date.now() - daysAgo * DAY_MS);
  return lines.map((line) => encodeLine({ ...line, ts, sid: own(line.sid), root: own(line.root) })).join("");
}

function writeEvidence(folder: string, day: Day, daysAgo: number): void {
  writeFileSync(
    join(folder, "evidence", `${isoDay(Date.now() - daysAgo * DAY_MS)}.logfmt`),
    moved(day.evidence, daysAgo),
  );
}

/** Writes the lines directly, with the tally in one file that was never compacted. Half the memories come in one import. */
function fill(home: string, day: Day, years: number): void {
  using store = open(home);
  const { folder } = store.project;
  const synthetic = new Synthetic(1);
  const body = { ...synthetic.memory(), content: `Log in with ${SECRET}` };
  store.memories.apply({ action: "add", body }, { actor: "person" });
  const effects = Array.from({ length: years * 1000 }, (_, at) => ({
    id: `m${at}`,
    standing: { state: "active" } as const,
    body: synthetic.memory(),
  }));
  const groups = [effects.splice(0, years * 500), ...effects.map((effect) => [effect])];
  const head = { ts: isoTime(Date.now()), action: "import", actor: "import" } as const;
  appendFileSync(
    join(folder, "journal.logfmt"),
    groups.map((group, at) => encodeEntry({ ...head, op: `op${at}`, effects: group })).join(""),
  );
  for (let ago = years * 365; ago > 0; ago--) appendFileSync(join(folder, "tally.logfmt"), moved(day.tally, ago));
  for (let ago = RETENTION_DAYS - 1; ago > 0; ago--) writeEvidence(folder, day, ago);
  store.memories.project.cache.sync();
  // Closed two days ago, so that the end of every turn has a slice of it to compact.
  compactTally(store.memories.project.cache, folder, Date.now() - 2 * DAY_MS, { left: 0 });
  store.evidenceIndex.cache.sync();
}

function slowest(home: string, secret = ""): Slowest {
  return JSON.parse(fresh("slowest.ts", [join(home, "project"), secret], home).stdout);
}

function compaction(home: string): Figure {
  using store = open(home);
  const { folder } = store.project;
  const mib = (): number => tallyFiles(folder).reduce((sum, { path }) => sum + sizeOf(path), 0) / 2 ** 20;
  const before = mib();
  compactTally(store.memories.project.cache, folder, Date.now() + 2 * DAY_MS, { left: Number.POSITIVE_INFINITY });
  return ratio("a year's tally: compacted / as written", [[mib(), before]], "MiB", {});
}

export async function stalls(scratch: string): Promise<Figure[]> {
  const [ten = "", one = ""] = ["ten", "one"].map((name) => join(scratch, name));
  const day = playDay(join(scratch, "day"));
  fill(one, day, 1);
  fill(ten, day, 10);
  function afterSweep(home: string): Slowest {
    using store = open(home);
    writeEvidence(store.project.folder, day, RETENTION_DAYS + 1);
    store.evidenceIndex.cache.sync();
    rmSync(join(store.project.folder, "upkeep"), { recursive: true, force: true });
    return slowest(home);
  }
  function withoutIndexes(home: string): Slowest {
    const { folder } = open(home).project;
    for (const name of namesIn(folder)) if (name.includes(".sqlite")) rmSync(join(folder, name));
    return slowest(home);
  }
  // A purge deletes the indexes, so it comes after all that needs them, and once.
  const states: [string, number, (home: string) => Slowest][] = [
    ["indexed", 3, (home) => slowest(home)],
    ["after a sweep", 3, afterSweep],
    ["during a purge", 1, (home) => slowest(home, SECRET)],
    ["indexes deleted", 3, withoutIndexes],
  ];
  const figures: Figure[] = [];
  for (const [state, count, run] of states) {
    const pairs = await inPairs(
      count,
      () => run(ten),
      () => run(one),
    );
    const measure = `slowest hook or tool, ${state}`;
    const detail = [...new Set(pairs.map(([{ what }]) => what))].join(", ");
    figures.push(
      ratio(
        `${measure}: ten years / one`,
        pairs.map(([a, b]) => [a.ms, b.ms]),
        "ms of CPU",
        { atMost: 3 },
      ),
      {
        measure: `${measure}: ten years`,
        value: median(pairs.map(([{ ms }]) => ms)),
        unit: "ms of CPU",
        atMost: 250,
        detail,
      },
    );
  }
  return [...figures, compaction(one)];
}
