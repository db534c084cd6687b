import type { Command } from "commander";
import { followBranch } from "../lessons/team/follow.ts";
import { governedIds, revokeTrust, switchGoverned, trustRepository, trustStatus } from "../lessons/team/trust.ts";
import { count } from "../prompt/words.ts";
import { type Context, subcommand, UsageError } from "./context.ts";
import { undoLine } from "./memory-changes.ts";
import { next, warn } from "./print.ts";

function trust(context: Context): void {
  context.requirePerson();
  // The working tree's lessons are not proposed on the way.
  using store = context.bareStoreOf(context.project("write"));
  const { news, ...done } = trustRepository(store);
  const { problems = [], waiting = [], ...status } = trustStatus(store) ?? {};
  for (const problem of problems) warn(problem);
  context.print({ trusted: true, op: done.op, ...status, waiting, problems }, () => [
    `The lessons on the remote's default branch now govern, as last fetched${news ? ` (${news})` : ""}.`,
    undoLine(context, done),
    ...(waiting.length > 0 ? [next(context.suggest("review"))] : []),
  ]);
}

function revoke(context: Context): void {
  using store = context.openAsPerson();
  const done = revokeTrust(store);
  context.print({ trusted: false, op: done?.op }, () =>
    done
      ? `Revoked the trust, and took back ${count(done.changed - 1, "lesson")}. ${undoLine(context, done)}`
      : "This repository is not trusted.",
  );
}

/** Switches lessons of the repository. False if the names are not its. */
export function switchIfGoverned(context: Context, names: string[], to: "enabled" | "disabled"): boolean {
  context.requirePerson();
  using store = context.open();
  const governed = new Set(governedIds(store));
  if (!names.some((name) => governed.has(name))) return false;
  const other = names.find((name) => !governed.has(name));
  if (other) throw new UsageError(`${other} is no lesson of the repository. Switch it in a command of its own.`);
  const done = switchGoverned(store, names, to);
  followBranch(store);
  const back = context.suggest(["lessons", to === "enabled" ? "disable" : "enable", ...names]);
  context.print(
    { op: done.op },
    () => `Switched ${to === "enabled" ? "on" : "off"} ${names.join(", ")} for you. To switch back: ${back}`,
  );
  return true;
}

export function addTrustCommand(lessons: Command, context: Context): void {
  subcommand(lessons, "trust", "let .hardwon/lessons/ on the remote's default branch govern", "lessons trust")
    .option("--revoke", "take the trust back, and the lessons with it")
    .action((flags: { revoke?: boolean }) => (flags.revoke ? revoke(context) : trust(context)));
}
