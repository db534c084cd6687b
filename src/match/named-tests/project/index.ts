import type { NamedTest } from "../named-test.ts";

export const PROJECT_TESTS: Record<string, NamedTest> = {};
