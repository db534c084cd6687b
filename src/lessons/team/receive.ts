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
  const known = memories.project.index.named(id) ?? memories.project.index.get(id);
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

/** What a turn may spend on the file. A command has no such limits. */
const IN_A_TURN = { lines: 1000, bytes: 512 * 1024, arrivals: 100 };

const tooLong = (): Refusal =>
  new Refusal(
    "invalid",
    `.hardwon/${TEAM_FILE} is over 1,000 lines or 512 KiB, so its lessons arrive only when you run a hardwon command`,
  );

/**
 * Proposes what is new in the repository's lessons file. Each version arrives once, whatever a person then does with it.
 * While the file stays as it is, this costs one `stat` and one small read.
 */
export function receiveShared(
  { project, memories }: Team,
  inTurn = false,
): { arrived: number; problems: LineProblem[] } {
  const stats = statSync(teamFilePath(project.root), { throwIfNoEntry: false });
  const folder = join(project.folder, "team");
  const [stamps, received] = [new JsonFolder<string>(folder), new JsonFolder<string[]>(folder)];
  const stamp = `${stats?.size} ${stats?.mtimeMs}`;
  if (!stats || stamps.read(project.root) === stamp || !memories.isReady()) return { arrived: 0, problems: [] };

  if (inTurn && stats.size > IN_A_TURN.bytes) throw tooLong();
  const text = readShared(project.root, TEAM_FILE);
  if (inTurn && text.trim().split(/[\r\n]+/).length > IN_A_TURN.lines) throw tooLong();
  const { shared, problems } = parseTeamFile(text);
  const versionOf = ({ id, body }: SharedMemory): string => `${id} ${revisionOf(body)}`;
  let known: string[] = [];
  let isAll = true;
  const done = memories.decide({ actor: "import", reason: `shared in .hardwon/${TEAM_FILE}` }, () => {
    const before = new Set(received.read("received"));
    const fresh = [...shared.values()].filter((one) => !before.has(versionOf(one)));
    const taken = inTurn ? fresh.slice(0, IN_A_TURN.arrivals) : fresh;
    known = [...before, ...taken.map(versionOf)];
    isAll = taken.length === fresh.length;
    const bodies = taken.flatMap((one) => proposalFor(memories, one, problems) ?? []);
    return bodies.length > 0 ? { action: "import", bodies, approve: false } : undefined;
  });
  received.write("received", known);
  if (isAll) stamps.write(project.root, stamp);
  return { arrived: done?.changed ?? 0, problems };
}
