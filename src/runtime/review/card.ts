import type { Choice } from "../../lessons/queue/decisions.ts";
import {
  advise,
  describe,
  nearDuplicates,
  type Recommendation,
  type Reviewed,
  type ShownLesson,
  showLesson,
} from "../../lessons/queue/review.ts";
import { cautionsOf, evidenceOf, timesInSessions } from "../../lessons/wording.ts";
import type { Memory } from "../../memory/memory.ts";
import { forEveryProject } from "../../memory/moving.ts";
import { oneLine, unbroken } from "../../prompt/words.ts";
import type { ProjectStore } from "../project-store.ts";
import { previewLines } from "./preview.ts";

export type CardTone = "plain" | "bold" | "dim" | "warning";
export interface CardLine {
  text: string;
  tone: CardTone;
}

export const KEYS = {
  approve: "a",
  "hint only": "h",
  edit: "e",
  reject: "r",
  skip: "s",
  undo: "u",
  quit: "q",
} as const;
export type CardAnswer = keyof typeof KEYS;

/** One draft, as every terminal shows it. */
export interface Card {
  title: string;
  /** What approving does. All of it must have been on screen before a key decides. */
  proposal: CardLine[];
  evidence: CardLine[];
  /** The part of the evidence that is the lesson itself, with the source of its facets. */
  lesson: CardLine[];
  answers: CardAnswer[];
  /** What `approve` chooses. */
  recommended: Choice;
}

/** Indented, so that no line of a stored text can pass for a heading. */
const body = (text: string, tone: CardTone = "plain"): CardLine[] =>
  text.split(/\r?\n/).map((line) => ({ text: `  ${line}`, tone }));

function section(heading: string, text: string | undefined, tone?: CardTone): CardLine[] {
  return text ? [{ text: heading, tone: "bold" }, ...body(text.trimEnd(), tone)] : [];
}

function deliveryLines({ global }: Memory, advice: Recommendation, shown: ShownLesson): CardLine[] {
  const { recommended, reason, reach } = advice;
  const where = reach === "machine" ? "every project" : "this project";
  const lines = [
    advice.tried,
    ...previewLines(shown),
    reason,
    ...(reach === "machine" && !global ? ["The fault is the machine's or a tool's, not this project's."] : []),
  ];
  return section(`Approve: as a ${recommended}, for ${where}`, lines.join("\n"));
}

function proposalLines(
  { memories }: ProjectStore,
  draft: Reviewed,
  advice: Recommendation | undefined,
  shown: ShownLesson | undefined,
): CardLine[] {
  const { content, forgets, target, global, alsoReplaces = [] } = draft;
  const replaced = [forgets ? undefined : target, ...alsoReplaces.map((id) => memories.find(id))];

  const where = global ? "every project" : "this project";
  return [
    ...section(forgets ? "A request to forget" : "The agent is told", content),
    ...cautionsOf(draft).flatMap((caution) => body(caution, "warning")),
    ...replaced.flatMap((old) => section(`It replaces ${old?.id}`, old?.content)),
    ...(forgets ? section(`Approve: delete ${forgets}`, target?.content, "warning") : []),
    ...(advice && shown ? deliveryLines(draft, advice, shown) : []),
    ...(advice || forgets ? [] : [{ text: `Approve: as a memory, for ${where}`, tone: "bold" } as const]),
  ];
}

function evidenceLines(store: ProjectStore, draft: Reviewed, yaml: CardLine[]): CardLine[] {
  const { why, strikes, author } = draft;
  const struck = strikes?.count ? [`It struck ${timesInSessions(strikes)}.`] : [];
  const source = { agent: "The agent proposed it.", import: "It was imported.", person: "You wrote this version." };
  const near = nearDuplicates(store, draft).map(({ id, state, content }) => `${id} (${state}) ${oneLine(content)}`);
  return [
    ...section("Why", [...(author === "trigger" ? [] : [source[author]]), ...why, ...struck].join("\n")),
    ...evidenceOf(draft).flatMap(([heading, text]) => section(heading, text, "dim")),
    ...yaml,
    ...section("Near duplicates", near.join("\n"), "dim"),
  ];
}

/** `place` is where it stands in the queue, as "2 of 5". */
export function cardOf(store: ProjectStore, memory: Memory, place: string, canUndo: boolean): Card {
  const [draft, advice] = [describe(store, memory), advise(store, memory)];
  const isMoved = advice?.reach === "machine" && !memory.global;
  // What is shown is what approving makes, which names no place in one project.
  const shown = showLesson(store, isMoved ? { ...memory, ...forEveryProject(memory), global: true } : memory, advice);
  const recommended = { as: advice?.recommended, global: isMoved };
  const isOffered: Partial<Record<CardAnswer, boolean>> = {
    "hint only": Boolean(advice && (recommended.as !== "hint" || recommended.global)),
    edit: !memory.forgets,
    undo: canUndo,
  };
  const lesson = section("The lesson", shown?.yaml, "dim");
  const kind = { stale: "Stale memory", active: "Lesson" }[memory.state as string] ?? "Draft";
  return {
    title: `${kind} ${place} · ${memory.id} · ${memory.type}, ${unbroken(memory.scope)}`,
    proposal: proposalLines(store, draft, advice, shown),
    evidence: evidenceLines(store, draft, lesson),
    lesson,
    answers: (Object.keys(KEYS) as CardAnswer[]).filter((answer) => isOffered[answer] ?? true),
    recommended,
  };
}
