import { isUtf8 } from "node:buffer";
import { accessSync, constants, existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import type { Node } from "yaml";
import { withTrueExamples } from "../../match/examples.ts";
import { facetNames } from "../../match/facet.ts";
import type { Facet } from "../../match/facts.ts";
import type { Lesson } from "../../match/form.ts";
import { BadFile, lessonYaml, parseLessons, yaml } from "../../match/yaml.ts";
import type { Memories } from "../../memory/memories.ts";
import type { Memory } from "../../memory/memory.ts";
import { versionsOf } from "../../memory/versions.ts";
import { parseTeamFile1, TEAM_FILE_1 } from "../../migrations/team-1.ts";
import type { PrivateWords } from "../../redact/private-details.ts";
import { type ScanFinding, scanText } from "../../redact/scan.ts";
import { replaceFile } from "../../store/files.ts";
import { messageOf, Refusal } from "../../store/refusal.ts";
import { PUBLIC_MODE, readShared, sharedPath } from "../../store/shared-files.ts";
import { bodyOfLesson } from "../queue/decisions.ts";
import type { LessonStore } from "../store.ts";
import { besideFile } from "../write/facets.ts";
import { readLessonFile } from "../write/files.ts";
import { entryFor, revisionOf, TEAM_FOLDER, teamFileNames } from "./file.ts";
import { noteReceived } from "./receive.ts";

export interface ShareReport {
  shared: string[];
  unchanged: string[];
  /** Withdrawn memories that were taken out of a block of instructions. */
  removed?: string[];
  /** If there are any, nothing was written. */
  findings: ScanFinding[];
}

export function shareable(memories: Memories, id: string): Memory {
  const memory = memories.get(id);
  if (memory.state !== "active")
    throw new Refusal("invalid", `${id} is ${memory.state}, and only an active memory can be shared.`);
  return memory;
}

/** Every text of a value, as it is before YAML quotes it, and also without a pattern's escapes. */
function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [...new Set([value, value.replace(/\\(?=\W)/g, "")])];
  return value instanceof Object ? Object.values(value).flatMap(textsIn) : [];
}

function revisionIn(lesson: Lesson, facets?: Facet[]): string {
  const body = bodyOfLesson(lesson);
  return `${lesson.id} ${revisionOf({ ...body, lesson: body.lesson && { ...body.lesson, facets } })}`;
}

/** The entry as a teammate will read it. An example that no longer holds, as after a purge, would keep it from arriving. */
function entryOf(name: string, memory: Memory): Lesson {
  const entry = withTrueExamples(entryFor(name, memory, memory.granted));
  try {
    return parseLessons(lessonYaml([entry]), name)[0]?.lesson as Lesson;
  } catch (error) {
    if (!(error instanceof BadFile)) throw error;
    throw new Refusal(
      "invalid",
      `${memory.id} cannot be shared: ${error.problem} Mend it with \`hardwon memory edit\`.`,
    );
  }
}

/** Puts a lesson in the place of the entry that has its id. No byte outside that entry changes. */
function withEntry(text: string, lesson: Lesson, path: string): string {
  if (text.startsWith("\ufeff")) return `\ufeff${withEntry(text.slice(1), lesson, path)}`;
  const { isCollection, isMap, isPair, isSeq, parseAllDocuments } = yaml();
  // A block's own range takes in the comments after it.
  const endOf = (node: unknown): number => {
    if (isPair(node)) return endOf(node.value);
    return isCollection(node) && !node.flow ? endOf(node.items.at(-1)) : ((node as Node | null)?.range?.[1] ?? 0);
  };
  const node = parseAllDocuments(text, { schema: "failsafe" })
    .flatMap(({ contents }) => (isSeq(contents) ? contents.items : [contents]))
    .find((one) => isMap(one) && String(one.get("id")) === lesson.id);
  const [head, end] = [text.slice(0, node?.range[0]), text.slice(0, endOf(node)).trimEnd().length];
  const indent = " ".repeat(head.length - head.lastIndexOf("\n") - 1);
  const block = lessonYaml([lesson])
    .slice(2, -1)
    .replace(/\n( {2})?/g, (_, inner) => (text.includes("\r\n") ? "\r\n" : "\n") + (inner ? indent : ""));
  const wanted = parseLessons(text, path).map((one) => (one.lesson.id === lesson.id ? lesson : one.lesson));
  // Where a block cannot stand, as in a list in brackets, JSON can.
  for (const entry of [block, JSON.stringify(lesson)]) {
    const made = head + entry + text.slice(end);
    try {
      if (JSON.stringify(parseLessons(made, path).map((one) => one.lesson)) === JSON.stringify(wanted)) return made;
    } catch (error) {
      if (!(error instanceof BadFile)) throw error;
    }
  }
  throw new Refusal("invalid", `${lesson.id} cannot be replaced in ${path} without changing the rest. Edit it there.`);
}

function textToEdit(path: string): string {
  // A rename would replace a read-only file without a word.
  accessSync(path, constants.W_OK);
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new Refusal("invalid", `${path} is not UTF-8. Save it as that, and share again.`);
  return bytes.toString();
}

/** Writes active memories to the repository's lessons, all or none, after the scan that skills get. */
export function shareMemories(
  { project, memories }: LessonStore,
  ids: string[],
  words: PrivateWords,
): ShareReport & { file: string } {
  const pathOf = (...name: string[]): string => sharedPath(project.root, TEAM_FOLDER, ...name);
  const files = teamFileNames(project.root);
  const bad = new Map<string, unknown>();
  const present = files.flatMap((name) => {
    try {
      return readLessonFile(pathOf(name)).map(({ lesson }) => ({ lesson, path: pathOf(name) }));
    } catch (error) {
      bad.set(name, error);
      return [];
    }
  });
  const inFormat1 = parseTeamFile1(readShared(project.root, TEAM_FILE_1)).shared.map(({ id }) => id);
  const taken = new Set(files.map((name) => name.toLowerCase()));
  const rows = [...new Set(ids)].map((id) => {
    const memory = shareable(memories, id);
    // Every version goes by one id, so that a teammate gets a change as an edit.
    const versions = versionsOf(memories, id).map((version) => version.memory);
    const names = versions.flatMap((one) => [one.id, one.lesson?.form.id ?? [], one.extra?.team ?? []].flat());
    const name =
      names.findLast((one) => present.some(({ lesson }) => lesson.id === one) || bad.has(`${one}.yaml`)) ??
      names.findLast((one) => inFormat1.includes(one)) ??
      memory.extra?.team ??
      memory.lesson?.form.id ??
      (versions[0] ?? memory).id;
    const [entry, [there, twin]] = [entryOf(name, memory), present.filter(({ lesson }) => lesson.id === name)];
    if (twin) throw new Refusal("conflict", `${name} is in both ${there?.path} and ${twin.path}. Remove one.`);
    let file = `${name}.yaml`;
    if (!there && bad.has(file)) throw new Refusal("invalid", `${messageOf(bad.get(file))} Nothing was shared.`);
    // A file of that name may hold other lessons.
    for (let n = 2; taken.has(file.toLowerCase()); n++) file = `${name}.${n}.yaml`;
    taken.add(file.toLowerCase());
    const facets = memory.lesson?.facets ?? [];
    const sourceOf = (facet: string) => besideFile(pathOf(file))(facet)?.replaceAll("\r\n", "\n");
    const changed = facets.filter((facet) => sourceOf(facet.name) !== facet.source);
    const foreign = changed.find(
      (one) => existsSync(pathOf(one.name)) && !facetNames(there?.lesson.if).includes(one.name),
    );
    if (foreign)
      throw new Refusal("conflict", `${pathOf(foreign.name)} holds other code. Rename the facet of ${name}.`);
    const isNew = !there || changed.length > 0 || revisionIn(there.lesson) !== revisionIn(entry);
    return { id, entry, facets, changed, path: there?.path ?? pathOf(file), isNew };
  });
  const twice = rows.find(({ entry }, at) => rows.findIndex((row) => row.entry.id === entry.id) < at);
  if (twice) throw new Refusal("conflict", `Two of these are called ${twice.entry.id}. Share one of them.`);

  const findings = rows.flatMap(({ id, facets, entry: { say, ...rest } }) =>
    scanText(id, [say, rest, facets.map(({ source }) => source)].flatMap(textsIn).join("\n"), words),
  );
  const fresh = findings.length > 0 ? [] : rows.filter(({ isNew }) => isNew);
  const texts = new Map<string, string>();
  for (const { entry, path } of fresh)
    texts.set(
      path,
      existsSync(path) ? withEntry(texts.get(path) ?? textToEdit(path), entry, path) : lessonYaml([entry]),
    );
  for (const { name, source } of fresh.flatMap(({ changed }) => changed)) {
    if ((texts.get(pathOf(name)) ?? source) !== source)
      throw new Refusal("conflict", `Two of these have a facet called ${name}. Share one of them.`);
    texts.set(pathOf(name), source);
  }
  for (const [path, text] of texts) {
    mkdirSync(pathOf(), { recursive: true });
    replaceFile(path, text, existsSync(path) ? statSync(path).mode & 0o777 : PUBLIC_MODE);
  }
  noteReceived(
    project,
    fresh.map(({ entry, facets }) => revisionIn(entry, facets)),
  );
  const [only, other] = new Set(findings.length > 0 ? [] : rows.map(({ path }) => path));
  return {
    shared: fresh.map(({ id }) => id),
    unchanged: rows.filter(({ isNew }) => !isNew).map(({ id }) => id),
    findings,
    file: only && !other ? only : pathOf(),
  };
}
