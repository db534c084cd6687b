import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Clock, DAY_MS, isoDay, isoTime } from "./clock.ts";
import { FILE_MODE, ifPresent, inFolder, namesIn } from "./files.ts";
import { shortHash } from "./hash.ts";
import { Appender, encodeLine } from "./log.ts";
import type { Fields, Values } from "./logfmt.ts";

export const LEVELS = ["info", "warn", "error"] as const;
export type Level = (typeof LEVELS)[number];

/** What a line says. Without a `level`, it is `info`. */
export type EvidenceEvent = { ev: string; sid: string; call?: string | undefined; level?: Level | undefined } & Values;

/** A line as readers get it. */
export type Evidence = { ts: string; ev: string; sid: string; level: Level } & Record<string, string | number>;

const NUMBERS = [
  ...["exit", "ms", "line", "captured_calls", "turn", "turns"],
  ...["turns_to_tap", "ms_to_tap", "re_derives", "calls", "failures"],
];

export function toEvidence({ learned: _, ...fields }: Fields): Evidence {
  const evidence: Record<string, string | number> = { ...fields, level: fields.level ?? "info" };
  for (const key of NUMBERS) if (/^-?\d+$/.test(fields[key] ?? "")) evidence[key] = Number(fields[key]);
  return evidence as Evidence;
}

/** How many of an error's strikes in a session keep their output. */
export const KEPT_OUTPUTS = 3;

const LONG_GAP_MS = 30 * DAY_MS;
const DAY_FILE = /^\d{4}-\d\d-\d\d\.logfmt$/;
const SPILL_NAME = /^\d{4}-\d\d-\d\d\/[0-9a-f]+$/;

/** A project's evidence files, oldest first. */
export function evidenceFiles(folder: string): { name: string; path: string }[] {
  const names = namesIn(join(folder, "evidence")).filter((name) => DAY_FILE.test(name));
  return names.map((name) => ({ name: `evidence/${name}`, path: join(folder, "evidence", name) }));
}

export const spillPath = (folder: string, name: string): string | undefined =>
  SPILL_NAME.test(name) ? join(folder, "spill", `${name}.txt`) : undefined;

export function readSpill(folder: string, name: string): string | undefined {
  const path = spillPath(folder, name);
  return path && ifPresent(() => readFileSync(path, "utf8"));
}

/** Writes a project's evidence. Everything that it is given has been redacted. */
export class EvidenceLog {
  /** The run of `learn` that is writing. */
  learned: string | undefined;
  readonly #folder: string;
  readonly #clock: Clock;
  readonly #lines: Appender;
  #spills = new Map<string, string>();

  constructor(folder: string, clock: Clock) {
    this.#folder = folder;
    this.#clock = clock;
    this.#lines = new Appender(() => join(folder, "evidence", `${isoDay(clock.now())}.logfmt`));
  }

  get pending(): number {
    return this.#lines.pending;
  }

  /** Buffers a line until `flush`. `at` is the event's own time. */
  add(at: number, event: EvidenceEvent): void {
    this.#lines.add(encodeLine({ ts: isoTime(at), ...event, learned: this.learned }));
  }

  flush(): void {
    const spills = this.#spills;
    this.#spills = new Map();
    // The outputs go first, since the index reads each with its line.
    try {
      for (const [name, output] of spills) {
        const path = join(this.#folder, "spill", `${name}.txt`);
        inFolder(path, () => writeFileSync(path, output, { mode: FILE_MODE }));
      }
    } finally {
      this.#lines.flush();
    }
  }

  /** Keeps the output behind an excerpt, once for equal outputs of a day, and gives the name to read it by. */
  spill(output: string): string {
    const name = `${isoDay(this.#clock.now())}/${shortHash(output)}`;
    this.#spills.set(name, output);
    return name;
  }

  /** The time to expire things by. After a long gap the clock may be wrong, so it is believed only on a second day. */
  trustedNow(): number {
    const now = this.#clock.now();
    const last = namesIn(join(this.#folder, "evidence")).findLast((name) => DAY_FILE.test(name) && name < isoDay(now));
    const then = last ? Date.parse(last.slice(0, 10)) : now;
    return now - then > LONG_GAP_MS ? then : now;
  }

  /** Removes the evidence and spill files that were written more than `days` ago. */
  expire(days: number): void {
    const oldest = isoDay(this.trustedNow() - days * DAY_MS);
    const expired = ["evidence", "spill"].flatMap((kind) =>
      namesIn(join(this.#folder, kind))
        .filter((name) => /^\d{4}-\d\d-\d\d/.test(name) && name < oldest)
        .map((name) => join(this.#folder, kind, name)),
    );
    for (const path of expired) rmSync(path, { recursive: true, force: true });
  }
}
