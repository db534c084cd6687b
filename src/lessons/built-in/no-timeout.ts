import { wrappersOf } from "../../shell/steps.ts";
import { type BuiltIn, notFound } from "./built-in.ts";

export const noTimeout: BuiltIn = {
  name: "no-timeout",
  advice:
    "When `timeout` is not found, as on macOS, drop the `timeout` wrapper and set the call's own time limit. For " +
    "a limit inside a line, use `perl -e 'alarm shift; exec @ARGV' 30 COMMAND`.",
  why: "`timeout` is one of GNU's coreutils, which macOS lacks.",
  matches: (call) => notFound(call).includes("timeout") && /\btimeout /.test(call.subject),
  changes: ({ commands }) =>
    commands
      .flatMap(wrappersOf)
      .filter(([program]) => program === "timeout")
      .map((words) => ({ kind: "drop", text: words.join(" "), wrapper: true })),
  covers: ({ kind }) => kind === "drop",
};
