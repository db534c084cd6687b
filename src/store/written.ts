import { join } from "node:path";
import { evidenceFiles } from "./evidence.ts";
import { sizeOf } from "./files.ts";
import { JsonFolder } from "./json-folder.ts";
import { readRecords } from "./log.ts";
import type { Values } from "./logfmt.ts";
import { markOf } from "./seen.ts";

const NOTE = "learning";
const TALLY = "tally.logfmt";

/** What makes a line the same one again. The rest of it may differ, as a second run starts from another checkpoint. */
const identityOf = ({ ts, ev, sid, call, error, key, root }: Values): number =>
  markOf([ts, ev, sid, call, error, key, root].join());

/** Whether a `learn` is running or was killed. Its note holds offsets, so the logs must stay where they are. */
export const isLearning = (folder: string): boolean => new JsonFolder(join(folder, "upkeep")).read(NOTE) !== undefined;

/**
 * A `learn` writes its lines first and marks their calls as counted afterwards. One that is killed in between leaves
 * lines that the next run would write again, so each run notes where the logs ended when it began.
 */
export class Written {
  readonly #notes: JsonFolder<Record<string, number>>;
  readonly #left = new Map<number, number>();

  constructor(folder: string) {
    this.#notes = new JsonFolder(join(folder, "upkeep"));
    const files = [...evidenceFiles(folder), { name: TALLY, path: join(folder, TALLY) }];
    const ends = this.#notes.read(NOTE);
    if (!ends) this.#notes.write(NOTE, Object.fromEntries(files.map(({ name, path }) => [name, sizeOf(path)])));
    for (const { name, path } of ends ? files : []) {
      for (const { fields } of readRecords(path, ends?.[name])) {
        if (fields) this.#left.set(identityOf(fields), (this.#left.get(identityOf(fields)) ?? 0) + 1);
      }
    }
  }

  /** Whether a killed run has written this line. Each of its lines counts once. */
  readonly has = (line: Values): boolean => {
    const identity = this.#left.size > 0 ? identityOf(line) : 0;
    const left = this.#left.get(identity) ?? 0;
    if (left > 0) this.#left.set(identity, left - 1);
    return left > 0;
  };

  /** Every call of this run has been marked. */
  finish(): void {
    this.#notes.remove(NOTE);
  }
}
