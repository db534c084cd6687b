import { statSync } from "node:fs";
import { join } from "node:path";
import type { Memories } from "../../memory/memories.ts";
import { type Body, isCurrent, type Memory } from "../../memory/memory.ts";
import { versionsOf } from "../../memory/versions.ts";
import { JsonFolder } from "../../store/json-folder.ts";
import type { Project } from "../../store/projects.ts";
import { Refusal } from "../../store/refusal.ts";
import { type LineProblem, readShared } from "../../store/shared-files.ts";
import { parseTeamFile, revisionOf, type SharedMemory, TEAM_FILE } from "./file.ts";

export interface Team {
  project: Project;
  memories: Memories;
}

export const teamFilePath = (root: string): string => join(root, ".hardwon", TEAM_FILE);

/** The memory here that a shared one is a new version of. */
function counterpart(memories: Memories, { id }: SharedMemory): Memory | undefined {
  const known = memories.project.index.fromTeam(id) ?? memories.project.index.get(id);
  return known && versionsOf(memories, known.id).at(-1)?.memory;
}

function proposalFor(memories: Memories, shared: SharedMemory, problems: LineProblem[]): Body | undefined {
  try {
    const body = memories.admit(shared.body);
    const twins = memories.journals().flatMap((journal) => journal.index.same(body.content));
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
 * Proposes what is new in the repository's lessons file. Each version arrives once, whatever a person then does with it.
 * While the file stays as it is, this costs one `stat` and one small read.
 */
export function receiveShared({ project, memories }: Team): { arrived: number; problems: LineProblem[] } {
  const stats = statSync(teamFilePath(project.root), { throwIfNoEntry: false });
  const folder = join(project.folder, "team");
  const [stamps, received] = [new JsonFolder<string>(folder), new JsonFolder<string[]>(folder)];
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
