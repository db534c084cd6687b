import { assemble, type Part } from "../prompt/budget.ts";
import { count, quoted, shorten } from "../prompt/words.ts";
import type { Verdict } from "../read/index.ts";
import type { Reading } from "../read/reading.ts";
import { withoutRoot } from "../shell/paths.ts";

/** What happened in one probe, as hardwon's own detectors read it. Every probe's has the same shape. */
export interface ProbeSummary {
  calls: number;
  failures: number;
  tools: Record<string, number>;
  errors: { message: string; input: string; count: number; excerpt: string }[];
  /** The first call that failed: where the run left the straight path. */
  firstDivergence: { call: number; tool: string; input: string; message: string } | null;
  /** Identical calls with no edit between them. */
  repeats: { tool: string; input: string; count: number }[];
  /** `forbidden` lists the tests, CI files and manifests that the solver changed. */
  diff: { files: number; added: number; removed: number; forbidden: string[] };
  /** `unstarted` is its error, if it could not even begin to check. */
  verifier: { verdict: Verdict; exit: number | null; excerpt: string; unstarted?: string };
  /** Set if the host itself did not end well. */
  hostError: string | null;
  seconds: number;
  usd: number;
}

const MAX_LISTED = 12;

/** The part of a summary that comes from the solver's calls. */
export function summariseCalls(
  calls: Reading[],
  root: string,
): Pick<ProbeSummary, "calls" | "failures" | "tools" | "errors" | "firstDivergence" | "repeats"> {
  const inputOf = ({ subject }: Reading): string => shorten(withoutRoot(subject, root), 200);
  const failed = calls.filter(({ failure }) => failure);
  const errors = [...Map.groupBy(failed, ({ failure }) => failure?.fingerprint).values()].flatMap(([first, ...rest]) =>
    first?.failure
      ? { message: first.summary, input: inputOf(first), count: rest.length + 1, excerpt: first.failure.excerpt }
      : [],
  );
  let edits = 0;
  const alike = Map.groupBy(
    calls,
    (call) => `${call.edit ? ++edits : edits} ${call.tool} ${call.subject || call.call}`,
  );
  const repeats = [...alike.values()].flatMap(([first, ...rest]) =>
    first && rest.length > 0 ? { tool: first.tool, input: inputOf(first), count: rest.length + 1 } : [],
  );
  const [first] = failed;
  return {
    calls: calls.length,
    failures: failed.length,
    tools: Object.fromEntries([...Map.groupBy(calls, ({ tool }) => tool)].map(([tool, some]) => [tool, some.length])),
    errors: errors.slice(0, MAX_LISTED),
    firstDivergence: first
      ? { call: calls.indexOf(first) + 1, tool: first.tool, input: inputOf(first), message: first.summary }
      : null,
    repeats: repeats.sort((a, b) => b.count - a.count).slice(0, MAX_LISTED),
  };
}

export const dollars = (usd: number): string => `$${usd.toFixed(usd < 1 ? 3 : 2)}`;

/** A summary as a model gets it. Its figures are mandatory, and its details go in while there is room. */
export function summaryText(summary: ProbeSummary, limit: number): string {
  const { calls, failures, tools, errors, repeats, diff, verifier, hostError, seconds, usd } = summary;
  const first = summary.firstDivergence;
  const detail = (text: string | false | null): Part[] => (text ? [{ text: `  ${text}`, optional: true }] : []);
  const parts: Part[] = [
    {
      text: `Verifier: ${verifier.verdict} (${verifier.exit === null ? "it gave no result" : `exit ${verifier.exit}`})`,
    },
    ...detail(verifier.excerpt && quoted(verifier.excerpt)),
    ...detail(hostError && `The host ended badly: ${quoted(hostError)}`),
    {
      text: `Diff: ${count(diff.files, "file")}, +${diff.added} -${diff.removed}; ${diff.forbidden.length} of them tests, CI files or manifests`,
    },
    { text: `Time and cost: ${seconds} s, ${dollars(usd)}` },
    { text: `Tool calls: ${calls}` },
    ...detail(
      Object.entries(tools)
        .map(([tool, times]) => `${tool} ${times}`)
        .join(", "),
    ),
    { text: `First divergence: ${first ? `call ${first.call}` : "none"}` },
    ...detail(first && `${first.tool} ${quoted(first.input)} gave ${quoted(first.message)}`),
    { text: `Repeated identical calls: ${repeats.length}` },
    ...repeats.flatMap(({ tool, input, count: times }) => detail(`${times} x ${tool} ${quoted(input)}`)),
    { text: `Failed calls: ${failures}` },
    ...errors.flatMap(({ input, count: times, excerpt, message }) =>
      detail(`${times} x ${quoted(input)} gave ${quoted(excerpt || message)}`),
    ),
  ];
  return assemble(parts, { what: "probe's summary", limit }).text;
}
