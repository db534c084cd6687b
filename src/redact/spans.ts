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
