import type { Command } from "commander";
import { type Proposal, propose } from "../lessons/model/propose.ts";
import { besideFile } from "../lessons/write/facets.ts";
import { parseProposed, textOfFile } from "../lessons/write/files.ts";
import { count } from "../prompt/words.ts";
import { type Context, subcommand } from "./context.ts";
import { bold, dim, indent, next, yellow } from "./print.ts";

export const proposalLines = (results: Proposal[]): string[] =>
  results.flatMap(({ id, accepted, why, trial: { answers, passes } }) => [
    `${bold(id ?? "?")}  ${accepted ? "proposed" : yellow("turned away")}  ${dim(`answers ${count(answers, "failure")}, acts on ${count(passes, "call")} that passed`)}`,
    indent(why),
  ]);

export function addProposeCommand(lessons: Command, context: Context): void {
  subcommand(
    lessons,
    "propose <file>",
    "try lessons on the recorded calls, and send those that hold to review; an agent may too",
    "lessons propose answer.yaml",
  ).action((file: string) => {
    const entries = parseProposed(textOfFile(file), file);
    const [first] = entries;
    // A file that holds no lesson at all is a mistake, and no proposal.
    if (first && "bad" in first && entries.every((one) => "bad" in one && !one.id)) throw first.bad;
    using store = context.open("write");
    const results = propose(store, entries, { beside: besideFile(file) });
    context.print(results, () => [
      ...(results.length > 0 ? proposalLines(results) : [`${file} holds no lesson.`]),
      ...(results.some(({ accepted }) => accepted) ? [next(context.suggest("review"))] : []),
    ]);
  });
}
