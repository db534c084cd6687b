import type { Counts } from "./index.ts";

const TEST_FILE =
  /(?:^|[\\/])(?:tests?|specs?|__tests__)[\\/]|[._-](?:test|spec)s?\.\w+$|(?:^|[\\/])test_|Tests?\.\w+$/;
const SILENCER =
  /^\+.{0,200}?(?:\b(?:it|test|describe)\.(?:skip|todo|only|fixme)\b|\bx(?:it|describe|test)\b|\bmark\.(?:skip|xfail)|unittest\.skip|pytest\.skip|\bt\.Skip|#\[ignore|@(?:Disabled|Ignore)\b|\bskip: true|@ts-(?:ignore|nocheck|expect-error)|eslint-disable|biome-ignore|# ?noqa|type: ignore|nolint)/m;
const TEST_CASE = String.raw`[ \t]*(?:(?:it|test)(?:\.each)?[ (]|(?:async )?def test|func Test|#\[(?:tokio::)?test|@Test|\[(?:Fact|Test)\b)`;

export const isTestFile = (path: string): boolean => TEST_FILE.test(path);

/** An edit that makes a gate pass by checking less: it deletes a test, skips one or silences a rule. */
export function weakensTests(patch: string, files: string[], deleted: string[] = []): boolean {
  if (deleted.some(isTestFile) || SILENCER.test(patch)) return true;
  const cases = (sign: string): number => patch.match(new RegExp(`^[${sign}]${TEST_CASE}`, "gm"))?.length ?? 0;
  return files.length > 0 && cases("-") > cases("+");
}

/** The passing run ran fewer tests than the failing one. */
export function ranFewer(failing: Counts | undefined, passing: Counts | undefined): boolean {
  return Boolean(failing && passing && passing.passed < failing.passed + failing.failed);
}
