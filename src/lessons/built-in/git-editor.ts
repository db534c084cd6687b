import type { Change } from "../../memory/lesson.ts";
import { commandName } from "../../shell/steps.ts";
import { argumentsFor, type BuiltIn, passes, running } from "./built-in.ts";

const EDITOR =
  /^(?:Vim: Warning: Output is not to a terminal|error: (?:Terminal is dumb, but EDITOR unset|[Tt]here was a problem with the editor)|hint: Waiting for your editor)/m;

const FIX: Change = { kind: "prefix", text: "GIT_EDITOR=true" };

export const gitEditor: BuiltIn = {
  name: "git-editor",
  advice:
    "When git hangs in an editor or cannot start one, give it no reason to: prefix `rebase --continue` and the " +
    "like with `GIT_EDITOR=true`, and give `commit`, `merge` or `tag` a message with `-m`, or `--no-edit`.",
  why: "An agent's shell has no terminal, so nobody can close the editor that git opens.",
  matches: (call) =>
    running(call, "git").some(({ env }) => !env.some((one) => one.startsWith("GIT_EDITOR="))) &&
    EDITOR.test(call.output),
  changes: (call) => (passes(call, "git", /^--continue$/) ? [FIX] : []),
  before: (step) =>
    /^git (?:rebase|merge|cherry-pick|revert)$/.test(commandName(step)) &&
    argumentsFor(step, "git")?.includes("--continue") &&
    !/editor=|--no-edit/i.test(step.text)
      ? [FIX]
      : undefined,
  covers: ({ text }) => /^(?:GIT_)?EDITOR=|^--no-edit$/.test(text),
};
