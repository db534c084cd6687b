import { z } from "zod";
import { messageOf, Refusal } from "../../src/store/refusal.ts";
import { HttpError } from "../http-error.ts";

const STATUS: Record<Refusal["kind"], number> = {
  invalid: 400,
  "not-found": 404,
  conflict: 409,
  busy: 503,
  "newer-format": 500,
};

/** Our schemas give their reasons in lower case, for a person. The library's own, capitalised ones speak of types. */
function reasonOf({ issues: [issue] }: z.ZodError): string {
  if (issue && /^[a-z]/.test(issue.message)) return issue.message;
  const field = issue?.path.findLast((part) => typeof part === "string");
  return field ? `"${field}" is missing or not valid` : "the request is not one that the viewer knows";
}

/** Any error as an answer, in words that the page can show as they are. */
export function errorResponse(error: unknown): Response {
  const answer = (status: number, text: string): Response => Response.json({ error: text }, { status });
  if (error instanceof z.ZodError) return answer(400, `Not accepted: ${reasonOf(error)}.`);
  if (error instanceof HttpError) return answer(error.status, error.message);
  if (error instanceof Refusal) return answer(STATUS[error.kind], error.message);
  return answer(
    500,
    `The viewer could not do that. \`hardwon status\` checks the store. The cause: ${messageOf(error)}`,
  );
}
