import type { NamedTest } from "../named-test.ts";
import { ghFieldListed } from "./gh-fields.ts";
import { refMisnamed, refOnlyLocal, refOnlyRemote } from "./refs.ts";

export const GIT_TESTS: Record<string, NamedTest> = {
  "gh-field-listed": ghFieldListed,
  "ref-misnamed": refMisnamed,
  "ref-only-local": refOnlyLocal,
  "ref-only-remote": refOnlyRemote,
};
