import { shortHash } from "../../store/hash.ts";
import { baseName } from "../paths.ts";
import type { Cause } from "../types.ts";
import type { Root } from "./root.ts";

/** Raised whenever the same error would get another fingerprint, so that stored ones can be derived again. */
export const DETECTOR_VERSION = 1;

/** Short enough to type. */
export const fingerprintFrom = (...parts: Array<string | undefined>): string =>
  shortHash(...parts.map((part) => part ?? "")).slice(0, 12);

export const isEnvironment = (cause: Cause): boolean => cause !== "code" && cause !== "format" && cause !== "unknown";

/** What differs between two runs that hit the same error. Short numbers stay: status 404 is not status 500. */
const VOLATILE: ReadonlyArray<[RegExp, string]> = [
  [/[‘’`"]/g, "'"],
  [/(?<![^\s'(=])(?:file:\/\/)?(?:[A-Za-z]:|~)?\/[^\s')]*\//g, ""],
  [/\b\d{4}[-/]\d\d[-/]\d\d(?:[T ][\d:.]+Z?)?|\b\d\d:\d\d:\d\d(?:\.\d+)?/g, "TIME"],
  [/\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b0x[0-9a-f]+\b|\b(?=[a-f]*\d)[0-9a-f]{7,}\b/gi, "ID"],
  [/(?<=\.[a-z]{1,5})(?::\d+){1,2}|\(\d+[,:]\d+\)|\b(?:line|column|position) \d+/g, ""],
  [/\b\d+(?:\.\d+)? ?(?:[mµn]?s|seconds?)\b|\bv?\d+(?:\.\d+){2,}\b|\d{4,}/g, "N"],
  [/\s+/g, " "],
];

export const stable = (text: string): string =>
  VOLATILE.reduce((rest, [pattern, mark]) => rest.replace(pattern, mark), text).trim();

/** The identity of an error, whatever command ran into it and wherever. */
export function fingerprintOf({
  cause,
  subject,
  formatter,
  file = "",
  test,
  message,
  code,
  detail = "",
}: Root): string {
  if (isEnvironment(cause))
    return fingerprintFrom(cause, subject === undefined ? stable(message) : subjectKey(cause, subject));
  // A tool prints paths from where it was started, so only a file's own name is the same everywhere.
  if (cause === "format") return fingerprintFrom(cause, formatter, baseName(file));
  if (test === undefined) return fingerprintFrom(cause, code, baseName(file), stable(message), stable(detail));
  // The reporters of one runner differ in whether they print a test's suites and an exception's class.
  const title = test.split(/ [>›] |::|(?<=^\w+)\.(?=test)/).at(-1);
  return fingerprintFrom(cause, title, stable(message.replace(/^[\w.]*(?:Error|Exception)(?: \[\w+\])?: /, "")));
}

function subjectKey(cause: Cause, subject: string): string {
  return cause === "not-found" ? baseName(subject) : subject.replace(/^\.\/|\/$|@\d[\d.]*/g, "");
}

export const familyOf = (formatter: string): string => fingerprintFrom("format", formatter);
