import { readFileSync } from "node:fs";
import type { Offer } from "../improve/adopt.ts";
import { dollars, type ProbeSummary } from "../improve/probe-summary.ts";
import type { RunLedger } from "../improve/run-ledger.ts";
import type { Runs } from "../improve/runs.ts";
import { count, minute, oneLine, shorten } from "../prompt/words.ts";
import { ifPresent, namesIn } from "../store/files.ts";
import { bold, dim, green, indent, red, table, yellow } from "./print.ts";

function summaryTable(columns: [string, ProbeSummary | undefined][]): string[] {
  const measures: [string, (summary: ProbeSummary) => string | number][] = [
    ["verifier", ({ verifier }) => verifier.verdict],
    ["tool calls", ({ calls }) => calls],
    ["failed calls", ({ failures }) => failures],
    ["repeated calls", ({ repeats }) => repeats.reduce((sum, repeat) => sum + repeat.count - 1, 0)],
    ["diff", ({ diff }) => `${count(diff.files, "file")} +${diff.added} -${diff.removed}`],
    ["tests, CI, manifests changed", ({ diff }) => diff.forbidden.length],
    ["time", ({ seconds }) => `${seconds} s`],
    ["cost", ({ usd }) => dollars(usd)],
  ];
  const rows = measures.map(([name, measure]) => [
    name,
    ...columns.map(([, summary]) => (summary ? String(measure(summary)) : "-")),
  ]);
  return table([["", ...columns.map(([title]) => bold(title))], ...rows]);
}

const baselineColumns = ({ baselines }: RunLedger): [string, ProbeSummary][] =>
  baselines.map((summary, index) => [baselines.length > 1 ? `before ${index + 1}` : "before", summary]);

export function offerLines({ run, candidate, diff, scripts, alwaysOn: { before, after } }: Offer): string[] {
  const coloured = diff.replaceAll("\r\n", "\n").replace(/^\+.*/gm, green).replace(/^-.*/gm, red);
  return [
    bold(`Candidate ${candidate.label}`) + (candidate.notes ? `: ${oneLine(candidate.notes)}` : ""),
    "",
    coloured,
    ...Object.entries(scripts).flatMap(([path, text]) => [bold(`The script ${path}, in full:`), indent(text)]),
    ...candidate.warnings.map((warning) => yellow(`! ${warning}`)),
    `Always-on characters: ${before} before, ${after} after (${after >= before ? "+" : ""}${after - before}).`,
    "",
    ...summaryTable([...baselineColumns(run), ["after", candidate.digest]]),
    dim("Each column is one run of one task: evidence, not proof."),
  ];
}

export function headline({ id, outcome, stage, reason, started, ended, usd, counts }: RunLedger): string {
  const seconds = Math.round(((ended ? Date.parse(ended) : Date.now()) - Date.parse(started)) / 1000);
  const state = outcome === "running" || outcome === "orphaned" ? `${outcome}, in stage ${stage}` : outcome;
  return `Run ${bold(id)}: ${state}${reason ? ` (${reason})` : ""}. ${seconds} s, ${dollars(usd)}, R = ${counts.solver}, P = ${counts.editor}.`;
}

export function runLines(run: RunLedger, folder: string): string[] {
  const { task, counts, candidates, selection, adoption, reflection, baselines } = run;
  const rows = candidates.map(({ label, digest: summary, changed, fallback }) => [
    label,
    summary?.verifier.verdict ?? "-",
    fallback ? yellow(`fell back: ${fallback}`) : changed.join(", ") || "no change",
  ]);
  const lines = [
    headline(run),
    `Task: ${shorten(oneLine(task), 200)}`,
    ...(run.kind === "probe" && baselines.length > 0
      ? summaryTable(baselineColumns(run))
      : table(rows).map((row) => indent(row))),
    counts.retries > 0 &&
      `Invalid answers: ${count(counts.retries, "retry", "retries")}, ${count(counts.fallbacks, "fallback")}.`,
    selection && `Selected ${selection.label}: ${oneLine(selection.reason)}`,
    adoption && `Adopted ${adoption.label} as ${adoption.entry}.`,
    reflection &&
      ("memory" in reflection
        ? `Its lesson waits for review, as ${reflection.memory}.`
        : `No lesson was drawn: ${reflection.error}`),
    dim(`Ledger, briefs and summaries: ${folder}`),
  ];
  return lines.filter((line) => typeof line === "string");
}

export const listLines = (runs: RunLedger[]): string[] =>
  table(
    runs.map(({ id, started, outcome, usd, task }) => [
      bold(id),
      minute(started),
      outcome,
      dollars(usd),
      shorten(oneLine(task), 60),
    ]),
  );

/** The latest lines of each child that is running, or of all once none is. */
export function latestOutput(runs: Runs, { id, active }: RunLedger, lines: number): Record<string, string[]> {
  const names = active.length > 0 ? active : namesIn(runs.path(id, "logs")).map((name) => name.replace(/\.log$/, ""));
  const tail = (name: string): string[] =>
    (ifPresent(() => readFileSync(runs.path(id, "logs", `${name}.log`), "utf8")) ?? "")
      .split("\n")
      .filter(Boolean)
      .slice(-lines);
  return Object.fromEntries(names.map((name) => [name, tail(name)]));
}

/** The words after `hardwon` of the one command that makes sense next. */
export function nextFor(run: RunLedger | undefined): string | string[] {
  switch (run?.outcome) {
    case "running":
      return "improve watch";
    case "orphaned":
      return "improve stop";
    case "pending":
      return ["improve", "adopt", "--run", run.id, ...(process.stdin.isTTY ? [] : ["--yes"])];
    case "adopted":
      return run.reflection && "memory" in run.reflection ? "viewer" : "improve library";
    case "probed":
      return ["improve", "start", oneLine(run.task), ...run.flags];
    case undefined:
      return "improve probe TASK";
    default:
      return "improve";
  }
}
