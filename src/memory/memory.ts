import { z } from "zod";
import type { Delivery } from "../match/form.ts";
import { shortHash } from "../store/hash.ts";
import { Refusal } from "../store/refusal.ts";
import type { LessonRecord } from "./lesson.ts";
import { MEMORY_TYPES, type STATES } from "./vocabulary.ts";

export { isCurrent, MEMORY_TYPES, STATES } from "./vocabulary.ts";

export const ACTORS = ["person", "agent", "trigger", "import"] as const;
export type MemoryType = (typeof MEMORY_TYPES)[number];
export type State = (typeof STATES)[number];
export type Grant = Exclude<Delivery, "hint">;
export type Actor = (typeof ACTORS)[number];

/** A switch is kept as a memory of the global journal that no list shows, so that it has a history and can be undone. */
export const SWITCH = "pack:";

/** The switch, in a project's journal, that lets its repository govern. */
export const TRUST = "trust:repository";

/** It came from the trusted branch, and follows it. */
export const isGoverned = ({ extra }: Body): boolean => extra?.governed !== undefined;

const MAX_CONTENT = 4000;

/** What a person or the agent types. */
export const wordingSchema = z.object({
  type: z.enum(MEMORY_TYPES, `the type must be one of ${MEMORY_TYPES.join(", ")}`),
  scope: z.string().trim().min(1, "the scope is empty").max(100, "the scope is over 100 characters"),
  content: z
    .string()
    .max(MAX_CONTENT, {
      error: () => `the content is over the limit of ${MAX_CONTENT.toLocaleString("en")} characters`,
    })
    .regex(/\S/, "the content is empty"),
  tags: z.array(z.string().trim().min(1).max(60, "a tag is over 60 characters")).max(20, "there are over 20 tags"),
});
export type Wording = z.infer<typeof wordingSchema>;

/** What a memory says. It never changes: an edit makes a new memory. */
export interface Body extends Wording {
  lesson?: LessonRecord | undefined;
  /** The files that it cites and that existed when it was written. */
  files?: string[] | undefined;
  /** Set on an imported note about unfinished work. */
  status?: "open" | undefined;
  /** On a proposal: the memory that approving it supersedes, or deletes. */
  replaces?: string | undefined;
  forgets?: string | undefined;
  /** On a merge of proposals: the other memories that they would have superseded. */
  alsoReplaces?: string[] | undefined;
  /** Fields from a later release or another tool, kept as they came. */
  extra?: Record<string, string> | undefined;
}

/** Where a memory stands: the part that operations change. */
export interface Standing {
  /** `gone` is a memory whose creation was undone. No read path shows it, nor the two states of a pack's switch. */
  state: State | "gone" | "enabled" | "disabled";
  /** Of a switch: the `action` of each lesson that the person has let act before a call. Of trust: the clone and its remote. */
  approved?: string | undefined;
  supersededBy?: string | undefined;
  /** Activated by the `autoApprove` setting rather than by a person's own hand. */
  auto?: boolean | undefined;
  /** What a person lets it do beyond a hint. It is no part of the body, so no import, file or draft can bring it along. */
  granted?: Grant | undefined;
  /** Why hardwon itself put it in this state. */
  note?: string | undefined;
}

export interface Memory extends Body, Standing {
  id: string;
  state: State;
  global: boolean;
  author: Actor;
  created: string;
  updated: string;
}

export type LessonMemory = Memory & { lesson: LessonRecord };

export const noSuchMemory = (id: string): Refusal =>
  new Refusal("not-found", `There is no memory ${id}. \`hardwon memory list --state all\` lists them.`);

/** A proposal, a memory that has gone stale, or a lesson that has gone back to hinting. */
export const waitsForReview = ({ state, note }: Standing): boolean =>
  state === "proposed" || state === "stale" || (state === "active" && note !== undefined);

export const hasLesson = <T extends Body>(body: T): body is T & { lesson: LessonRecord } => body.lesson !== undefined;

/** Equal for texts that differ only in case, spacing or a final full stop. */
export const gistOf = (content: string): string =>
  shortHash(
    content
      .normalize("NFC")
      .toLowerCase()
      .replace(/\s+/g, " ")
      .trim()
      .replace(/[.。!]$/, ""),
  );

/** The body of a memory, to make a new version from. Its files are left out: they follow from the new content. */
export function bodyOf({ type, scope, content, tags, lesson, status, extra }: Body): Body {
  return { type, scope, content, tags, lesson, status, extra };
}

/** As a switch's `approved`: a person wishes for rewrites, and has approved none of those that there are. */
export const NO_ACTION = "none";
