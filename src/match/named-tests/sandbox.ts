import { type NamedTest, ofFailure } from "./named-test.ts";

const CODEX_SHELLS = /^(?:exec_command|shell_command|shell)$/;

export const SANDBOX_TESTS: Record<string, NamedTest> = {
  "in-codex-sandbox": {
    says: "Codex ran it, and was not asked to leave its sandbox",
    // A call that got as far as a linter's finding was not stopped by the sandbox.
    run: ofFailure(
      ({ tool, kind, options, failure }) =>
        kind === "shell" && CODEX_SHELLS.test(tool) && !options?.unsandboxed && !failure.rule,
    ),
  },
  sandboxed: {
    says: "the call did not ask to leave the host's sandbox",
    run: ({ call }) => "failure" in call && !call.options?.unsandboxed,
  },
};
