import { baseName, programName } from "../../shell/paths.ts";
import { has } from "../../shell/programs.ts";
import { acts, isInspection, isSetup } from "../../shell/roles.ts";
import { isUnderTimeout } from "../../shell/steps.ts";
import { findTask } from "../../shell/tasks.ts";
import { fingerprintFrom } from "../errors/fingerprint.ts";
import { prepare } from "../output.ts";
import { findRunner } from "../runners/index.ts";
import type { Failure, Gate, Step } from "../types.ts";

/** The exit code of `timeout`, which some hosts give for their own limit too. */
export const TIMED_OUT = 124;

const LAST_WORDS = 2;
/** Ends an excerpt, so that the failure can be derived again without its exit code. */
const MARK = /(?:^|\n)\[(?<name>.+) timed out\]$/;
const SERVES = /^(?:dev|start|serve|server|runserver|preview|watch|up|storybook|port-forward)(?::|$)/;
const LISTENS = /\b(?:listening|running|serving|started|ready|local:)\b.{0,40}(?:https?:\/\/|\bport \d|:\d{4})/i;

/** It was started to wait, to follow or to serve, so nobody expected it to end. */
function isEndless({ argv }: Step): boolean {
  const follows = /^(?:tail|journalctl)$/.test(argv[0] ?? "") || argv.includes("logs");
  return (
    has(programName(argv[0]), "waits") ||
    [...argv.slice(1, 3), ...(findTask(argv)?.names ?? [])].some((word) => SERVES.test(word)) ||
    argv.some((word) => /^--(?:watch|follow)$/.test(word) || (follows && /^-\w*f$/i.test(word)))
  );
}

/** The program and its subcommand or script, without what it was run on. */
function nameOf({ argv }: Step): string {
  const program = programName(argv[0]);
  const task = findTask(argv);
  if (task?.launcher) return `${program} ${task.names[0] ?? ""}`.trim();
  const isVerb = (word: string, at: number): boolean =>
    at > 0 && !word.startsWith("-") && !/^-[Cc]$/.test(argv[at - 1] ?? "");
  const word = argv.find(isVerb) ?? "";
  const isScript = has(program, "runsFile") && /^\S+\.\w+$/.test(word);
  const verb = isScript || /^[a-z][a-z-]{0,30}$/.test(word) ? baseName(word) : "";
  return findRunner(argv)?.runner.name ?? `${program} ${verb}`.trim();
}

const describe = (name: string, excerpt: string): Failure => ({
  message: `${name} timed out`,
  fault: "environment",
  cause: "timeout",
  excerpt,
  fingerprint: fingerprintFrom("timeout", name),
});

const linesOf = (output: string): string[] => prepare(output.replace(/<(\w+_metadata)>[^<]*<\/\1>/, ""), []).lines;

function hangOf(hung: Step, steps: Step[], lines: string[]): Failure {
  const name = nameOf(hung).slice(0, 100);
  const excerpt = [...lines.slice(-LAST_WORDS), `[${name} timed out]`].join("\n");
  return { ...describe(name, excerpt), step: steps.indexOf(hung) };
}

/** The failure of a command line that ran out of time, unless it was never meant to end. */
export function readHang(steps: Step[], gates: Gate[], output: string): Failure | undefined {
  const lines = linesOf(output);
  if (steps.some(isEndless) || (gates.length === 0 && lines.some((line) => LISTENS.test(line)))) return undefined;
  const slow = steps.filter((step) => !isSetup(step) && !acts(step, "quick"));
  const gate = steps[gates.at(-1)?.step ?? -1];
  const hung = gate ?? slow.findLast((step) => !isInspection(step)) ?? slow[0];
  // Under a limit of its own, anything but a gate is being tried for a moment.
  if (!hung || (!gate && isUnderTimeout(hung))) return undefined;
  return hangOf(hung, steps, lines);
}

/** The hang that a kept excerpt tells of, if it does. */
export function hangIn(excerpt: string): Failure | undefined {
  const name = MARK.exec(excerpt)?.groups?.name;
  return name ? describe(name, excerpt) : undefined;
}

/** Names the doubt about a line that ran out of time, which is no one command's. */
export const STALLED = -1;

/** A server, or a quick command, that the host had to stop. It counts as a failure only if a lesson knows why. */
export function readStall(steps: Step[], output: string): Failure | undefined {
  const hung = steps.find(isEndless) ?? steps.findLast((step) => !isSetup(step));
  if (!hung || isUnderTimeout(hung)) return undefined;
  return hangOf(hung, steps, linesOf(output));
}
