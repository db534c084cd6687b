/** A request that hardwon turns down. Its message says what was wrong, and nothing was changed. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly kind: "invalid" | "not-found" | "conflict" | "busy" | "newer-format";

  constructor(kind: Refusal["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const writeFailure = (path: string, cause: unknown): Error =>
  new Error(`Could not write ${path}, and nothing was changed: ${messageOf(cause)}`, { cause });

export const hasCode = (error: unknown, code: string): boolean =>
  error instanceof Error && "code" in error && error.code === code;
