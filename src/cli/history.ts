import type { Command } from "commander";
import { type Backtest, backtest } from "../history/backtest.ts";
import { type FileProblem, History } from "../history/files.ts";
import { type Learned, learn } from "../history/learn.ts";
import { anyHostWith, historyPaths } from "../hosts/list.ts";
import { parseProposed, textOfFile } from "../lessons/write/files.ts";
import { commandLine, count, shorten, unbroken } from "../prompt/words.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import type { Report } from "../runtime/report/model.ts";
import { mostToGain } from "../runtime/report/report.ts";
import { type Project, Projects } from "../store/projects.ts";
import { canAsk, confirm } from "./asking.ts";
import { type Context, subcommand } from "./context.ts";
import { asTyped } from "./install-offer.ts";
import { bold, dim, indent, progressBar, prose, section, table, warn } from "./print.ts";
import { nextCommand, nextLines, reportHere, verdictLines } from "./report.ts";

const SHOWN_DRAFTS = 2;
const MAX_NAMES = 30;
const NO_HISTORY = `No history of ${anyHostWith("history")} was found. Give the path of a session file or a folder of them.`;

function warnOf(problems: FileProblem[], sessions: number): void {
  for (const { path, reason, skipped } of problems) warn(`${skipped ? "skipped " : ""}${path}: ${reason}`);
  if (sessions === 0 && problems.some(({ skipped }) => skipped)) process.exitCode = 1;
}

export function learnFrom(context: Context, paths: string[]): { learned: Learned; stores: ProjectStore[] } {
  context.settings();
  const project = context.namedDirectory === undefined ? undefined : context.project("write");
  const openStore = context.storeOf.bind(context);
  const result = learn(paths, context.home, {
    projects: new Projects(context.home),
    project,
    openStore,
    onProgress: progressBar("Learning"),
  });
  for (const run of result.learned.unfinished) warn(`the run ${run} had been cut short, and was taken back first`);
  warnOf(result.learned.problems, result.learned.read);
  return result;
}

/** What `learn` and `start` end on: the verdict of one project, and a line on the others. */
export interface ClosingReport {
  project: Project;
  report: Report;
  lines: string[];
}

/** It is about the project `here` if that was learned, and otherwise about the one with most to gain. It shows that many `drafts`. */
export function closingReportOf(
  learned: Learned,
  stores: ProjectStore[],
  drafts: number,
  here?: Project,
): ClosingReport | undefined {
  const isHere = ({ project }: { project: Project }): number => Number(project.id === here?.id);
  const [first, ...others] = stores
    .map((store) => ({ project: store.project, report: reportHere(store) }))
    .sort((a, b) => isHere(b) - isHere(a) || mostToGain(a.report, b.report));
  if (!first) return undefined;
  const { read, sessions, calls, failures, proposals, skipped, run } = learned;
  const found = `${count(calls, "call")}, ${count(failures, "failure")}, ${count(proposals, "new draft")}`;
  const left = skipped > 0 ? ` Skipped ${count(skipped, "file")}.` : "";
  const paying = others.filter(({ report }) => report.outlook === "pays").map(({ project }) => project.name);
  const where =
    paying.length > 0 ? `${paying.length}: ${shorten(unbroken(paying.join(", ")), MAX_NAMES)}` : "none so far";
  const lines = [
    prose(`Read ${count(read, "session")}, ${sessions} with something new: ${found}.${left}`),
    ...(run ? [dim(`To forget what was read: ${asTyped(commandLine("unlearn", run), process.env)}`)] : []),
    others.length > 0 ? prose(`Of ${count(others.length, "other project")}, hardwon is worth using in ${where}.`) : "",
    ...verdictLines(first.report, first.project.name, { drafts }),
  ];
  return { ...first, lines };
}

function explanation({ lessons, undrafted = [] }: Backtest): string[] {
  const groups = {
    Drafted: lessons,
    "Held for a second session": undrafted.filter(({ verdict }) => verdict === "hold"),
    Dropped: undrafted.filter(({ verdict }) => verdict === "drop"),
  };
  return Object.entries(groups).flatMap(([title, fixes]) =>
    section(
      title,
      fixes.flatMap(({ content, why }) => [content, ...why.map((one) => indent(dim(one)))]),
    ),
  );
}

/** With --project and no path, every session on the machine goes into one project. False if the person declines. */
export async function mayFileAll(context: Context, paths: string[]): Promise<boolean> {
  if (context.namedDirectory === undefined || paths.length === 0) return true;
  using history = new History(paths);
  const all = count(history.sessions.length, "session");
  warn(
    `--project files all ${all} on this machine in this one project, until \`hardwon unlearn\` takes that back. Without it, each goes to its own.`,
  );
  return !canAsk(context) || Boolean(await confirm(context, "Go on?"));
}

export function addHistoryCommands(program: Command, context: Context): void {
  const pathsOr = (paths: string[]): string[] => (paths.length > 0 ? paths : historyPaths(process.env));

  subcommand(program, "learn [path...]", `draft lessons from past sessions of ${anyHostWith("history")}`, "learn")
    .addHelpText(
      "after",
      "\nEach session goes to its own project. With --project, all that are read go to that one, and `unlearn` takes a run back.",
    )
    .action(async (paths: string[]) => {
      if (paths.length === 0 && !(await mayFileAll(context, pathsOr(paths)))) return;
      const { learned, stores } = learnFrom(context, pathsOr(paths));
      context.print(learned, () => {
        const closing = closingReportOf(learned, stores, SHOWN_DRAFTS, context.project("read"));
        if (!closing) return learned.skipped > 0 ? "No session could be read." : NO_HISTORY;
        return [...closing.lines, ...nextLines(nextCommand(context, closing.report))];
      });
      for (const store of stores) store.close();
    });

  const about = "count the past failures that each lesson would have answered; the store is not touched";
  subcommand(program, "backtest [path...]", about, "backtest ~/.claude/projects")
    .option("--explain", "say why each fix was drafted, held for a second session, or dropped")
    .option("--lessons <file>", "also play these lessons, each from after the session of its `from`")
    .action((paths: string[], { explain, lessons: file }: { explain?: boolean; lessons?: string }) => {
      const entries = file === undefined ? [] : parseProposed(textOfFile(file), file);
      const [bad] = entries.flatMap((one) => ("bad" in one ? one.bad : []));
      if (bad && entries.every((one) => "bad" in one)) throw bad;
      for (const one of entries) if ("bad" in one) warn(`left out: ${one.bad.message}`);
      const settingsFor = ({ root }: { root: string }) => context.settings(root);
      const report = backtest(pathsOr(paths), {
        directory: context.namedDirectory,
        explain,
        lessons: entries.flatMap((one) => ("lesson" in one ? one.lesson : [])),
        settingsFor,
        onProgress: progressBar("Replaying"),
      });
      const { sessions, failures, hinted, lessons, problems } = report;
      const note = "These are chances to help, not measured savings: no agent saw these hints.";
      warnOf(problems, sessions);
      context.print({ ...report, note }, () => {
        if (sessions === 0) return NO_HISTORY;
        const rows = lessons.map(({ hints, delivery, project, content }) => [
          String(hints).padStart(8),
          delivery,
          project,
          content,
        ]);
        return [
          `Had each draft been approved at once, ${hinted} of ${count(failures, "failure")} in ${count(sessions, "session")} would have been answered.`,
          note,
          ...(rows.length > 0 ? ["", ...table([["answered", "as", "project", "lesson"].map(bold), ...rows])] : []),
          ...(explain ? explanation(report) : []),
        ];
      });
    });
}
