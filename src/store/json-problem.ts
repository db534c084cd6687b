import { z } from "zod";

/** Why a schema turned down what `parseJson` gave for a file. */
export function jsonProblem(value: unknown, { issues: [issue] }: z.ZodError): string {
  if (value === undefined || !issue) return "it is not valid JSON";
  return `${z.core.toDotPath(issue.path) || "the file"}: ${issue.message}`;
}
