import type { Command } from "../../shell/command.ts";
import { has } from "../../shell/programs.ts";
import { isDisplay } from "../../shell/roles.ts";
import { isUnderTimeout } from "../../shell/steps.ts";
import { ALL, SOME, type View, viewThrough } from "../../shell/view.ts";
import { findRoot, isTrailer } from "../errors/root.ts";
import { findDiagnostics } from "../errors/shapes.ts";
import type { GateCommand } from "../gates/identify.ts";
import type { Output } from "../output.ts";
import { homeMade } from "../runners/home-made.ts";
import { RUNNERS } from "../runners/index.ts";
import type { Runner } from "../runners/runner.ts";
import type { Counts } from "../types.ts";
import type { Section } from "./sections.ts";
import { type Summary, summarise } from "./summary.ts";

/** What a gate's output says about it, leaving the exit code aside. */
export interface Testimony {
  /** `error` is an error that nothing ties to this gate; `silence` is the lack of one where it would have shown. */
  says: "fail" | "pass" | "empty" | "error" | "silence" | "nothing";
  counts?: Counts | undefined;
}

/** A workspace filter that selects nothing is not an error to these launchers. */
export const RAN_NOTHING =
  /^No projects matched the filters|^None of the selected packages has|^\W*(?:WARNING +)?No tasks were (?:executed|run)/;
/** More gates than this in one stretch of output cannot be told apart, and each would read all of it. */
const MAX_RIVALS = 8;

export const showsOtherText = (section: Section): boolean =>
  section.commands.some((command) => !command.filter && !command.showsLog && !command.writes && isDisplay(command));

/**
 * For a gate that is known to have exited 0, all that is left to learn is how many tests ran.
 * @param rivals The gates whose output cannot be told from this one's by position, itself included.
 */
export function countsOnly(gate: GateCommand, rivals: GateCommand[], section: Section): Testimony {
  if (rivals.length === 1 && section.lines.some((line) => RAN_NOTHING.test(line))) return { says: "empty" };
  if (gate.identity.kind !== "test") return { says: "pass" };
  const runners = runnersBehind(gate, true);
  const { empty, counts } = summarise(linesOf(gate, rivals, section, runners) ?? [], runners);
  return { says: empty ? "empty" : "pass", counts };
}

/** Reads the output of a gate whose status is in doubt. */
export function testimonyOf(gate: GateCommand, rivals: GateCommand[], section: Section, output: Output): Testimony {
  const runners = runnersBehind(gate, rivals.length > 1);
  const lines = linesOf(gate, rivals, section, runners);
  if (!lines) return { says: "nothing" };

  const declared = declaredVerdict(gate, lines);
  if (declared) return { says: declared };
  const known = summarise(lines, runners);
  const isHomeMade =
    !gate.runner &&
    gate.identity.kind === "test" &&
    !known.counts &&
    !known.failed &&
    known.passedAt < 0 &&
    !known.empty;
  const summary = isHomeMade ? summarise(lines, [homeMade]) : known;
  const counts = gate.identity.kind === "test" ? summary.counts : undefined;
  const foreign = showsOtherText(section);
  const trailer = rivals.length === 1 && gate.task !== undefined && !foreign && lines.some(isTrailer);
  if (summary.empty && gate.identity.kind === "test") return { says: "empty", counts };
  if (summary.failed || trailer) return { says: "fail", counts };

  // Passing tests may log anything, so only what follows the last success counts against it.
  const rest = lines.slice(summary.passedAt + 1);
  if (!foreign && findDiagnostics(rest, runners).length > 0) return { says: "fail", counts };
  const view = visible(gate.command, output);
  const seesEnd = view.shows === "all" || view.shows === "end";
  if ((isHomeMade ? summary.passedAt >= 0 : isOwnPass(gate, lines, summary)) && isBelievable(summary, view, gate))
    return { says: "pass", counts };

  const root = findRoot(rest);
  const isAnothers =
    rivals.length > 1 &&
    root?.shape !== undefined &&
    !runners.some(({ errors }) => errors.some((shape) => shape === root.shape));
  if (root && !isAnothers)
    return { says: !foreign && (seesEnd || gate.identity.kind !== "test") ? "error" : "nothing" };
  return { says: wouldHaveShownFailure(gate, view, lines) ? "silence" : "nothing", counts };
}

/** Behind a task can be any runner; beside other gates it is credited only with those of its own kind. */
function runnersBehind({ runner, identity }: GateCommand, crowded: boolean): readonly Runner[] {
  if (runner) return [runner];
  return crowded ? RUNNERS.filter(({ kind }) => kind === identity.kind) : RUNNERS;
}

/** Runs of one runner print their summaries in order. With more summaries than runs, only agreement helps. */
function linesOf(
  gate: GateCommand,
  rivals: GateCommand[],
  { lines }: Section,
  runners: readonly Runner[],
): string[] | undefined {
  if (rivals.length > MAX_RIVALS) return undefined;
  const twins = rivals.filter((rival) => runnersBehind(rival, true).some((runner) => runners.includes(runner)));
  const runs = twins.length;
  if (runs < 2) return lines;
  const position = twins.indexOf(gate);
  const isSummary = (line = ""): boolean => runners.some(({ totals, pass }) => totals?.test(line) || pass?.test(line));
  const goesOn = (index: number): boolean => !gate.runner?.conclusive && isSummary(lines[index + 1]);
  const ends = [...lines.keys()].filter((index) => isSummary(lines[index]) && !goesOn(index));
  if (ends.length === runs) return lines.slice((ends[position - 1] ?? -1) + 1, (ends[position] ?? 0) + 1);
  const troubled = summarise(lines, runners).failed || findDiagnostics(lines, runners).length > 0;
  return troubled || (ends.length > 0 && ends.length < runs) ? undefined : lines;
}

function declaredVerdict({ declared }: GateCommand, lines: string[]): "pass" | "fail" | undefined {
  if (declared?.said) return declared.said.verdict;
  const shows = (source: string | undefined): boolean => {
    if (!source) return false;
    try {
      const pattern = new RegExp(source);
      return lines.some((line) => pattern.test(line));
    } catch {
      // The settings report a bad expression; here it only matches nothing.
      return false;
    }
  };
  if (shows(declared?.fail)) return "fail";
  return shows(declared?.pass) ? "pass" : undefined;
}

/** The view that the result really gives: a `head` or `tail` that was not filled cut nothing. */
function visible({ view, shownBy, muted }: Command, output: Output): View {
  const logged = shownBy?.view === ALL && !muted ? viewThrough(ALL, shownBy.program, shownBy.argv.slice(1)) : SOME;
  const seen = shownBy ? logged : view;
  if ("lines" in seen && output.height < seen.lines) return ALL;
  return seen.shows === "all" && output.cut ? { shows: "end", lines: output.height } : seen;
}

/** A test script that got as far as compiling has not passed. */
function isOwnPass(gate: GateCommand, lines: string[], summary: Summary): boolean {
  if (summary.passedAt < 0) return false;
  if (gate.runner || gate.identity.kind !== "test") return true;
  return summarise(lines, runnersBehind(gate, true)).passedAt >= 0;
}

function isBelievable({ conclusive, passedAt }: Summary, view: View, gate: GateCommand): boolean {
  switch (view.shows) {
    case "all":
    case "failures":
      return true;
    case "end":
      // The count of failures may stand just above a count of passes.
      return conclusive || passedAt > 0 || view.lines > 1;
    case "start":
    case "some":
      return conclusive && gate.runner !== undefined;
  }
}

function wouldHaveShownFailure({ command, runner, task, identity }: GateCommand, view: View, lines: string[]): boolean {
  if (isUnderTimeout(command) || lines.some((line) => /^(?:Killed|Terminated)\b/.test(line))) return false;
  if (runner) return runner.quiet === true && view.shows === "all";
  if (!task?.launcher) return false;
  const silenced = task.launcher !== "make" && task.options.some((option) => option === "-s" || option === "--silent");
  if (has(task.launcher, "announces") && !silenced)
    return view.shows === "all" || (view.shows === "end" && view.lines > 1);
  return view.shows === "all" && identity.kind !== "test" && lines.every((line) => /^[>$] /.test(line));
}
