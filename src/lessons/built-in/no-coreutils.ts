import { type BuiltIn, type FailedCall, notFound } from "./built-in.ts";

const STAND_INS = {
  tac: "tail -r",
  nproc: "sysctl -n hw.ncpu",
  sha256sum: "shasum -a 256",
  md5sum: "md5 -r",
  shuf: "sort -R",
};

const missing = (call: FailedCall): [string, string][] =>
  Object.entries(STAND_INS).filter(([tool]) => notFound(call).includes(tool) && call.subject.includes(tool));

export const noCoreutils: BuiltIn = {
  name: "no-coreutils",
  advice:
    "When a GNU tool is not found, as on macOS, use `tail -r` for `tac`, `sysctl -n hw.ncpu` for `nproc`, `shasum " +
    "-a 256` for `sha256sum`, `md5 -r` for `md5sum` and `sort -R` for `shuf`.",
  why: "These are among GNU's coreutils, which macOS lacks.",
  matches: (call) => missing(call).length > 0,
  changes: (call) => missing(call).map(([instead, text]) => ({ kind: "replace", text, instead })),
  covers: ({ text }) => Object.values(STAND_INS).includes(text),
};
