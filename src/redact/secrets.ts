import { findArguments } from "./arguments.ts";
import { findNamedValues } from "./named-values.ts";
import { tellingOf } from "./names.ts";
import { findRecordValues } from "./records.ts";
import { SECRET_PATTERNS } from "./secret-patterns.ts";
import { joinSpans, replaceSpans, type Span } from "./spans.ts";
import { findSuspects } from "./suspects.ts";
import { findTypedValues } from "./typed-values.ts";
import { findUrlKeys } from "./url-keys.ts";
import { isSecretValue } from "./values.ts";

export const REDACTED = "[REDACTED]";

const FINDERS = [findNamedValues, findArguments, findRecordValues, findTypedValues, findUrlKeys];

export function findSecrets(text: string, command = ""): Span[] {
  const spans: Span[] = [];
  for (const { kind, clue, pattern, accept } of SECRET_PATTERNS) {
    if (!clue.test(text)) continue;
    for (const match of text.matchAll(pattern)) {
      const [start, end] = match.indices?.groups?.secret ?? [match.index, match.index + match[0].length];
      if (!accept || accept(text.slice(start, end))) spans.push({ kind, start, end });
    }
  }
  return joinSpans([...spans, ...FINDERS.flatMap((find) => find(text)), ...findSuspects(text, command)]);
}

/** Shorter values, and plain words such as `postgres`, stand in ordinary text too often to be hunted there. */
const isDistinctive = (value: string): boolean => value.length >= 6 && !/^[a-z]{1,11}$/.test(value);
const MAX_HUNTED = 32;

/**
 * Replaces every secret in `text`. A value that is recognised once, there or in `context` (the command that printed
 * the text), is also replaced where it stands bare.
 */
export function redact(text: string, context = ""): string {
  const spans = findSecrets(text, context);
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

function isSecretField(name: string, value: unknown): boolean {
  if (value === null || typeof value === "boolean") return false;
  if (typeof value === "object") return SECRET_NAME.test(name);
  // A lesson's own `key` and `pass` are neither.
  const telling = SECRET_NAME.test(name) ? "password" : name === "pass" ? undefined : tellingOf(name);
  return telling !== undefined && telling !== "maybe" && isSecretValue(String(value), telling);
}

/** Redacts every string in plain data, and the whole value of a field that is named like a secret. */
export function redactAll<T>(data: T): T {
  return JSON.parse(JSON.stringify(data), (key, value) => {
    if (isSecretField(key, value)) return REDACTED;
    return typeof value === "string" ? redact(value) : value;
  });
}
