import { code } from "../prompt/words.ts";
import type { Command, CommandLine } from "../shell/command.ts";
import { Statuses } from "../shell/flow.ts";
import { parseCommandLine } from "../shell/parse.ts";
import { isRooted, normalPath } from "../shell/paths.ts";
import { isSetup } from "../shell/roles.ts";
import { isProxied } from "../shell/unwrap.ts";
import { describeFailure } from "./errors/failure.ts";
import { type GateCommand, gatesAmong } from "./gates/identify.ts";
import { clip, type Output, prepare } from "./output.ts";
import type { DeclaredGate, Doubt, Failure, Gate, ShellReading, ShellResult, Step, Verdict } from "./types.ts";
import { type Blame, isWorker } from "./verdict/blame.ts";
import { type Judgement, judge } from "./verdict/judge.ts";
import { afterPassedTests, withoutLogged } from "./verdict/logged.ts";
import { MAY_REFUSE, mayRefuseQuietly, swallowedFailure, unsettledRuns } from "./verdict/masked.ts";

const MAX_OTHERS = 4;
/** Ended from outside: by `timeout`, SIGINT, SIGKILL, SIGPIPE or SIGTERM. */
const INTERRUPTED: ReadonlySet<number> = new Set([124, 130, 137, 141, 143]);
/** Any refusal by a shell is a line of this form, so one search spares most outputs a closer look. */
const SHELL_SPEAKS = /(?:sh|\(eval\)):/;

/** Reads a shell result: its steps, its gates, how each ended, and the error if there was one. Never throws. `believed` is a doubt to take for a failure. */
export function readShell(result: ShellResult, declared: DeclaredGate[] = [], believed?: number): ShellReading {
  try {
    return read(result, declared, believed);
  } catch (error) {
    return {
      steps: [],
      filters: [],
      gates: [],
      verdict: "UNKNOWN",
      why: [`The result could not be read: ${String(error)}`],
    };
  }
}

function read(result: ShellResult, declared: DeclaredGate[], believed?: number): ShellReading {
  const cwd = normalPath(result.cwd);
  const root = result.root ? normalPath(result.root) : cwd;
  const line = parseCommandLine(result.command, cwd, root);
  let prepared: Output | undefined;
  const output = (): Output => {
    prepared ??= prepare(result.output, [...new Set([root, ...line.commands.map(({ dir }) => dir)])].filter(isRooted));
    return prepared;
  };

  const gates = gatesAmong(line.commands, root, declared, output);
  const exit = result.exit === null || INTERRUPTED.has(result.exit) ? undefined : result.exit;
  const statuses = new Statuses(line.flow);
  let judgement: Judgement = { testimony: new Map(), failures: [] };
  let doubts: Doubt[] = [];
  if (exit !== undefined) {
    const swallowed = exit === 0 ? swallowedFailure(line.commands, () => output().lines) : undefined;
    // A gate or a wrapper that exits 0 whatever happens has no status to learn from.
    if (
      exit !== 0 ||
      !(swallowed || gates.some(({ runner, declared }) => runner?.failsWithZero || declared?.said?.verdict === "fail"))
    )
      statuses.assume(line.flow, exit === 0 ? "ok" : "fail");
    const unsettled = line.commands.filter((command) => statuses.can(command, "fail"));
    const mayHideFault =
      unsettled.some(isWorker) ||
      (unsettled.length > 0 && [SHELL_SPEAKS, MAY_REFUSE].some((sign) => sign.test(clip(result.output))));
    if (exit !== 0 || gates.length > 0 || mayHideFault)
      judgement = judge({ line, gates, exit, output: output(), statuses });
    if (swallowed && judgement.failures.length === 0) judgement.failures.push(swallowed);
    const isUnsure = (command: Command): boolean => isProxied(command) || mayRefuseQuietly(command, statuses);
    if (judgement.failures.length === 0 && (mayHideFault || exit !== 0 || line.commands.some(isUnsure))) {
      const isGate = (command: Command): boolean => gates.some((gate) => gate.command === command);
      const unsure = unsettledRuns(line.commands, statuses, isGate, output().lines);
      const indexOf = ({ command }: Blame): number => line.commands.indexOf(command as Command);
      judgement.failures.push(...unsure.filter((one) => indexOf(one) === believed).slice(0, 1));
      doubts = unsure.map((one) => ({
        command: indexOf(one),
        output: one.lines.join("\n"),
        failure: () => failureOf(one, line),
      }));
    }
  }
  const reading = report(line, gates, exit, statuses, judgement);
  return doubts.length > 0 && !reading.failure ? { ...reading, doubts } : reading;
}

function report(
  line: CommandLine,
  found: GateCommand[],
  exit: number | undefined,
  statuses: Statuses,
  judgement: Judgement,
): ShellReading {
  const { testimony, failures } = judgement;
  const verdictOf = (command: Command): Verdict => {
    if (failures.some((failure) => failure.command === command)) return "FAIL";
    return exit !== undefined && statuses.is(command, "ok") && testimony.get(command)?.says !== "empty"
      ? "PASS"
      : "UNKNOWN";
  };
  const commands = line.commands.filter((command) => !command.filter);
  const pipes = line.commands.filter((command) => command.filter);
  const stepOf = (command: Command): Step => {
    const { text, env, wrapper, layers, argv, quoted, fedBy, dir, aim, writes, muted, view, handled } = command;
    const verdict = verdictOf(command);
    const ran = exit !== undefined && !statuses.can(command, "skip") && testimony.get(command)?.says !== "empty";
    const heard = verdict === "UNKNOWN" && ran && !muted && view.shows !== "some" && view.shows !== "failures";
    const rare = {
      ...(layers && { layers }),
      ...(quoted && { quoted }),
      ...(fedBy && { fedBy }),
      ...(aim && { aim }),
      ...(handled && { handled }),
    };
    return { text, env, wrapper, argv, dir, ...rare, ...(writes && { writes }), verdict, ...(heard && { heard }) };
  };
  const [steps, filters] = [commands.map(stepOf), pipes.map(stepOf)];
  const gates = found.map(({ command, identity }): Gate => {
    const counts = testimony.get(command)?.counts;
    return { ...identity, step: commands.indexOf(command), verdict: verdictOf(command), ...(counts && { counts }) };
  });
  const why = [
    ...(line.parsed ? [] : ["The command line could not be parsed in full."]),
    ...found.map(({ command, identity, reason }) => `${code(command.text)} is a ${identity.kind} gate: it ${reason}.`),
  ];
  const reading = (verdict: Verdict, reason: string): ShellReading => ({
    steps,
    filters,
    gates,
    verdict,
    why: [...why, reason],
  });

  if (exit === undefined) return reading("UNKNOWN", "The command was stopped before it ended.");
  // A command with a fallback was expected to fail, but a gate's failure counts whatever follows it.
  const real = failures.filter(
    ({ command, isSlip }) => exit !== 0 || isSlip || !command?.handled || testimony.has(command),
  );
  // A failed `cd` or `source` explains what fails after it; otherwise a gate's error matters most.
  const sure = real.filter(({ isMasked }) => !isMasked);
  const blame =
    sure.find(({ command }) => command && (isSetup(command) || testimony.has(command))) ?? sure[0] ?? real[0];
  if (blame) {
    const failure = failureOf(blame, line);
    const follows = ({ command }: Blame): boolean =>
      Boolean(
        blame.command &&
          isSetup(blame.command) &&
          command &&
          line.commands.indexOf(command) > line.commands.indexOf(blame.command),
      );
    // Two commands that share their lines share one error, as far as can be told.
    const apart = real.filter((one) => one.command && one.lines !== blame.lines && !follows(one)).slice(0, MAX_OTHERS);
    const others = apart
      .map((one) => failureOf(one, line))
      .filter(
        (one, at, all) => [failure, ...all].findIndex(({ fingerprint }) => fingerprint === one.fingerprint) === at + 1,
      );
    return {
      ...reading("FAIL", `${blame.command ? code(blame.command.text) : "The command line"} failed: ${blame.reason}.`),
      failure,
      ...(others.length > 0 && { others }),
    };
  }
  const open = found.find(({ command }) => verdictOf(command) !== "PASS")?.command;
  if (open) {
    const empty = testimony.get(open)?.says === "empty";
    return reading(
      "UNKNOWN",
      `${code(open.text)} ${empty ? "ran no tests" : "has no exit code of its own here, and its output does not tell"}.`,
    );
  }
  if (found.length > 0) return reading("PASS", "The exit code or the output shows that every gate passed.");
  return exit === 0
    ? reading("PASS", "The exit code is 0.")
    : reading("UNKNOWN", `Exit code ${exit} is an answer, not an error.`);
}

function failureOf({ lines, command }: Blame, { commands }: CommandLine): Failure {
  // A test script can fail for what it printed before its summary. Git only passes its hooks' output on.
  const own = command?.program === "git" ? afterPassedTests(lines) : lines;
  const at = commands.filter(({ filter }) => filter === command?.filter).indexOf(command as Command);
  const place = command && (command.filter ? { filter: at } : { step: at });
  return { ...describeFailure(withoutLogged(own), whatRan(commands)), ...place };
}

/** Names the work of a command line. It must not depend on the blame, which an excerpt may be too short to repeat. */
function whatRan(commands: Command[]): string {
  const workers = commands.filter(isWorker);
  const name = ({ program, argv }: Command): string =>
    [
      program,
      ...argv
        .slice(1)
        .filter((arg) => /^\w[\w./:@-]{0,60}$/.test(arg))
        .slice(0, 2),
    ].join(" ");
  return (workers.length > 0 ? workers : commands).map(name).join(", ") || "The command";
}
