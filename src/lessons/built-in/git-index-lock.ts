import type { BuiltIn } from "./built-in.ts";

export const gitIndexLock: BuiltIn = {
  name: "git-index-lock",
  advice:
    "When git says that `index.lock` exists, another git command is at work, often an editor's or a parallel call " +
    "of yours. Wait a moment and retry, one git command at a time. Do not remove the lock; if it stays, tell the " +
    "user.",
  why: "The lock is nearly always gone within a second, and removing one that is held can corrupt the index.",
  matches: ({ output }) => /(?:fatal|error): Unable to create '[^'\n]*index\.lock': File exists/.test(output),
  // Whatever came before the next try only let time pass.
  covers: () => true,
};
