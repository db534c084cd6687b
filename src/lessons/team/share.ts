import type { Memories } from "../../memory/memories.ts";
import type { Memory } from "../../memory/memory.ts";
import { versionsOf } from "../../memory/versions.ts";
import type { PrivateWords } from "../../redact/private-details.ts";
import { type Finding, scanText } from "../../redact/scan.ts";
import { isoTime } from "../../store/clock.ts";
import { formatRecord, type Values } from "../../store/logfmt.ts";
import { Refusal } from "../../store/refusal.ts";
import { appendShared, readShared } from "../../store/shared-files.ts";
import { parseTeamFile, revisionOf, sharedFields, TEAM_FILE } from "./file.ts";
import type { Team } from "./receive.ts";

export interface ShareReport {
  shared: string[];
  unchanged: string[];
  /** Withdrawn memories that were taken out of a block of instructions. */
  removed?: string[];
  /** If there are any, nothing was written. */
  findings: Finding[];
}

/** All of a line that is not an id, a hash or a time. Its command is only ever one that the content quotes. */
function freeText({ content, scope, tags, tool, message, changes, text }: Values): string {
  return [content, scope, tags, tool, message, changes, text].join("\n");
}

export function shareable(memories: Memories, id: string): Memory {
  const memory = memories.get(id);
  if (memory.state !== "active")
    throw new Refusal("invalid", `${id} is ${memory.state}, and only an active memory can be shared.`);
  return memory;
}

/** Writes active memories to the repository's lessons file, all or none, after the scan that skills get. */
export function shareMemories(
  { project, memories }: Team,
  ids: string[],
  words: PrivateWords,
  now: number,
): ShareReport {
  const { shared: present } = parseTeamFile(readShared(project.root, TEAM_FILE));
  const rows = [...new Set(ids)].map((id) => {
    const memory = shareable(memories, id);
    // Every version goes by one id, so that a teammate gets a change as an edit.
    const names = versionsOf(memories, id).map((version) => version.memory.extra?.team ?? version.memory.id);
    const name = names.findLast((one) => present.has(one)) ?? names[0] ?? id;
    const latest = present.get(name);
    // Later than the line that it replaces, whatever the teammate's clock said.
    const fields = sharedFields(name, isoTime(Math.max(now, latest ? Date.parse(latest.ts) + 1 : 0)), memory);
    return { id, fields, isNew: !latest || revisionOf(latest.body) !== revisionOf(memory) };
  });
  const findings = rows.flatMap(({ id, fields }) => scanText(id, freeText(fields), words));
  const fresh = findings.length > 0 ? [] : rows.filter(({ isNew }) => isNew);
  if (fresh.length > 0)
    appendShared(
      project.root,
      TEAM_FILE,
      fresh.map(({ fields }) => formatRecord(fields)),
    );
  return {
    shared: fresh.map(({ id }) => id),
    unchanged: rows.filter(({ isNew }) => !isNew).map(({ id }) => id),
    findings,
  };
}
