import type { Counts, GateIdentity } from "../read/index.ts";
import type { Alteration, Moment, OpenFailure, Session } from "./session.ts";

/** Format 1 kept failing gates in a list of their own. */
interface ListedGate extends Moment {
  gate: GateIdentity;
  counts?: Counts;
  command: string;
  dir: string;
  message: string;
  fingerprint: string;
  chain: string[];
  threaded?: boolean;
}

export type StoredSession = Partial<Session> & { gates?: ListedGate[]; deeds?: Alteration[] };

function opened({ gate, counts, command, message, fingerprint, ...rest }: ListedGate): OpenFailure {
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
export function upgraded<Stored extends StoredSession>({
  gates,
  deeds,
  ...stored
}: Stored): Omit<Stored, "gates" | "deeds"> {
  return gates ? { ...stored, alterations: deeds ?? [], open: [...(stored.open ?? []), ...gates.map(opened)] } : stored;
}
