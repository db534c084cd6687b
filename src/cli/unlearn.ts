import type { Command } from "commander";
import { runsIn, unlearn } from "../history/unlearn.ts";
import { commandLine, count, minute, oneLine, unbroken } from "../prompt/words.ts";
import { Projects } from "../store/projects.ts";
import { fullId } from "../store/short-ids.ts";
import { type Context, subcommand } from "./context.ts";
import { bold, next, table } from "./print.ts";

export function addUnlearnCommand(program: Command, context: Context): void {
  const about = "take back a run of learn: its drafts, evidence and counts; with no run, list them";
  subcommand(program, "unlearn [run]", about, "unlearn t7h2q5vw3z").action((typed: string | undefined) => {
    const known = new Projects(context.home).all();
    const placesOf = (ids: string[]): string =>
      known.flatMap(({ id, root }) => (ids.includes(id) ? unbroken(root) : [])).join(", ");
    const runs = runsIn(context.home)
      .all()
      .sort((a, b) => b.started.localeCompare(a.started));
    if (typed === undefined) {
      const rows = runs.map(({ id, started, calls, projects }) => [
        bold(id),
        minute(started),
        calls === undefined ? "unfinished" : count(calls, "call"),
        projects.length > 2 ? count(projects.length, "project") : placesOf(projects),
      ]);
      return context.print(runs, () =>
        runs[0] ? [...table(rows), next(commandLine("unlearn", runs[0].id))] : "There is no run of learn to take back.",
      );
    }
    context.requirePerson();
    const ids = runs.map(({ id }) => id);
    const done = unlearn(context.home, fullId(typed, "run", ids), (project) => context.bareStoreOf(project));
    const { id, projects, withdrawn, kept } = done;
    context.print({ ...done, kept: kept.map((memory) => memory.id) }, () => [
      `Took back ${id} in ${placesOf(projects)}: ${count(withdrawn.length, "draft")}, and its evidence and counts. That history can be learned again.`,
      ...(kept.length > 0 ? ["What you have decided on since stays as it is, and `memory delete` removes it:"] : []),
      ...table(kept.map(({ id, state, content }) => [`  ${bold(id)}`, state, oneLine(content)])),
    ]);
  });
}
