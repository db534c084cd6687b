/** What a test needs, by the name that a person would install it under: its path, or nothing when it is missing. */
export type Needs = Record<string, string | null | undefined>;

const reported = new Set<string>();

/**
 * Whether tests must be skipped for want of a program: `describe.skipIf(lacks("chromium"))(...)`.
 * A name is looked up on PATH. CI must run every test, so there a missing program throws.
 */
export function lacks(...needs: (string | Needs)[]): boolean {
  const missing = needs
    .flatMap((need) => Object.entries(typeof need === "string" ? { [need]: Bun.which(need) } : need))
    .filter(([, path]) => !path)
    .map(([name]) => name)
    .join(", ");
  if (!missing) return false;
  if (process.env.CI === "true") throw new Error(`Not installed: ${missing}. CI skips nothing; add it to .ci/run.`);
  if (!reported.has(missing)) console.warn(`Skipping the tests that need: ${missing}.`);
  reported.add(missing);
  return true;
}
