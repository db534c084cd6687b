/* What a host's terminal UI tells the user. No model sees it. */
import { spelledOut } from "./invisible.ts";
import { count, oneLine, shorten } from "./words.ts";

const DID = {
  hint: "gave a hint",
  rewrite: "rewrote a command",
  stop: "stopped a command",
  refuse: "refused a call",
  hold: "held back the end of a turn",
};
const MAX_LESSON = 160;

export const actedLine = (how: keyof typeof DID, lesson: string): string =>
  `hardwon ${DID[how]}: ${spelledOut(shorten(oneLine(lesson), MAX_LESSON))}`;

export const waitingLine = (drafts: number): string => (drafts > 0 ? `${count(drafts, "draft")}: /hardwon` : "");
