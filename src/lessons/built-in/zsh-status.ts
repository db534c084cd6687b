import { type BuiltIn, zshSays } from "./built-in.ts";

export const zshStatus: BuiltIn = {
  name: "zsh-status",
  advice:
    'When zsh says "read-only variable: status", give the variable another name, such as `rc`: in zsh `status` is ' +
    "the last exit code.",
  why: "zsh reserves `status`, which is an ordinary name in bash.",
  matches: (call) => zshSays(call).includes("read-only variable: status"),
  covers: ({ text }) => /^\w+=/.test(text),
};
