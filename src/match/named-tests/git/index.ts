import type { NamedTest } from "../named-test.ts";

export const GIT_TESTS: Record<string, NamedTest> = {};
