import { lstatSync } from "node:fs";
import { basename, join } from "node:path";
import { tryExamples } from "../../match/examples.ts";
import { BadFile, type Written } from "../../match/yaml.ts";
import type { Memories } from "../../memory/memories.ts";
import { type Body, isCurrent, type Memory } from "../../memory/memory.ts";
import { versionsOf } from "../../memory/versions.ts";
import { isRefused } from "../../memory/write-checks.ts";
import { parseTeamFile1, TEAM_FILE_1 } from "../../migrations/team-1.ts";
import { shortHash } from "../../store/hash.ts";
import { JsonFolder } from "../../store/json-folder.ts";
import type { Project } from "../../store/projects.ts";
import { messageOf, Refusal } from "../../store/refusal.ts";
import { readShared, sharedPath } from "../../store/shared-files.ts";
import { bodyWithFacets } from "../queue/decisions.ts";
import type { LessonStore } from "../store.ts";
import { besideFile } from "../write/facets.ts";
import { readLessonFile } from "../write/files.ts";
import { hasTeamLessons, revisionOf, TEAM_FOLDER, teamFileNames } from "./file.ts";

/** One version of a shared memory. A line of format 1 is not `written`, and holds only a part of its lesson. */
interface Shared {
  id: string;
  line: number;
  body: Body;
  written?: Written;
}

/** Something that did not arrive. `file` is below `.hardwon/`. */
export interface Unread {
  file: string;
  line?: number | undefined;
  reason: string;
}

/** A file as it was last read. With `again`, the next command reads it all the same, to name what is wrong. */
interface Seen {
  stamp: string;
  ids: string[];
  again: boolean;
}

/** What a turn may spend. A command has no such limits. */
const IN_A_TURN = { files: 100, yamlBytes: 128 * 1024, lines: 1000, bytes: 512 * 1024, arrivals: 100 };

const revisionLike = ({ written }: Shared, body: Body, asks?: Memory["granted"]): string =>
  revisionOf(written ? body : { ...body, lesson: undefined }, asks);
const versionOf = (shared: Shared): string => `${shared.id} ${revisionLike(shared, shared.body)}`;

function conditionsOf({ lesson }: Body): string {
  const { after, before, if: needs, becomes } = lesson?.form ?? {};
  const form = { after, before, if: needs, becomes };
  return revisionOf({ type: "learning", scope: "", content: "-", tags: [], lesson: lesson && { ...lesson, form } });
}

function proposalFor(memories: Memories, shared: Shared, body: Body): Body | undefined {
  const { id, written } = shared;
  const known = memories.project.index.named(id) ?? memories.project.index.get(id);
  const versions = known ? versionsOf(memories, known.id).map(({ memory }) => memory) : [];
  const [ours, revision] = [versions.at(-1), revisionLike(shared, body)];
  const isTheSame = (twin: Memory): boolean =>
    twin.extra?.team === id || versions.some((version) => version.id === twin.id)
      ? [revisionLike(shared, twin), revisionLike(shared, twin, twin.granted)].includes(revision)
      : !written || !body.lesson || isRefused(twin) || conditionsOf(twin) === conditionsOf(body);
  const twins = memories.journals().flatMap(({ index }) => index.same(body.content));
  if (ours?.state === "blocked" || twins.some(isTheSame)) return undefined;
  // A change that was not taken is overtaken: the new one replaces what that would have replaced.
  const replaced = ours?.replaces && /^(?:proposed|rejected)$/.test(ours.state) ? memories.find(ours.replaces) : ours;
  return {
    ...body,
    // An edit keeps the lesson's counts.
    lesson: body.lesson && { ...body.lesson, key: ours?.lesson?.key ?? body.lesson.key },
    replaces: replaced && isCurrent(replaced.state) ? replaced.id : undefined,
    extra: { team: id },
  };
}

/** Throws for the first example that fails, with its line. */
export function checkExamples({ lesson, lineOf }: Written): void {
  for (const [at, { problem }] of tryExamples(lesson).entries())
    if (problem) throw new BadFile(lesson.id, lineOf(["examples", at]), `an example of ${lesson.id} fails: ${problem}`);
}

export const unread = (file: string, error: unknown, line?: number): Unread =>
  error instanceof BadFile
    ? { file, line: error.line, reason: error.problem }
    : { file, line, reason: messageOf(error) };

/** Undefined for a file that is too long for a turn. */
function read(root: string, file: string, size: number, inTurn: boolean, problems: Unread[]): Shared[] | undefined {
  if (inTurn && size > (file === TEAM_FILE_1 ? IN_A_TURN.bytes : IN_A_TURN.yamlBytes)) return undefined;
  try {
    if (file !== TEAM_FILE_1)
      return readLessonFile(sharedPath(root, TEAM_FOLDER, basename(file))).map((written) => {
        const body = bodyWithFacets(written.lesson, besideFile(sharedPath(root, TEAM_FOLDER, basename(file))));
        return { id: written.lesson.id, line: written.lineOf(), body, written };
      });
    const text = readShared(root, file);
    if (inTurn && text.trim().split(/[\r\n]+/).length > IN_A_TURN.lines) return undefined;
    const parsed = parseTeamFile1(text);
    for (const problem of parsed.problems) problems.push({ file, ...problem });
    return parsed.shared as Shared[];
  } catch (error) {
    problems.push(unread(file, error));
    return [];
  }
}

export const teamState = <T>({ folder }: Project): JsonFolder<T> => new JsonFolder<T>(join(folder, "team"));

/** Notes versions as known here, so that they never arrive. */
export function noteReceived(project: Project, versions: string[]): void {
  const state = teamState<string[]>(project);
  if (versions.length > 0) state.write("received", [...new Set([...(state.read("received") ?? []), ...versions])]);
}

function statOf(root: string, file: string): { file: string; size: number; stamp: string } {
  const stats = lstatSync(join(root, ".hardwon", file), { throwIfNoEntry: false });
  return { file, size: stats?.size ?? 0, stamp: stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "" };
}

/**
 * Proposes what is new among the repository's lessons. Each version arrives once, whatever a person then does with it.
 * Only files that have changed are read, and none while the repository governs.
 */
export function receiveShared(
  { project, memories }: LessonStore,
  inTurn = false,
): { arrived: number; problems: Unread[] } {
  const { root } = project;
  const problems: Unread[] = [];
  if (!hasTeamLessons(root) || memories.project.index.trust()?.state === "enabled") return { arrived: 0, problems };
  // The file of format 1 comes last, since the folder's ids count before its own.
  const names = [...teamFileNames(root).map((name) => `${TEAM_FOLDER}/${name}`), TEAM_FILE_1];
  const files = names.map((file) => statOf(root, file));
  const glance = shortHash([statOf(root, TEAM_FOLDER), ...files].map(({ stamp }) => stamp).join());
  const [glances, records] = [teamState<string>(project), teamState<[string, Seen][]>(project)];
  const isAsItWas = glances.read(root) === glance;
  if ((inTurn && isAsItWas) || !memories.isReady()) return { arrived: 0, problems };

  const before = new Map(records.read(`files ${root}`));
  const seen = new Map<string, Seen>();
  const changed = files.filter(({ file, stamp }) => {
    const last = before.get(file);
    if (last?.stamp === stamp && (inTurn || !last.again)) seen.set(file, last);
    return stamp && !seen.has(file);
  });
  if (isAsItWas && changed.length === 0) return { arrived: 0, problems };

  const holders = new Map([...seen].flatMap(([file, { ids }]) => ids.map((id) => [id, file])));
  const received = new Set(teamState<string[]>(project).read("received"));
  const fresh: [Shared, Body][] = [];
  let [bytes, isAll, tooLong] = [0, true, ""];
  reading: for (const [at, { file, size, stamp }] of changed.entries()) {
    const [isOld, known] = [file === TEAM_FILE_1, problems.length];
    const isSpent = at >= IN_A_TURN.files || (bytes > 0 && bytes + size > IN_A_TURN.yamlBytes) || (isOld && tooLong);
    isAll = !(inTurn && isSpent);
    if (!isAll) break;
    const all = read(root, file, size, inTurn, problems);
    if (!all) {
      tooLong = file;
      continue;
    }
    bytes += size;
    const own = all.filter(({ id }) => !holders.has(id));
    for (const { id, line } of isOld ? [] : all.filter((one) => holders.has(one.id)))
      problems.push({ file, line, reason: `${holders.get(id)} also has a lesson called ${id}` });
    for (const shared of own) {
      holders.set(shared.id, file);
      if (received.has(versionOf(shared))) continue;
      isAll = !inTurn || fresh.length < IN_A_TURN.arrivals;
      if (!isAll) break reading;
      try {
        if (shared.written) checkExamples(shared.written);
        fresh.push([shared, memories.admit(shared.body)]);
      } catch (error) {
        problems.push(unread(file, error, shared.line));
      }
    }
    const hasFacets = all.some(({ body }) => body.lesson?.facets);
    const again = hasFacets || (problems.length > known && (inTurn || (!isOld && own.length < all.length)));
    seen.set(file, { stamp, ids: isOld ? [] : own.map(({ id }) => id), again });
  }

  const propose = () => {
    // Another process may have taken them meanwhile, which shows only under the lock.
    const taken = new Set(teamState<string[]>(project).read("received"));
    const bodies = fresh.flatMap(
      ([one, body]) => (!taken.has(versionOf(one)) && proposalFor(memories, one, body)) || [],
    );
    return bodies.length > 0 ? ({ action: "import", bodies, approve: false } as const) : undefined;
  };
  const done =
    fresh.length > 0 ? memories.decide({ actor: "import", reason: "shared in .hardwon/" }, propose) : undefined;
  noteReceived(
    project,
    fresh.map(([shared]) => versionOf(shared)),
  );
  records.write(`files ${root}`, [...seen]);
  if (tooLong) {
    const limit = tooLong === TEAM_FILE_1 ? "1,000 lines or 512 KiB" : "128 KiB";
    const problem = `.hardwon/${tooLong} is over ${limit}, so its lessons arrive only when you run a hardwon command`;
    throw new Refusal("invalid", problem);
  }
  if (isAll) glances.write(root, glance);
  return { arrived: done?.changed ?? 0, problems };
}
