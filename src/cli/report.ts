import type { Command } from "commander";
import { ENOUGH_EPISODES } from "../lessons/episodes.ts";
import { count, duration, shorten, unbroken } from "../prompt/words.ts";
import { type CostlyWall, joinReports, type Report, reportOf } from "../runtime/report.ts";
import { Projects } from "../store/projects.ts";
import { type Context, isoArgument, subcommand } from "./context.ts";
import { bold, dim, next, table } from "./print.ts";

const SHOWN = 5;

const number = (amount: number): string => amount.toLocaleString("en");

const directoryFor = (context: Context, project: string): string | undefined =>
  project === context.project("read").root ? context.namedDirectory : project;

function draftLines(context: Context, { mostEpisodes: most }: Report): string[] {
  if (!most || most.episodes < ENOUGH_EPISODES) return [];
  const command = context.suggest("draft", directoryFor(context, most.project));
  return ["", `${count(most.episodes, "episode")} could give a lesson. Your own agent can draft them: ${command}`];
}

function wallLines(context: Context, { fingerprint, message, calls, sessions, ms, project }: CostlyWall): string[] {
  const directory = directoryFor(context, project);
  const cost = `${count(calls, "failed call")} in ${count(sessions, "session")}${ms >= 1000 ? `, ${duration(ms)}` : ""}`;
  return [
    `  ${shorten(unbroken(message), 110)}`,
    dim(`    ${cost}`),
    `    teach:  ${context.suggest(["teach", "THE FIX", "--error", fingerprint], directory)}`,
    `    harden: ${context.suggest(["errors", "show", fingerprint], directory)}`,
  ];
}

export function reportLines(context: Context, report: Report): string[] {
  const { calls, failures, repeats, prevented, hinted, worked, walls } = report;
  const width = number(Math.max(failures, prevented)).length;
  const rows: [number, string, string][] = [
    [failures, "failed", `of ${number(calls)} calls`],
    [repeats, "repeats", "of an error that an earlier session had hit"],
    [prevented, "prevented", "by a lesson that rewrote or stopped the command"],
    [hinted, "hinted", "with a lesson after the failure"],
    [worked, "worked", "of those hints, when the agent followed them"],
  ];
  return [
    ...table(rows.map(([amount, what, more]) => [bold(number(amount).padStart(width)), what, dim(more)])),
    ...(walls.length > 0 ? ["", bold("The errors that cost most and have no lesson")] : []),
    ...walls.slice(0, SHOWN).flatMap((wall) => wallLines(context, wall)),
    ...draftLines(context, report),
  ];
}

export function addReportCommand(program: Command, context: Context): void {
  subcommand(
    program,
    "report",
    "count what failed, what lessons did about it, and what still has none",
    "report --since 2026-01-01",
  )
    .option("--since <date>", "only from this time on", isoArgument)
    .option("--all", "every project on this machine, as one")
    .action(({ since, all }: { since?: string; all?: boolean }) => {
      const projects = all ? new Projects(context.home).all() : [context.project("read")];
      const report = joinReports(
        projects.map((project) => {
          using store = context.storeOf(project);
          return reportOf(store, since);
        }),
      );
      const nothing = [
        `No calls have been recorded${since ? " since then" : ""}${all ? "" : " in this project"}.`,
        next(context.suggest("learn")),
      ];
      context.print(report, () => (report.calls > 0 ? reportLines(context, report) : nothing));
    });
}
