import { type BuiltIn, isSandboxed, LEAVES_SANDBOX } from "./built-in.ts";

export const sandboxListen: BuiltIn = {
  name: "sandbox-listen",
  advice:
    'When a test or a server may not listen on a port ("operation not permitted", `listen EPERM`), Codex\'s ' +
    "sandbox forbids it, and the code is not at fault. Ask to run the command outside the sandbox, with escalated " +
    "permissions.",
  why: "Codex's sandbox allows no sockets, not even on the loopback address.",
  matches: (call) =>
    isSandboxed(call) &&
    /\blisten (?:EPERM\b|(?:tcp|udp|unix)\d? \S+ (?:bind|socket): operation not permitted)|\.bind\(.*\nPermissionError: \[Errno 1\]/.test(
      call.output,
    ),
  ...LEAVES_SANDBOX,
};
