import { baseName } from "../../shell/paths.ts";
import { shortHash } from "../../store/hash.ts";
import type { Cause } from "../types.ts";
import { nameOf } from "./about.ts";
import type { Root } from "./root.ts";
import { givesReason } from "./telling.ts";

/** Raised whenever the same error would get another fingerprint, so that stored ones can be derived again. */
export const DETECTOR_VERSION = 2;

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
    return subject === undefined ? fingerprintFrom(cause, stable(message)) : fingerprintAbout(cause, subject);
  // A tool prints paths from where it was started, so only a file's own name is the same everywhere.
  if (cause === "format") return fingerprintFrom(cause, formatter, baseName(file));
  if (test === undefined ? !file && !code : stopsAnyTest(message))
    return fingerprintFrom("said", gist(message), stable(detail));
  if (test === undefined) return fingerprintFrom(cause, code, baseName(file), stable(message), stable(detail));
  // The reporters of one runner differ in whether they print a test's suites and an exception's class.
  const title = test.split(/ [>›] |::|(?<=^\w+)\.(?=test)/).at(-1);
  return fingerprintFrom(cause, title, stable(message.replace(/^[\w.]*(?:Error|Exception)(?: \[\w+\])?: /, "")));
}

/** A file named by a hash, with the folders that its first digits sort it into. */
const HASHED = /(?:\/[0-9a-f]{2})*\/[^/]*(?=[a-f]*\d)[0-9a-f]{12,}.*/;

function subjectKey(cause: Cause, subject: string): string {
  // A flag or an assignment is refused whatever its value.
  const name = nameOf(subject);
  if (cause === "not-found") return baseName(name);
  return name
    .replace(/^\.\/|\/$|@\d[\d.]*/g, "")
    .replace(/^\/(?:Users|home)\/[^/]+/, "~")
    .replace(HASHED, "")
    .replace(/(?<=\/)v?\d+(?:\.\d+){2,}(?=\/)/g, "N");
}

/** Where and how an error was said: its severity, links, the path of a field, a temporary name, and folders. */
const SETTING =
  /^(?:fatal|error): |\bhttps?:\/\/\S+| \(\w+(?:\.\w+){2,}\)$|(?:\/private)?\/(?:tmp|var\/folders)\/[^\s'":]+|(?<![^\s'"`(])[\w.@~/-]*\/(?=[\w.-]+\.\w)/gi;

/** What a message says, without its setting or the callers that wrapped it. */
function gist(message: string): string {
  const parts = stable(message.replace(SETTING, "")).split(": ");
  const innermost = parts.findLastIndex((part, at) => givesReason(part) && isSpecific(parts.slice(at).join(": ")));
  return parts.slice(Math.max(innermost, 0)).join(": ");
}

/** A shorter text, such as "not found", is said of too many things. */
const isSpecific = (text: string): boolean => text.split(" ").length >= 7;

const COMPARES =
  /expect|assert|\b(?:want(?:ed|s)?|got|should|equal|received)\b|^(?:Type|Reference|Attribute|Testing\w+)Error|\belement\b/i;

/** The test did not get as far as its own checks, and any other test would have been stopped in the same words. */
const stopsAnyTest = (message: string): boolean =>
  !COMPARES.test(message) &&
  /\b(?:can(?:no|')t|could(?: no|n')t|unable to|failed to)\b/i.test(gist(message)) &&
  isSpecific(gist(message));

export const fingerprintAbout = (cause: Cause, subject: string): string =>
  fingerprintFrom(cause, subjectKey(cause, subject));

export const familyOf = (formatter: string): string => fingerprintFrom("format", formatter);
export const familyOfRule = (name: string): string => fingerprintFrom("rule", name);
