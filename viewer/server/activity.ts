import { basename } from "node:path";
import type { ProjectStore } from "../../src/runtime/project-store.ts";
import { Sessions } from "../../src/runtime/sessions.ts";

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

const SEARCHED = "lower(printf('%s %s %s %s', sid, fields ->> 'cmd', fields ->> 'input', fields ->> 'output_summary'))";
const MAX_WORDS = 12;

/** The sessions in the evidence, the latest first. Each word of `search` must be in its id, or in a command, a file or an error of it. */
export function listSessions(
  store: ProjectStore,
  search: string,
  limit: number,
  offset: number,
): { total: number; items: SessionSummary[] } {
  const words = (search.match(/\S+/g) ?? []).slice(0, MAX_WORDS);
  const having = ["1", ...words.map(() => `max(instr(${SEARCHED}, lower(?)))`)].join(" AND ");
  const found = store.evidenceIndex.cache.all<{ sid: string }>(
    `SELECT sid FROM lines WHERE sid != '' GROUP BY sid HAVING ${having} ORDER BY max(ts) DESC`,
    ...words,
  );
  const items = found.slice(offset, offset + limit).flatMap(({ sid }) => sessionSummary(store, sid) ?? []);
  return { total: found.length, items };
}
