import { MAX_FILE_MIB, parseLessons } from "../../match/yaml.ts";
import type { Memories } from "../../memory/memories.ts";
import type { Body, Standing } from "../../memory/memory.ts";
import type { Blob, Objects, Remote } from "../../store/default-branch.ts";
import { shortHash } from "../../store/hash.ts";
import { Refusal } from "../../store/refusal.ts";
import { bodyWithFacets } from "../queue/decisions.ts";
import { grantFor } from "../queue/grants.ts";
import type { LessonStore } from "../store.ts";
import type { Beside } from "../write/facets.ts";
import { isLessonFile } from "../write/files.ts";
import { TEAM_FOLDER } from "./file.ts";
import { checkExamples, type Unread, unread } from "./receive.ts";

/** A lesson of the default branch. `revision` names its whole stored body. */
export interface Governed {
  id: string;
  file: string;
  revision: string;
  body: Body;
}

/** The lessons at a commit. For a broken file they are those of its last good version. */
export interface Branch {
  branch: string;
  commit: string;
  time: number;
  /** Names the folder's contents. */
  listing: string;
  lessons: Governed[];
  problems: Unread[];
}

export const hasFacet = ({ lesson }: Body): boolean => Boolean(lesson?.facets);

/** Code that runs is approved by each person, whatever they trust. */
export const needsApproval = (body: Body): boolean => body.lesson?.form.becomes !== undefined || hasFacet(body);

/** How a version of a governed lesson stands when it arrives. */
export function standingOf(body: Body): Standing {
  if (hasFacet(body)) return { state: "proposed" };
  if (needsApproval(body))
    return { state: "active", note: "the repository asks for a rewrite, which is a hint until you approve it" };
  const asks = body.lesson?.form.do;
  return { state: "active", granted: asks === "stop" || asks === "refuse" ? asks : undefined };
}

const YAML_IN_A_TURN = 256 * 1024;

/** Turns a governed file into bodies as they will be stored, or throws what is wrong with it. */
function lessonsIn(memories: Memories, name: string, beside: Beside): Governed[] {
  const text = beside(name);
  if (text === undefined) throw new Refusal("invalid", `it is over the limit of ${MAX_FILE_MIB} MiB`);
  return parseLessons(text, name).map((written) => {
    const [{ lesson }, { id }] = [written, written.lesson];
    checkExamples(written);
    const body = memories.admit(bodyWithFacets(lesson, beside));
    if (!needsApproval(body)) grantFor(body, lesson.do ?? "hint", id);
    // The files that it cites depend on the working tree.
    return { id, file: `${TEAM_FOLDER}/${name}`, revision: shortHash(JSON.stringify({ ...body, files: [] })), body };
  });
}

const isReadable = ({ size }: Blob): boolean => size <= MAX_FILE_MIB * 2 ** 20 || Number.isNaN(size);

/** Reads the default branch. `last` is what was read before, and with `isOwn` it was read from this clone. */
export function readBranch(
  { memories, hosted }: LessonStore,
  objects: Objects,
  remote: Remote,
  last: Branch | undefined,
  isOwn: boolean,
): Branch {
  const tip = objects.tip(remote);
  if (!tip)
    throw new Refusal(
      "not-found",
      `this clone does not know the default branch of ${remote.name}. Run \`git fetch ${remote.name} && git remote set-head ${remote.name} --auto\``,
    );
  // Clones of one repository share their lessons, so one that has fetched less must not take them back in time.
  if (last && !isOwn && tip.time < last.time) return last;
  const blobs = objects.list(tip.commit, `.hardwon/${TEAM_FOLDER}`);
  const listing = shortHash(JSON.stringify(blobs));
  if (last?.listing === listing && (hosted || last.problems.length === 0)) return { ...last, ...tip };

  const files = blobs.filter(({ name }) => !name.includes("/") && isLessonFile(name));
  if (hosted && files.reduce((sum, { size }) => sum + size, 0) > YAML_IN_A_TURN)
    throw new Refusal("invalid", "they are over 256 KiB, so they follow only when you run a hardwon command");
  const texts = objects.texts(files.filter(isReadable));
  const beside: Beside = (name) =>
    (texts.get(name) ?? objects.texts(blobs.filter((blob) => blob.name === name && isReadable(blob))).get(name))?.();

  const problems: Unread[] = [];
  const lessons = new Map<string, Governed>();
  const kept: Governed[] = [];
  for (const { name } of files) {
    const file = `${TEAM_FOLDER}/${name}`;
    try {
      for (const lesson of lessonsIn(memories, name, beside)) {
        const twin = lessons.get(lesson.id);
        if (twin) problems.push({ file, reason: `${twin.file} also has a lesson called ${lesson.id}` });
        else lessons.set(lesson.id, lesson);
      }
    } catch (error) {
      problems.push(unread(file, error));
      kept.push(...(last?.lessons.filter((one) => one.file === file) ?? []));
    }
  }
  return { ...tip, listing, lessons: [...lessons.values(), ...kept.filter(({ id }) => !lessons.has(id))], problems };
}
