import { statSync } from "node:fs";
import { join } from "node:path";
import type { Memories } from "../memory/memories.ts";
import { type Body, isCurrent, type Memory } from "../memory/memory.ts";
import { versionsOf } from "../memory/versions.ts";
import type { PrivateWords } from "../redact/private-details.ts";
import { isoTime } from "../store/clock.ts";
import { Documents } from "../store/documents.ts";
import { formatRecord, type Values } from "../store/logfmt.ts";
import type { Project } from "../store/projects.ts";
import { Refusal } from "../store/refusal.ts";
import { appendShared, type LineProblem, readShared } from "../store/shared-files.ts";
import { type Finding, scanText } from "./scan.ts";
import { parseTeamFile, revisionOf, type SharedMemory, sharedFields, TEAM_FILE } from "./team-file.ts";

export interface Team {
  project: Project;
  memories: Memories;
}

export const teamFilePath = (root: string): string => join(root, ".hardwon", TEAM_FILE);

export interface ShareReport {
  shared: string[];
  unchanged: string[];
  /** If there are any, nothing was written. */
  findings: Finding[];
}

/** All of a line that is not an id, a hash or a time. Its command is only ever one that the content quotes. */
function freeText({ content, scope, tags, tool, message, changes }: Values): string {
  return [content, scope, tags, tool, message, changes].join("\n");
}

/** Writes active memories to the repository's team file, all or none, after the scan that skills get. */
export function shareMemories(
  { project, memories }: Team,
  ids: string[],
  words: PrivateWords,
  now: number,
): ShareReport {
  const { shared: present } = parseTeamFile(readShared(project.root, TEAM_FILE));
  const rows = [...new Set(ids)].map((id) => {
    const memory = memories.get(id);
    if (memory.state !== "active")
      throw new Refusal("invalid", `${id} is ${memory.state}, and only an active memory can be shared.`);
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

/** The memory here that a shared one is a new version of. */
function counterpart(memories: Memories, { id }: SharedMemory): Memory | undefined {
  const known = memories.project.memories.fromTeam(id) ?? memories.project.memories.get(id);
  return known && versionsOf(memories, known.id).at(-1)?.memory;
}

function proposalFor(memories: Memories, shared: SharedMemory, problems: LineProblem[]): Body | undefined {
  try {
    const body = memories.admit(shared.body);
    const twins = memories.journals().flatMap((journal) => journal.memories.same(body.content));
    const ours = counterpart(memories, shared);
    const isRelabelled = ours?.content === body.content && twins.every((twin) => revisionOf(twin) !== revisionOf(body));
    if ((twins.length > 0 && !isRelabelled) || ours?.state === "blocked") return undefined;
    // A change that still waits for review is overtaken: the new one replaces what that would have replaced.
    const replaced = ours?.state === "proposed" && ours.replaces ? memories.find(ours.replaces) : ours;
    return {
      ...body,
      replaces: replaced && isCurrent(replaced.state) ? replaced.id : undefined,
      extra: { team: shared.id },
    };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    problems.push({ line: shared.line, reason: error.message });
    return undefined;
  }
}

/**
 * Proposes what is new in the repository's team file. Each version arrives once, whatever a person then does with it.
 * While the file stays as it is, this costs one `stat` and one small read.
 */
export function receiveShared({ project, memories }: Team): { arrived: number; problems: LineProblem[] } {
  const stats = statSync(teamFilePath(project.root), { throwIfNoEntry: false });
  const folder = join(project.folder, "team");
  const [stamps, received] = [new Documents<string>(folder), new Documents<string[]>(folder)];
  const stamp = `${stats?.size} ${stats?.mtimeMs}`;
  if (!stats || stamps.read(project.root) === stamp) return { arrived: 0, problems: [] };

  const { shared, problems } = parseTeamFile(readShared(project.root, TEAM_FILE));
  const versionOf = ({ id, body }: SharedMemory): string => `${id} ${revisionOf(body)}`;
  const known = new Set<string>();
  const done = memories.decide({ actor: "import", reason: `shared in .hardwon/${TEAM_FILE}` }, () => {
    for (const version of received.read("received") ?? []) known.add(version);
    const bodies = [...shared.values()].flatMap((one) =>
      known.has(versionOf(one)) ? [] : (proposalFor(memories, one, problems) ?? []),
    );
    return bodies.length > 0 ? { action: "import", bodies, approve: false } : undefined;
  });
  received.write("received", [...new Set([...known, ...[...shared.values()].map(versionOf)])]);
  stamps.write(project.root, stamp);
  return { arrived: done?.changed ?? 0, problems };
}
