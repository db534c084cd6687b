import { type Evidence, evidenceFiles, toEvidence } from "./evidence.ts";
import { sizeOf } from "./files.ts";
import { readRecords } from "./log.ts";

/** A position in each evidence file, by its name. */
export type Offsets = Map<string, number>;

export const endOfEvidence = (folder: string): Offsets =>
  new Map(evidenceFiles(folder).map(({ name, path }) => [name, sizeOf(path)]));

/** Gives a function that returns the evidence written since its last call, the first time from `offsets` on. */
export function tailEvidence(folder: string, offsets: Offsets = new Map()): () => Generator<Evidence> {
  return function* fresh() {
    for (const { name, path } of evidenceFiles(folder)) {
      for (const { fields, end } of readRecords(path, offsets.get(name))) {
        offsets.set(name, end);
        if (fields) yield toEvidence(fields);
      }
    }
  };
}
