/* Whether hardwon pays in a project, and the sentences in which the terminal and the viewer say so. */
import { count, duration } from "../../prompt/words.ts";
import type { CostlyWall, Outlook, Report } from "./model.ts";

/** What is worth a person's time: so many failed calls, which are also one in so many of all calls. */
const WORTH = { failures: 10, oneIn: 200 };
/** Fewer calls could not show that much. */
const ENOUGH_CALLS = 300;

type Figures = Pick<Report, "cost" | "saved" | "hindsight" | "prevented">;

const answeredIn = ({ saved }: Figures): number => saved.active + saved.waiting + saved.packs;

/** A failure that was prevented is missing from the replay. */
export const gainOf = (figures: Figures): number => answeredIn(figures) - figures.hindsight + figures.prevented;

export function outlookOf(figures: Figures): Outlook {
  const { of, open } = figures.cost;
  const least = Math.max(WORTH.failures, of / WORTH.oneIn);
  if (gainOf(figures) >= least) return "pays";
  if (gainOf(figures) + open * DRAFTED_SHARE >= least) return "could";
  return of < ENOUGH_CALLS ? "early" : "little";
}

/** A model's lessons are not written yet, and answer only some of the walls that it is shown. */
export const DRAFTED_SHARE = 0.5;

export interface VerdictText {
  headline: string;
  reason: string;
  cost: { title: string; walls: string; apart: string };
  replay: { title: string; rows: [amount: number, by: string][]; note: string };
  happened: { title: string; sentence: string };
  /** The next step, or that there is none. */
  advice: string;
}

const number = (amount: number): string => amount.toLocaleString("en");
/** Rounded down, so that no share seems to reach a bar that it misses. */
const share = (part: number, whole: number): string =>
  part > 0 && part * 1000 < whole ? "under 0.1%" : `${Math.floor((1000 * part) / Math.max(whole, 1)) / 10}%`;

export function verdictOf(report: Report): VerdictText {
  const { outlook, cost, saved, step, hindsight, prevented, hinted, worked } = report;
  const answered = answeredIn(report);
  const bar = `the bar is ${cost.of < WORTH.failures * WORTH.oneIn ? `${WORTH.failures} calls` : share(1, WORTH.oneIn)}`;
  const gain = (only: string): string =>
    `A lesson would have been ready for ${only}${number(gainOf(report))} of your agent's calls (${share(gainOf(report), cost.of)}; ${bar}).`;
  const [headline, reason] = {
    pays: ["hardwon is worth using here.", gain("")],
    could: [
      "hardwon could pay here, but needs more lessons first.",
      `${count(cost.open, "failure")} came from walls that keep coming back and have no lesson.`,
    ],
    early: ["It is too early to tell whether hardwon pays here.", `Only ${count(cost.of, "call")} can be replayed.`],
    little: ["hardwon has little to gain here.", gain(gainOf(report) > 0 ? "only " : "")],
  }[outlook] as [string, string];
  const time = cost.ms >= 1000 ? ` and ${duration(cost.ms)}` : "";
  const nothing = {
    pays: "Nothing to do now: no step would answer more.",
    could: "Teach a fix for the walls that cost most.",
    early: "Nothing to do yet. Look again after some more sessions.",
    little: "Nothing to do: no step is worth your time here.",
  };
  return {
    headline,
    reason,
    cost: {
      title: "Walls (a wrong command, a missing tool or step, a set-up that fails again)",
      walls: `cost ${number(cost.walls)} of ${number(cost.of)} calls (${share(cost.walls, cost.of)})${time}.`,
      apart: `Not walls: ${count(cost.everyday, "everyday error")} in code or searches, ${count(cost.edits, "failed edit")}.`,
    },
    replay: {
      title: "In a replay of those calls",
      rows: [
        [saved.active, "are answered by active lessons"],
        [saved.waiting, "are answered by drafts that wait for your review"],
        [saved.packs, "are answered by packs of built-in lessons that are off"],
        [cost.walls - answered, "have no lesson"],
      ],
      note: `No saving was measured.${hindsight > 0 ? ` ${hindsight} struck before their fix was known.` : ""}`,
    },
    happened: {
      title: "What really happened",
      sentence:
        prevented + hinted > 0
          ? `${count(prevented, "call")} prevented, ${count(hinted, "hint")} given, ${worked} seen to work.`
          : "no lesson has acted yet.",
    },
    advice: step?.sentence ?? nothing[outlook],
  };
}

export const wallCost = ({ calls, sessions, ms }: CostlyWall): string =>
  `${count(calls, "failed call")} in ${count(sessions, "session")}${ms >= 1000 ? `, ${duration(ms)}` : ""}`;
