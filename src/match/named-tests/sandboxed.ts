import type { NamedTest } from "./named-test.ts";

export const sandboxed: NamedTest = {
  says: "the call did not ask to leave the host's sandbox",
  run: ({ call }) => "failure" in call && !call.options?.unsandboxed,
};
