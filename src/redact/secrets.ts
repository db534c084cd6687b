import { SECRET_PATTERNS } from "./secret-patterns.ts";

export const REDACTED = "[REDACTED]";

/** A stretch of text that should not leave as it is. */
export interface Span {
  kind: string;
  start: number;
  end: number;
}

/** Sorts spans and joins those that overlap. */
export function joinSpans(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = joined.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else joined.push({ ...span });
  }
  return joined;
}

/** Replaces sorted, separate spans. */
export function replaceSpans(text: string, spans: Span[], replacement: (span: Span) => string): string {
  let result = "";
  let from = 0;
  for (const span of spans) {
    result += text.slice(from, span.start) + replacement(span);
    from = span.end;
  }
  return result + text.slice(from);
}

export function findSecrets(text: string): Span[] {
  const spans: Span[] = [];
  for (const { kind, clue, pattern, accept } of SECRET_PATTERNS) {
    if (!clue.test(text)) continue;
    for (const match of text.matchAll(pattern)) {
      const groups = match.indices?.groups;
      const [start, end] = groups?.secret ?? groups?.quoted ?? [match.index, match.index + match[0].length];
      if (!accept || accept(text.slice(start, end), match)) spans.push({ kind, start, end });
    }
  }
  return spans.length > 1 ? joinSpans(spans) : spans;
}

/** Shorter values, and plain words such as `postgres`, stand in ordinary text too often to be hunted there. */
const isDistinctive = (value: string): boolean => value.length >= 6 && !/^[a-z]{1,11}$/.test(value);
const MAX_HUNTED = 32;

/**
 * Replaces every secret in `text`. A value that is recognised once, there or in `context` (the command that printed
 * the text), is also replaced where it stands bare.
 */
export function redact(text: string, context = ""): string {
  const spans = findSecrets(text);
  const known = context ? findSecrets(context).map(({ start, end }) => context.slice(start, end)) : [];
  if (spans.length === 0 && known.length === 0) return text;
  const values = new Set([...known, ...spans.map(({ start, end }) => text.slice(start, end))].filter(isDistinctive));
  return [...values]
    .slice(0, MAX_HUNTED)
    .sort((a, b) => b.length - a.length)
    .reduce(
      (result, value) => result.replaceAll(value, REDACTED),
      replaceSpans(text, spans, () => REDACTED),
    );
}

const SECRET_NAME =
  /(?:password|passwd|secret|token|credentials?|authorization|cookie|(?:api|access|private)[_-]?key)$/i;

/** Redacts every string in plain data, and the whole value of a field that is named like a secret. */
export function redactAll<T>(data: T): T {
  return JSON.parse(JSON.stringify(data), (key, value) => {
    if (SECRET_NAME.test(key) && value !== null && typeof value !== "boolean") return REDACTED;
    return typeof value === "string" ? redact(value) : value;
  });
}
