import type { NamedTest } from "./named-test.ts";

/** A shell's code for SIGTERM, and the one that Claude Code gives when its shell is ended. */
const ENDED: unknown[] = [143, 144];

export const endedItself: NamedTest = {
  says: "the shell was ended by a signal",
  run: ({ call }) => "exit" in call && ENDED.includes(call.exit),
};
