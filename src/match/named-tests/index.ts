import type { NamedTest } from "./named-test.ts";

/** Stored lessons hold these names, so none is ever changed. */
export const NAMED_TESTS: ReadonlyMap<string, NamedTest> = new Map(Object.entries({}));
