import type { Command } from "commander";
import { lookFromHere } from "../hosts/look/here.ts";
import { count, shorten, unbroken } from "../prompt/words.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import type { CostlyWall, Report } from "../runtime/report/model.ts";
import type { LessonUse } from "../runtime/report/records.ts";
import { joinReports, mostToGain, reportOf } from "../runtime/report/report.ts";
import { verdictOf, wallCost } from "../runtime/report/verdict.ts";
import { Projects } from "../store/projects.ts";
import { type Context, isoArgument, subcommand } from "./context.ts";
import { bold, dim, indent, next, prose, section } from "./print.ts";

const SHOWN_WALLS = 3;
const BUSIEST_LESSONS = 3;
/** Two lines of a narrow terminal. */
const MAX_TEXT = 150;

export const reportHere = (store: ProjectStore, since?: string): Report =>
  reportOf(store, lookFromHere(store.project.root), since);

const commandFor = (context: Context, words: string[], project: string): string =>
  context.suggest(words, project === context.project("read").root ? context.namedDirectory : project);

export const nextCommand = (context: Context, { step }: Report): string | undefined =>
  step && commandFor(context, step.words, step.project);

export const nextLines = (command: string | undefined): string[] => (command ? [`Next: ${bold(command)}`] : []);

const short = (text: string): string => shorten(unbroken(text), MAX_TEXT);

const indented = (text: string, command?: string): string => indent(prose(text, 4, command));

const AMOUNT_WIDTH = 5;
const row = (amount: number, text: string): string =>
  `${bold(String(amount).padStart(AMOUNT_WIDTH))}  ${prose(text, AMOUNT_WIDTH + 2).replaceAll("\n", "\n".padEnd(AMOUNT_WIDTH + 3))}`;

/** A draft quotes its error before its advice, so one that takes more than two lines gives up the quote. */
function draftRow(answers: number, say: string): string {
  const whole = row(answers, unbroken(say));
  return say.length > MAX_TEXT || whole.split("\n").length > 2
    ? row(answers, short(say.replace(/ with ".*"/, "")))
    : whole;
}

/** The verdict, up to its next command. With that and a few lines more, it fits a screen of 24 by 80. */
export function verdictLines(report: Report, name: string, given: { drafts?: number; reason?: string }): string[] {
  const { headline, reason, cost, replay, happened, advice } = verdictOf(report);
  return [
    bold(prose(`${unbroken(name)}: ${headline}`)),
    prose(given.reason ?? reason),
    "",
    prose(cost.title),
    indent(bold(prose(cost.walls, 2))),
    indent(dim(prose(cost.apart, 2))),
    replay.title,
    ...replay.rows.map(([amount, by]) => row(amount, by)),
    indent(dim(prose(replay.note, 2))),
    prose(`${happened.title}: ${happened.sentence}`),
    "",
    report.step ? prose(advice) : bold(prose(advice)),
    ...(report.step?.drafts ?? []).slice(0, given.drafts).map(({ answers, say }) => draftRow(answers, say)),
  ];
}

const wallLines = (context: Context, wall: CostlyWall): string[] => [
  prose(short(wall.message), 2),
  dim(indented(wallCost(wall))),
  `  teach:  ${commandFor(context, ["teach", "THE FIX", "--error", wall.fingerprint], wall.project)}`,
  `  harden: ${commandFor(context, ["errors", "show", wall.fingerprint], wall.project)}`,
];

const useLines = (context: Context, { id, say, kind, summary, retire, project }: LessonUse): string[] => [
  prose(short(say), 2),
  dim(indented(`${kind} ${id}: ${summary}`)),
  ...(retire ? [indented(`To retire it, as ${retire.why}:`, commandFor(context, retire.words, project))] : []),
];

/** Those that are offered for retirement and the busiest. A list of all would push the verdict off the screen. */
function lessonLines(context: Context, uses: LessonUse[]): string[] {
  const others = uses.filter(({ retire }) => !retire).sort((a, b) => b.acted - a.acted);
  const shown = [...uses.filter(({ retire }) => retire), ...others.slice(0, BUSIEST_LESSONS)];
  const rest = uses.length - shown.length;
  return [
    ...shown.flatMap((use) => useLines(context, use)),
    ...(rest > 0 ? [dim(`and ${count(rest, "other")}, which the viewer and --json list`)] : []),
  ];
}

function reportLines(context: Context, report: Report, name: string, reason?: string): string[] {
  const walls = report.walls.filter(({ needsLesson }) => needsLesson).slice(0, SHOWN_WALLS);
  return [
    ...verdictLines(report, name, { reason }),
    ...nextLines(nextCommand(context, report)),
    ...section("What the active lessons and house rules did", lessonLines(context, report.lessons)),
    ...section(
      "The walls that cost most and have no lesson",
      walls.flatMap((wall) => wallLines(context, wall)),
    ),
  ];
}

export function addReportCommand(program: Command, context: Context): void {
  subcommand(
    program,
    "report",
    "say whether hardwon pays in this project, and what to do next",
    "report --since 2026-01-01",
  )
    .option("--since <date>", "only from this time on, as 2026-01-31", isoArgument)
    .option("--all", "every project on this machine, as one")
    .action(({ since, all }: { since?: string; all?: boolean }) => {
      const projects = all ? new Projects(context.home).all() : [context.project("read")];
      const each = projects.map((project) => {
        using store = context.storeOf(project);
        return { name: project.name, ...reportHere(store, since) };
      });
      const report = joinReports(each);
      // The verdict is that of one project, and the sums could contradict it.
      const [best, second] = each.filter(({ calls }) => calls > 0).sort(mostToGain);
      const reason = best && second && `${unbroken(best.name)} has most to gain. ${verdictOf(best).reason}`;
      const nothing = [
        `No calls have been recorded${since ? " since then" : ""}${all ? "" : " in this project"}.`,
        next(context.suggest("learn")),
      ];
      const isEmpty = report.calls === 0;
      const command = isEmpty ? context.suggest("learn") : nextCommand(context, report);
      const name = all ? "All projects" : context.project("read").name;
      context.print({ ...report, next: command ?? null }, () =>
        isEmpty ? nothing : reportLines(context, report, name, reason),
      );
    });
}
