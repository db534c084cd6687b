import { type BuiltIn, isSandboxed, LEAVES_SANDBOX } from "./built-in.ts";

export const sandboxGit: BuiltIn = {
  name: "sandbox-git",
  advice:
    'When git cannot create a file in `.git` ("Operation not permitted"), Codex\'s sandbox has made that folder ' +
    "read-only. No lock is stale. Ask to run the command outside the sandbox, with escalated permissions.",
  why: "Codex's sandbox protects `.git`, even in a writable workspace.",
  matches: (call) =>
    isSandboxed(call) &&
    /^(?:fatal|error): .*\.git\/.*: (?:Operation not permitted|Read-only file system|Permission denied)/m.test(
      call.output,
    ),
  ...LEAVES_SANDBOX,
};
