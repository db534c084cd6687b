import { oneLine, shorten } from "../prompt/words.ts";
import { clean, clip, DETECTOR_VERSION, readToolError } from "../read/index.ts";
import { redact, redactAll } from "../redact/secrets.ts";
import { withoutRoot } from "../shell/paths.ts";
import type { EvidenceEvent, Level } from "../store/evidence.ts";
import { findCheckout, headCommit } from "../store/git.ts";

export interface LogMessage {
  level: Level;
  component: string;
  /** A message, an `Error`, or anything else that was thrown. */
  what: unknown;
  context?: unknown;
}

const MAX_EXCERPT = 1000;
const MAX_CONTEXT = 2000;

/** JSON for any value, however circular. */
function withoutCycles(value: unknown): unknown {
  const ancestors: unknown[] = [];
  const text = JSON.stringify(value, function (this: unknown, _, item: unknown) {
    if (typeof item === "bigint" || item instanceof Error) return String(item);
    if (typeof item !== "object" || item === null) return item;
    while (ancestors.length > 0 && ancestors.at(-1) !== this) ancestors.pop();
    if (ancestors.includes(item)) return "[circular]";
    ancestors.push(item);
    return item;
  });
  return text === undefined ? undefined : JSON.parse(text);
}

const asJson = (value: unknown): string =>
  JSON.stringify(redactAll(withoutCycles(value) ?? process.getBuiltinModule("node:util").inspect(value)));

/** The line of evidence for something that a program reports. Each process counts as a session. */
export function reportLine({ level, component, what, context }: LogMessage, root: string): EvidenceEvent {
  const safe = (text: string): string => withoutRoot(redact(clean(clip(text))), root);
  const message = safe(what instanceof Error || typeof what === "string" ? String(what) : asJson(what));
  const stack = what instanceof Error ? safe(what.stack ?? "") : "";
  const name = shorten(oneLine(redact(String(component))), 100);
  const line: EvidenceEvent = {
    ev: "log",
    sid: `process-${process.pid}-${Math.round(performance.timeOrigin).toString(36)}`,
    level: level === "info" ? undefined : level,
    component: name,
    output_summary: shorten(oneLine(message), 300),
    context: context === undefined ? undefined : shorten(asJson(context), MAX_CONTEXT),
  };
  if (level !== "error") return line;
  const checkout = findCheckout(root);
  const frames = stack.match(/^\s+at .*/gm) ?? [];
  return {
    ...line,
    fingerprint: readToolError(name, message, root).fingerprint,
    detector: DETECTOR_VERSION,
    source: frames.map((frame) => /([^\s(]+:\d+):\d+\)?$/.exec(frame)?.[1]).find(Boolean),
    head: checkout && headCommit(checkout),
    excerpt: shorten([message, ...frames].join("\n"), MAX_EXCERPT),
  };
}
