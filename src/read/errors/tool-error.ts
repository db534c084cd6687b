import { normalPath } from "../../shell/paths.ts";
import { prepare } from "../output.ts";
import type { Cause, Failure } from "../types.ts";
import { environmentFault } from "./environment.ts";
import { headline } from "./failure.ts";
import { fingerprintAbout, fingerprintFrom, isEnvironment, stable } from "./fingerprint.ts";
import { refusedWord } from "./refused.ts";

/** What the hosts' own tools say. The group `subject` is part of the error; `file` is only where it happened. */
const WORDINGS: ReadonlyArray<{ name: string; cause: Cause; pattern: RegExp }> = [
  {
    name: "missing",
    cause: "missing-file",
    pattern:
      /^(?:File|Path|Directory) (?:not found|does not exist): (?<subject>.+?)(?:\. (?:Note:|Did you mean) .*)?$/i,
  },
  { name: "missing", cause: "missing-file", pattern: /^File (?<subject>\S+) not found|^File does not exist/ },
  { name: "stale", cause: "code", pattern: /Failed to find (?:expected lines|context .*) in (?<file>[^:]+)/ },
  {
    name: "stale",
    cause: "code",
    pattern: /oldString not found|Could not find (?:oldString|the exact text)|String to replace not found/,
  },
  { name: "ambiguous", cause: "code", pattern: /^Found (?:multiple|\d+) (?:matches|occurrences)/ },
  {
    name: "unread",
    cause: "invocation",
    pattern: /has not been read yet|You must read (?:the )?file|has been (?:modified since|unexpectedly modified)/,
  },
  { name: "range", cause: "invocation", pattern: /^Offset \d+ is (?:out of range|beyond end)/ },
  { name: "size", cause: "invocation", pattern: /exceeds maximum allowed (?:tokens|size)/ },
  { name: "regex", cause: "invocation", pattern: /regex parse error|Invalid regular expression/ },
  {
    name: "arguments",
    cause: "invocation",
    pattern: /called with invalid arguments|^Validation failed for tool|InputValidationError/,
  },
];

/**
 * Reads an error that a tool other than the shell threw.
 * @param asked The path that the tool was given, from the root. Some hosts do not repeat it when it is missing.
 */
export function readToolError(tool: string, message: string, root: string, asked?: string): Failure {
  const { lines } = prepare(message, [normalPath(root)]);
  const excerpt = lines.slice(0, 2).join("\n");
  const [first = "", second = ""] = lines.map((line) =>
    line
      .replace(/<\/?tool_use_error>/g, "")
      .replace(/^Error: /, "")
      .trim(),
  );
  const shown = { message: headline(first || `${tool} failed`), excerpt };

  for (const { name, cause, pattern } of WORDINGS) {
    const found = pattern.exec(first);
    if (!found) continue;
    const { subject = name === "missing" ? asked : undefined, file = subject } = found.groups ?? {};
    // A regex error names its reason on a later line, under the pattern.
    const reason = name === "regex" ? lines.find((line) => line.startsWith("error: ")) : undefined;
    return {
      ...shown,
      ...(reason && { excerpt: `${lines[0]}\n${reason}` }),
      fault: isEnvironment(cause) ? "environment" : "code",
      cause,
      ...(subject && { subject }),
      ...(file && { file }),
      fingerprint: subject ? fingerprintAbout(cause, subject) : fingerprintFrom(tool, name, file, reason),
    };
  }
  const fault = environmentFault(first) ?? refusedWord(first);
  if (fault?.subject) {
    const { cause, subject } = fault;
    return { ...shown, fault: "environment", cause, subject, fingerprint: fingerprintAbout(cause, subject) };
  }
  const text = first.endsWith(":") ? `${first} ${second}` : first;
  return { ...shown, fault: "code", cause: "unknown", fingerprint: fingerprintFrom("unknown", tool, stable(text)) };
}
