import { type BuiltIn, isSandboxed, LEAVES_SANDBOX } from "./built-in.ts";

/** A name without a dot is a container or a test's stand-in, which no network would resolve. */
const OFFLINE = [
  /dial tcp: lookup [\w-]+\.\S+(?: on \S+)? (?:no such host|.*operation not permitted)/,
  /(?:Could not resolve host(?:name)?:?|getaddrinfo (?:ENOTFOUND|EAI_AGAIN)|^error connecting to) [\w-]+\.\w/m,
  /^ssh: connect to host \S+ port \d+: Operation not permitted/m,
  /Failed to establish a new connection: \[Errno (?:8|-[23])\]|dns error: failed to lookup address/,
];

export const sandboxNetwork: BuiltIn = {
  name: "sandbox-network",
  advice:
    "When a command cannot resolve or reach a host, Codex's sandbox may have cut off the network, and then no " +
    "retry, mirror or new login will help. Ask to run the command outside the sandbox, with escalated " +
    "permissions.",
  why: "Codex's sandbox has no network unless its settings allow one.",
  matches: (call) => isSandboxed(call) && OFFLINE.some((pattern) => pattern.test(call.output)),
  ...LEAVES_SANDBOX,
};
