import { z } from "zod";
import { parseJson } from "./files.ts";

/** A field of a line that holds JSON. */
export const jsonField = <T extends z.ZodType>(schema: T) => z.string().transform(parseJson).pipe(schema);

/** Why a schema turned down what `parseJson` gave for a file. */
export function jsonProblem(value: unknown, { issues: [issue] }: z.ZodError): string {
  if (value === undefined || !issue) return "it is not valid JSON";
  return `${z.core.toDotPath(issue.path) || "the file"}: ${issue.message}`;
}
