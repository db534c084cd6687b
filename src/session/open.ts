import { posix } from "node:path";
import { blamedStep } from "../read/blamed.ts";
import { covers, gateKey } from "../read/index.ts";
import { type Reading, readingsOf } from "../read/reading.ts";
import { sameWords } from "../shell/steps.ts";
import { failingGates, LIMITS, momentOf, type OpenFailure, type Run, type Session } from "./session.ts";

const MAX_BEFORE = 12;

type Ran = Pick<Reading, "steps" | "filters" | "gates" | "options" | "failure">;

function runAt({ steps, gates, options }: Ran, index: number): Run | undefined {
  const found = gates.find(({ step }) => step === index);
  const { step: _, verdict, ...gate } = found ?? {};
  const step = steps[index];
  const before = steps.slice(0, index).slice(-MAX_BEFORE);
  return step && { step, before, gate: found && (gate as Run["gate"]), options };
}

/** Every command of a shell call, the filters of its pipes last. */
export const runsOf = (result: Ran): Run[] => [
  ...result.steps.flatMap((_, index) => runAt(result, index) ?? []),
  ...(result.filters ?? []).map((step) => ({ step, before: [], options: result.options })),
];

export function blamedRun(result: Ran): Run | undefined {
  const blamed = blamedStep(result);
  return runsOf(result).find(({ step }) => step === blamed);
}

/** Adds a call to a gate's chain. A full chain keeps its first failure and its latest calls. */
export function extendChain(chain: string[], call: string): void {
  if (chain.at(-1) !== call) chain.push(call);
  if (chain.length > LIMITS.chain) chain.splice(1, 1);
}

/** Whether a new failure makes an older one moot: the same try again, or the same gate now failing on other code. */
function replaces(fresh: OpenFailure, old: OpenFailure): boolean {
  if (!fresh.shell || !old.shell) return fresh.kind === old.kind && fresh.subject === old.subject;
  const [now, then] = [fresh.shell, old.shell];
  const isSameCommand = sameWords(now.step.argv, then.step.argv) && now.step.dir === then.step.dir;
  if (fresh.failure?.fingerprint === old.failure?.fingerprint) return isSameCommand;
  if (!isSameCommand && !(now.gate && then.gate && covers(now.gate, then.gate))) return false;
  // A formatting failure is kept until its gate passes, unless it has just been seen again.
  return old.failure?.family ? Boolean(fresh.failure?.family) : old.failure?.fault === "code";
}

/** A gate's chain moves on to its latest failure. */
function takeChain(session: Session, { gate }: Run, call: string): string[] {
  const earlier: OpenFailure | undefined = failingGates(session).find(
    ({ shell }) => gate && gateKey(shell.gate) === gateKey(gate),
  );
  const chain = earlier?.chain ?? [];
  if (earlier) earlier.chain = undefined;
  extendChain(chain, call);
  return chain;
}

/** The higher, the later it makes room. A fault of the environment may be mended a long time after. */
const worthOf = ({ shell, failure, chain, retried }: OpenFailure): number =>
  (shell && !retried && failure?.fault === "environment" ? 2 : 0) + (chain ? 1 : 0);

/** Opens a result's failures and its failing gates, and lets go of what is settled. */
export function openFailures(session: Session, result: Reading): void {
  const { kind, subject, dir, failure, missed } = result;
  const opened = {
    ...momentOf(session, result),
    kind,
    tool: result.tool,
    rewritten: result.rewritten,
    ms: result.ended - result.started,
    subject: subject || result.tool,
    dir,
    failure,
  };
  const own = readingsOf(result).flatMap((one): OpenFailure[] => {
    const blamed = one.failure && blamedRun(one);
    const justWritten = blamed && session.lastEdited?.includes(posix.join(blamed.step.dir, blamed.step.argv[0] ?? ""));
    const shell = blamed && { ...blamed, justWritten: justWritten || undefined };
    return one.failure || missed ? [{ ...opened, failure: one.failure, shell }] : [];
  });
  const fresh = [...own];
  for (const { step, verdict } of result.gates) {
    const shell = verdict === "FAIL" ? runAt(result, step) : undefined;
    if (!shell) continue;
    const [chain, owner] = [takeChain(session, shell, result.call), own.find((one) => one.shell?.step === shell.step)];
    if (owner) owner.chain = chain;
    else fresh.push({ ...opened, shell, chain, retried: true });
  }
  for (const old of session.open) old.retried ||= own.some((one) => replaces(one, old)) || undefined;
  session.open = [...session.open.filter(({ retried, chain }) => !retried || chain), ...fresh];
  while (session.open.length > LIMITS.open) {
    const worths = session.open.slice(0, -1).map(worthOf);
    session.open.splice(worths.indexOf(Math.min(...worths)), 1);
  }
}
