import type { BuiltIn } from "./built-in.ts";

export const searchToolGone: BuiltIn = {
  name: "search-tool-gone",
  advice:
    "When the host's own search tool fails with ENOENT on a program's path, the host was updated or moved while " +
    "it ran, and every search will fail until it is restarted. Search in the shell with `rg`, `grep` or `find` " +
    "instead.",
  why: "The host runs its searches through a binary of its own, which an update removes.",
  matches: ({ kind, output }) =>
    kind === "search" && /\bspawn \S*[\\/]\S+ ENOENT|ENOENT: .*\b(?:posix_|uv_)spawn '[^'\n]*[\\/]/.test(output),
  covers: ({ kind }) => kind === "shell",
};
