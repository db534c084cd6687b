import { tryExamples } from "../../match/examples.ts";
import { facetNames } from "../../match/facet.ts";
import { type Delivery, type Form, isNote, type Lesson, listOf } from "../../match/form.ts";
import { REWORDED } from "../../match/reworded.ts";
import { parseLessons } from "../../match/yaml.ts";
import { type LessonRecord, writtenRecord } from "../../memory/lesson.ts";
import { narrowed, reworded } from "../../memory/lesson-changes.ts";
import type { Done, Origin } from "../../memory/memories.ts";
import { type Body, isCurrent, type Memory, type Wording } from "../../memory/memory.ts";
import { latestOf } from "../../memory/versions.ts";
import { code } from "../../prompt/words.ts";
import { shortHash } from "../../store/hash.ts";
import { Refusal } from "../../store/refusal.ts";
import type { LessonStore } from "../store.ts";
import { type Beside, facetsOf } from "../write/facets.ts";
import type { Taught } from "../write/teach.ts";
import { barredBy, grantFor } from "./grants.ts";

/* What a person decides about lessons, the same from the command line and from the viewer. */

export interface Choice extends Pick<Origin, "reason" | "global" | "seen"> {
  as?: Delivery | undefined;
}

/** Conditions on the command that a lesson acts on. An empty one is taken away. */
export interface Narrowing {
  program?: string | undefined;
  words?: string[] | undefined;
}

export interface MemoryEdit {
  id: string;
  wording: Partial<Wording>;
  when?: Narrowing | undefined;
  /** The whole lesson, as the person has edited its YAML. */
  written?: Lesson | undefined;
  approve?: boolean | undefined;
  aims?: string[] | undefined;
}

export function approve(store: LessonStore, ids: string[], { as, global, reason, seen }: Choice): Done {
  const { memories } = store;
  if (as && as !== "hint" && new Set(ids).size > 1)
    throw new Refusal("invalid", `A ${as} is chosen for one lesson at a time. Name one.`);
  const grant = (memory: Memory, how: Delivery) =>
    grantFor(memory, how, memory.id, how === "rewrite" ? barredBy(store, memory) : undefined) ?? null;
  const granted = as && Object.fromEntries(ids.map((id) => [id, grant(memories.get(id), as)]));
  const [operation, origin] = [
    { action: "approve", ids, granted },
    { actor: "person", reason, seen },
  ] as const;
  return global ? memories.applyGlobally(operation, origin) : memories.apply(operation, origin);
}

function withConditions({ id, lesson }: Memory, { program, words }: Narrowing): LessonRecord {
  if (!lesson || lesson.convention || lesson.tool)
    throw new Refusal("invalid", `${id} answers no shell command, so it has no conditions to change.`);
  if (/[\s/]/.test(program?.trim() ?? ""))
    throw new Refusal(
      "invalid",
      "Give the program by its name alone, such as npm. Its subcommand is one of the words.",
    );
  return narrowed(lesson, {
    ...(program !== undefined && { program: program.trim() || undefined }),
    ...(words && { words: words.length > 0 ? words : undefined }),
  });
}

/** All that decides what a lesson does to a command. */
const actionOf = ({ before = {}, becomes, if: needs }: Form): string =>
  JSON.stringify([
    Object.entries(before)
      .filter(([, value]) => value !== undefined)
      .sort(),
    becomes,
    needs,
  ]);

/** The lesson in a text that a person has edited. */
export function oneLesson(text: string): Lesson {
  const [first, ...others] = parseLessons(text, "The lesson");
  if (first && others.length === 0) return first.lesson;
  throw new Refusal("invalid", "Give exactly one lesson. `hardwon lessons add` takes several.");
}

function withForm({ id, lesson }: Memory, written: Lesson): LessonRecord {
  if (!lesson || lesson.convention)
    throw new Refusal("invalid", `${id} is no lesson that answers a call. Edit its content.`);
  if (isNote(written)) throw new Refusal("invalid", "The lesson needs an `after` or a `before`.");
  const failed = tryExamples(written).find(({ problem }) => problem);
  if (failed)
    throw new Refusal(
      "invalid",
      `Its example ${code(failed.example.run ?? "")} fails: ${failed.problem}. Change or remove the example.`,
    );
  const { say, type, scope, tags, ...rest } = written;
  const form = { ...rest, id: written.id === id ? undefined : written.id };
  // A person who writes what it runs has taken the lesson over.
  const isTheirs = actionOf(form) !== actionOf(lesson.form);
  const facets = facetNames(form.if).flatMap(
    (name) => lesson.facets?.find((one) => one.name === name) ?? facetsOf(written),
  );
  return {
    ...lesson,
    form,
    facets: facets.length > 0 ? facets : undefined,
    ...(isTheirs && { by: "person", hintOnly: undefined }),
  };
}

/** The version that an edit would make, and what it would be granted. Changes nothing. */
export function edited(
  old: Memory,
  { wording, when, written, approve }: Omit<MemoryEdit, "id">,
  as: Delivery | undefined,
) {
  const content = written?.say ?? wording.content ?? old.content;
  const shaped = written ? withForm(old, written) : when ? withConditions(old, when) : old.lesson;
  const runsOtherwise = written !== undefined && String(written.becomes) !== String(old.lesson?.form.becomes);
  const isOnlyWords = content !== old.content && !runsOtherwise;
  const memory = { ...old, content, lesson: shaped && isOnlyWords ? reworded(shaped, content) : shaped };
  const isActive = old.state === "active" || approve;
  if (as && as !== "hint" && !isActive)
    throw new Refusal(
      "invalid",
      `${old.id} is ${old.state}, and only an active lesson can be a ${as}. Approve it too.`,
    );
  const isDemoted =
    !as && isOnlyWords && (old.granted === "rewrite" || (shaped?.form.becomes && !memory.lesson?.form.becomes));
  // The YAML of an active lesson shows its delivery as `do`, so a person can change it there.
  const asked = written && old.state === "active" ? (written.do ?? "hint") : undefined;
  // A delivery that it keeps is judged again: the new version may be riskier.
  const granted = grantFor(
    memory,
    as ?? (isDemoted && old.granted !== "stop" ? "hint" : (asked ?? old.granted ?? "hint")),
    old.id,
  );
  // A note sends it back to review, where a person who approves it has just been.
  return {
    ...memory,
    granted,
    note: isDemoted && !approve ? `${REWORDED}, so it has gone back to being a hint` : undefined,
  };
}

export function edit(store: LessonStore, change: MemoryEdit, { as, global, reason, seen }: Choice): Done {
  const { memories } = store;
  const { id, approve, aims, written: { type, scope, tags } = {} } = change;
  const version = edited(memories.get(id), change, as);
  const { content, lesson, granted, note } = version;
  if (as === "rewrite" && lesson?.by !== "person") grantFor(version, as, id, barredBy(store, version));
  const wording = { type, scope, tags, ...change.wording, content };
  const [operation, origin] = [
    { action: "edit", id, wording, lesson, granted, note, approve, aims },
    { actor: "person", reason, seen },
  ] as const;
  return global ? memories.applyGlobally(operation, origin) : memories.apply(operation, origin);
}

/** The memory that an entry of a lesson file makes. One that answers no call is a plain note, which keeps its id beside it. */
export function bodyOfLesson({ say: content, type, scope, tags = [], ...form }: Lesson): Body {
  if (isNote(form))
    return { type: type ?? "preference", scope: scope ?? "general", content, tags, extra: { team: form.id } };
  const lesson = writtenRecord(form, shortHash("written", form.id));
  return { type: type ?? "learning", scope: scope ?? (form.before ? "shell" : "errors"), content, tags, lesson };
}

/** The same with the source of its facets, read from the files beside the lesson's. Throws a `Refusal` if one cannot be. */
export function bodyWithFacets(lesson: Lesson, beside: Beside | undefined): Body {
  const [body, facets] = [bodyOfLesson(lesson), facetsOf(lesson, beside)];
  return body.lesson && facets.length > 0 ? { ...body, lesson: { ...body.lesson, facets } } : body;
}

/** Activates the lessons of a file, with what they ask for. Each supersedes the one that has its id. All or none. */
export function addLessons(
  { memories }: LessonStore,
  written: Lesson[],
  { global = false, reason }: Choice,
  beside?: Beside,
): Done & { ids: string[] } {
  const { index, operations } = memories.journal(global);
  const lessons = written.map((lesson) => {
    const [body, named] = [bodyWithFacets(lesson, beside), index.named(lesson.id) ?? index.get(lesson.id)];
    const earlier = named && latestOf(memories, named.id);
    const replaces = earlier && isCurrent(earlier.state) && earlier.global === global ? earlier.id : undefined;
    return {
      body: { ...body, replaces },
      granted: grantFor(memories.admit(body, global), lesson.do ?? "hint", lesson.id),
    };
  });
  const done = memories.apply({ action: "add", lessons }, { actor: "person", reason, global });
  const logged = operations.get(done.op);
  const effects = logged ? operations.effects(logged) : [];
  return { ...done, ids: effects.filter(({ after }) => after.state === "active").map(({ id }) => id) };
}

/** Stores a taught lesson, active at once. It supersedes what was taught before about the same thing, with the same reach. */
export function teach(
  { memories }: LessonStore,
  body: Taught,
  { global = false, reason }: Choice,
): Done & { replaced?: string | undefined } {
  const isWhole = ({ form: { after, before }, by, merged, error }: LessonRecord): boolean =>
    by === "person" &&
    error === body.lesson.error &&
    !merged &&
    ![...listOf(after), before].some((one) => one?.program ?? one?.words);
  const earlier = memories
    .journal(global)
    .index.filedUnder([body.lesson.error ?? ""], "", ["active"])
    .find(({ lesson }) => lesson && isWhole(lesson));
  if (earlier?.lesson?.key === body.lesson.key && earlier.content === body.content && !earlier.note)
    throw new Refusal("conflict", `That has been taught already, as ${earlier.id}.`);
  const granted = grantFor(memories.admit(body, global), body.lesson.form.do ?? "hint", "That");
  const lessons = [{ body: { ...body, replaces: earlier?.id }, granted }];
  return { ...memories.apply({ action: "add", lessons }, { actor: "person", reason, global }), replaced: earlier?.id };
}
