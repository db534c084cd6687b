import { basename } from "node:path";
import type { TrackedError } from "../../src/errors/tracker.ts";
import type { ProjectStore } from "../../src/runtime/project-store.ts";
import { Sessions } from "../../src/runtime/sessions.ts";
import type { Evidence } from "../../src/store/evidence.ts";
import { searchable, searchWords } from "../../src/store/searchable.ts";

interface Counted {
  id: string;
  started: string;
  ended: string;
  calls: number;
  failures: number;
  fixes: number;
  hints: number;
  /** Calls that a lesson rewrote or stopped. */
  prevented: number;
  compactions: number;
}

export interface SessionSummary extends Counted {
  /** What tells it from the others. Prompts are never stored, so this comes from its calls. */
  title: string;
  /** The session that it worked for as a subagent. */
  parent: string | undefined;
}

/** The failed call that a line shows as fixed: the first that it refers to. A search that missed has no fingerprint, and is no failure. */
const REFS = "coalesce(fields ->> 'evidence_refs', fields ->> 'evidence_chain') || ','";
const FIXED = `iif(ev IN ('t1_evidence', 't4_learning') AND fields ->> 'fingerprint' IS NOT NULL, substr(${REFS}, 1, instr(${REFS}, ',')), NULL)`;

const COUNTS = `sid AS id, min(ts) AS started, max(ts) AS ended, sum(ev = 'tool_result') AS calls,
  count(fingerprint) AS failures, min(count(DISTINCT ${FIXED}), count(fingerprint)) AS fixes, sum(ev = 'hint_shown') AS hints,
  sum(ev IN ('call_rewritten', 'call_stopped')) AS prevented, sum(ev = 't2_compaction') AS compactions`;

const CHANGES_FILES = /edit|write|patch/i;
const NAMED_FILES = 3;

/** The files that it changed most, or else its first command, or else the first thing that it looked at. */
function titleOf({ evidenceIndex: { cache } }: ProjectStore, id: string): string {
  const calls = cache.all<{ tool: string; cmd: string | null; input: string | null }>(
    "SELECT fields ->> 'tool' AS tool, fields ->> 'cmd' AS cmd, fields ->> 'input' AS input FROM lines WHERE sid = ? AND ev = 'tool_result' ORDER BY n",
    id,
  );
  const changed = calls.flatMap(({ tool, input }) => (input && CHANGES_FILES.test(tool) ? basename(input) : []));
  const files = [...Map.groupBy(changed, String)].sort((a, b) => b[1].length - a[1].length).map(([name]) => name);
  const more = files.length > NAMED_FILES ? ` and ${files.length - NAMED_FILES} more` : "";
  if (files.length > 0) return `Edited ${files.slice(0, NAMED_FILES).join(", ")}${more}`;
  const command = calls.find(({ cmd }) => cmd)?.cmd;
  if (command) return `Ran ${command}`;
  const input = calls.find((call) => call.input)?.input;
  return input ? `Looked at ${input}` : "No commands or files";
}

function summarize(store: ProjectStore, counted: Counted): SessionSummary {
  const sessions = new Sessions(store.project.folder, store.clock, { writer: undefined, inMemory: true });
  const { parent } = sessions.open({ id: counted.id }, store.clock.now()).catchUp();
  return { ...counted, title: titleOf(store, counted.id), parent };
}

export function sessionSummary(store: ProjectStore, id: string): SessionSummary | undefined {
  const counted = store.evidenceIndex.cache.get<Counted>(`SELECT ${COUNTS} FROM lines WHERE sid = ? GROUP BY sid`, id);
  return counted && summarize(store, counted);
}

/** The sessions that a search finds, the latest first, each with the call to open it at. */
export function listSessions(
  store: ProjectStore,
  search: string,
  limit: number,
  offset: number,
): { total: number; items: (SessionSummary & { match: Evidence | undefined })[] } {
  const words = searchWords(search);
  const found = store.evidenceIndex.search("sid", words);
  const items = found.slice(offset, offset + limit).flatMap((id) => sessionSummary(store, id) ?? []);
  return {
    total: found.length,
    items: items.map((one) => ({ ...one, match: store.evidenceIndex.firstMatch(one.id, words) })),
  };
}

/** The errors that a search finds by their own words, and then those that it finds by a command or an output. */
export function searchErrors({ evidenceIndex }: ProjectStore, errors: TrackedError[], search: string): TrackedError[] {
  const words = searchWords(search);
  if (words.length === 0) return errors;
  const named = errors.filter(({ message, source, fingerprint, aliases }) => {
    const text = searchable([message, source, fingerprint, ...aliases].join(" "));
    return words.every((word) => text.includes(word));
  });
  const struck = new Set(evidenceIndex.search("fingerprint", words));
  return [...new Set([...named, ...errors.filter(({ fingerprint }) => struck.has(fingerprint))])];
}
