import { encodeLine, type LogRecord } from "../store/log.ts";
import type { Fields } from "../store/logfmt.ts";

/** How the lines of one kind merge: which fields make them alike, and what is kept of two. */
interface MergeRule {
  alike: string[];
  /** Undefined if the earlier line stands as it is. The merged line takes the later one's place. */
  merge(earlier: Fields, later: Fields): Fields | undefined;
}

const countOf = ({ count }: Fields): number => Number(count) || 1;

function summed(earlier: Fields, later: Fields): Fields {
  const times = [earlier.first, earlier.ts, later.first, later.ts].filter(Boolean).sort();
  return { ...later, ts: times.at(-1) ?? "", first: times[0] ?? "", count: String(countOf(earlier) + countOf(later)) };
}

const first = (): undefined => undefined;
const last = (_: Fields, later: Fields): Fields => later;
const latest = (earlier: Fields, later: Fields): Fields | undefined =>
  (later.ts ?? "") >= (earlier.ts ?? "") ? later : undefined;

/** Kinds that are not here are kept line by line: `failed`, `failing` and `mended`, whose order counts, and unknown ones. */
const RULES = new Map<string, MergeRule>([
  ["strike", { alike: ["ev", "error", "sid"], merge: summed }],
  ["shown", { alike: ["ev", "key"], merge: summed }],
  ["ignored", { alike: ["ev", "key"], merge: summed }],
  ["worked", { alike: ["ev", "key"], merge: summed }],
  ["matched", { alike: ["ev", "key"], merge: summed }],
  ["checked", { alike: ["ev", "key"], merge: last }],
  ["plain", { alike: ["ev", "key"], merge: latest }],
  ["fix", { alike: ["ev", "key", "root"], merge: first }],
  ["variant", { alike: ["ev", "program", "command", "front", "root"], merge: first }],
  ["session", { alike: ["ev", "root"], merge: last }],
  ["thread", { alike: ["key"], merge: latest }],
  ["settled", { alike: ["key"], merge: latest }],
]);

/** A run of `learn` keeps lines of its own, so that it can still be taken back. */
const nameOf = ({ alike }: MergeRule, fields: Fields): string =>
  JSON.stringify([...alike, "learned"].map((key) => fields[key]));

/** Fewer lines that leave the index just as these would, whatever stands before and after them. */
export function mergeMarks(records: Iterable<LogRecord>): string {
  const kept = new Map<string | number, Fields | string>();
  for (const { fields, text, end } of records) {
    const rule = fields?.ts ? RULES.get(fields.ev ?? "") : undefined;
    if (!fields || !rule) {
      kept.set(end, `${text}\n`);
      continue;
    }
    // A check starts the count of matches afresh.
    if (fields.ev === "checked") kept.delete(nameOf(rule, { ...fields, ev: "matched" }));
    const name = nameOf(rule, fields);
    const earlier = kept.get(name);
    const merged = typeof earlier === "object" ? rule.merge(earlier, fields) : fields;
    if (!merged) continue;
    kept.delete(name);
    kept.set(name, merged);
  }
  return [...kept.values()].map((line) => (typeof line === "string" ? line : encodeLine(line))).join("");
}
