import { isFlag } from "../../shell/steps.ts";
import { argumentsFor, type BuiltIn, type FailedCall, notFound } from "./built-in.ts";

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
  before: (step) => {
    // The stand-ins take other flags, and treat several files differently. Those of the other two print something else.
    const tool = (["tac", "nproc", "sha256sum"] as const).find((name) => {
      const args = argumentsFor(step, name);
      return (
        args &&
        step.wrapper.length === 0 &&
        args.length <= 1 &&
        !args.some((word) => isFlag(word) || /[*?$]/.test(word))
      );
    });
    return tool && [{ kind: "replace", text: STAND_INS[tool], instead: tool }];
  },
  covers: ({ text }) => Object.values(STAND_INS).includes(text),
};
