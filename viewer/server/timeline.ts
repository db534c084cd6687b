import type { Evidence } from "../../src/store/evidence.ts";
import type { EvidenceIndex } from "../../src/store/evidence-index.ts";

/** A call or another event of a session, with the lines that it gave rise to. */
export interface TimelineEntry {
  /** Its place in the whole session, from 1. */
  number: number;
  line: Evidence;
  notes: Evidence[];
  /** The error class of a failed call. */
  error: string | undefined;
}

export interface Timeline {
  /** The latest verdicts of the whole session, whichever page `items` is. */
  gates: Evidence[];
  total: number;
  page: number;
  items: TimelineEntry[];
}

interface TimelineQuery {
  id: string;
  /** Left out, it is the page that holds `call`, or else the first. */
  page?: number | undefined;
  call?: string | undefined;
  /** Only the calls that failed. */
  failures: boolean;
}

type LineHead = { n: number; ev: string; call: string | null; status: string | null; fingerprint: string | null };
type Group = { number: number; head: LineHead; notes: LineHead[] };

const MAX_GATE_MARKS = 300;
const BEFORE_THE_CALL = ["call_rewritten", "call_stopped"];

/**
 * Lines go with their call by its id, since those of parallel calls interleave. A rewrite or a stop is written before
 * the call's result, and stands in for it if the host reports none.
 */
function grouped(rows: LineHead[]): Group[] {
  const groups: Group[] = [];
  const byCall = new Map<string, Group>();
  for (const row of rows) {
    const own = row.call === null ? undefined : byCall.get(row.call);
    if (own && row.ev === "tool_result" && BEFORE_THE_CALL.includes(own.head.ev)) {
      own.notes.unshift(own.head);
      own.head = row;
    } else if (own && row.ev !== "tool_result" && !BEFORE_THE_CALL.includes(row.ev)) {
      own.notes.push(row);
    } else {
      const group = { number: groups.length + 1, head: row, notes: [] };
      groups.push(group);
      if (row.call !== null) byCall.set(row.call, group);
    }
  }
  return groups;
}

const hasFailed = ({ head, notes }: Group): boolean => [head, ...notes].some(({ status }) => status === "FAIL");

export function sessionTimeline(index: EvidenceIndex, query: TimelineQuery, size: number): Timeline {
  const rows = index.cache.all<LineHead>(
    "SELECT n, ev, fields ->> 'call' AS call, fields ->> 'status' AS status, fingerprint FROM lines WHERE sid = ? ORDER BY n",
    query.id,
  );
  const groups = grouped(rows).filter((group) => !query.failures || hasFailed(group));
  const place = groups.findIndex(({ head }) => head.call === query.call);
  const page = query.page ?? Math.floor(Math.max(place, 0) / size) + 1;
  const linesOf = (some: LineHead[]): Evidence[] =>
    index.select("WHERE n IN (SELECT value FROM json_each(?)) ORDER BY n", JSON.stringify(some.map(({ n }) => n)));
  const items = groups.slice((page - 1) * size, page * size).flatMap(({ number, head, notes }) =>
    linesOf([head]).map((line) => ({
      number,
      line,
      notes: notes.length > 0 ? linesOf(notes) : [],
      error: head.fingerprint ?? undefined,
    })),
  );
  const gates = linesOf(rows.filter(({ ev }) => ev === "gate_check").slice(-MAX_GATE_MARKS));
  return { gates, total: groups.length, page, items };
}
