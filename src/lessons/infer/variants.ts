import type { Tally } from "../../memory/tally.ts";
import { readShell } from "../../read/index.ts";
import type { Reading } from "../../read/reading.ts";
import type { Retry } from "../../session/findings.ts";
import { blamedRun, runsOf } from "../../session/open.ts";
import { momentOf, type Run, type Session } from "../../session/session.ts";
import { withoutRoot } from "../../shell/paths.ts";
import { commandName, isWork, programOf, setupOf, typed } from "../../shell/steps.ts";

/** One session's way of starting a command may be its own habit. */
const SESSIONS_NEEDED = 2;
const MAX_FRONT = 200;

/** All that stands in front of a command's program, as typed. */
function frontOf({ step, before }: Run): string {
  const setup = setupOf(before).map(({ text }) => `${text} &&`);
  return [...setup, typed(step, [...step.env, ...step.wrapper])].join(" ").trim();
}

/** Notes how each command of a call was started when it passed. A bare start counts once another is known. */
export function noteVariants(tally: Tally, session: Session, result: Reading, root: string): void {
  for (const run of runsOf(result)) {
    if (run.step.verdict !== "PASS" || !isWork(run.step)) continue;
    const [program, command, front] = [programOf(run.step), commandName(run.step), withoutRoot(frontOf(run), root)];
    const known = tally.variants(program);
    const seen = known.find((one) => one.command === command && one.front === front);
    if (
      front.length > MAX_FRONT ||
      (!front && known.length === 0) ||
      (seen && (!front || seen.sessions >= SESSIONS_NEEDED))
    )
      continue;
    tally.add(result.ended, { ev: "variant", program, command, front, root: session.parent ?? session.id });
  }
}

/**
 * A failed command as other sessions have run it, if they all start it one way and this call does not. A program that is
 * not found is missing for every subcommand.
 */
export function retryFromVariants(tally: Tally, session: Session, result: Reading): Retry | undefined {
  const { failure, kind, subject, dir } = result;
  const shell = failure?.fault === "environment" && kind === "shell" ? blamedRun(result) : undefined;
  if (!shell) return undefined;
  const name = commandName(shell.step);
  const known = tally
    .variants(programOf(shell.step))
    .filter(({ command }) => command === name || failure?.cause === "not-found");
  const [best] = known;
  if (!best?.front || best.sessions < SESSIONS_NEEDED || known.some(({ front }) => !front || front === frontOf(shell)))
    return undefined;
  const worked = `${best.front} ${typed(shell.step, shell.step.argv)}`;
  const { steps } = readShell({ command: worked, output: "", exit: 0, cwd: "/" });
  const step = steps.at(-1);
  const later = step && { step: { ...step, dir: shell.step.dir }, before: steps.slice(0, -1) };
  const failed = { ...momentOf(session, result), kind, subject, dir, failure, shell };
  return (
    later && {
      trigger: "t1",
      failed,
      worked,
      later,
      between: [],
      soon: false,
      elsewhere: true,
      fix: { kind: "command" },
    }
  );
}
