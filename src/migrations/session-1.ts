import { code } from "../prompt/words.ts";
import type { Counts, GateIdentity } from "../read/index.ts";

/** Format 1 kept failing gates in a list of their own. */
interface ListedGate {
  gate: GateIdentity;
  counts?: Counts;
  command: string;
  message: string;
  fingerprint: string;
}

function opened({ gate, counts, command, message, fingerprint, ...rest }: ListedGate): object {
  const step = { text: command, env: [], wrapper: [], argv: [], dir: gate.dir, verdict: "FAIL" as const };
  const failure = { message, fingerprint, excerpt: "", fault: "code", cause: "unknown" } as const;
  return {
    ...rest,
    kind: "shell",
    subject: command,
    failure,
    shell: { step, before: [], gate: { ...gate, counts } },
    retried: true,
  };
}

/** A checkpoint of format 1 in today's shape. Any other comes back as it is. */
export function upgradedCheckpoint<Stored extends { open?: object[] }>(checkpoint: Stored): Stored {
  const { gates, deeds = [], ...stored }: Stored & { gates?: ListedGate[]; deeds?: object[] } = checkpoint;
  return gates
    ? ({ ...stored, alterations: deeds, open: [...(stored.open ?? []), ...gates.map(opened)] } as object as Stored)
    : checkpoint;
}

/** A watched hint of format 1 had its lesson's changes in the place of its advice. */
export function upgradedHint<Hint extends object>(hint: Hint): Hint {
  type Old = { changes?: { kind: string; text: string }[]; advice?: { text: string; typed: string[] } };
  const { changes, advice, ...rest } = hint as Old;
  if (!changes) return hint;
  const dropped = changes.flatMap(({ kind, text }) => (kind === "drop" ? text : []));
  return {
    ...rest,
    advice: advice?.text ?? changes.map(({ text }) => code(text)).join(" "),
    typed: advice?.typed ?? dropped,
  } as Hint;
}
