import { type Command, Option } from "commander";
import { findHeadless, HEADLESS_HOSTS } from "../hosts/find-headless.ts";
import { adopt, checkClean, type Offer, offerOf, revert } from "../improve/adopt.ts";
import { checkName, Library, slugOf } from "../improve/library.ts";
import { checkPlatform } from "../improve/platform.ts";
import { reflect } from "../improve/reflect.ts";
import type { RunLedger } from "../improve/run-ledger.ts";
import { Runs } from "../improve/runs.ts";
import { startRun } from "../improve/start.ts";
import type { Lab } from "../improve/supervisor.ts";
import { count } from "../prompt/words.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import { Refusal } from "../store/refusal.ts";
import { canAsk, confirm } from "./asking.ts";
import { type Context, subcommand, UsageError, wholeNumber } from "./context.ts";
import { chooseVerifier, type VerifierOptions } from "./improve-consent.ts";
import { headline, latestOutput, listLines, nextFor, offerLines, runLines } from "./improve-text.ts";
import { bold, indent, next, table, warn, write } from "./print.ts";

const WATCH_MS = 500;
const FORCE = ["--force", "go ahead in a dirty tree"] as const;

interface AdoptFlags {
  yes?: boolean;
  force?: boolean;
}
type StartOptions = AdoptFlags & VerifierOptions & Pick<RunLedger, "k" | "mode"> & { domain?: string; host?: string };

const labOf = (store: ProjectStore): Lab => ({
  store,
  runs: new Runs(store.project),
  onStage: (stage, children) => warn(`${stage}: ${count(children, "run")}`),
});

function printRun(context: Context, { runs }: Lab, run: RunLedger, offer?: Offer): void {
  const [folder, command] = [runs.path(run.id), context.suggest(nextFor(run))];
  const shown = offer && { diff: offer.diff, scripts: offer.scripts, alwaysOn: offer.alwaysOn };
  context.print({ ...run, ...shown, folder, next: command }, () => [...runLines(run, folder), next(command)]);
}

/** Shows a candidate, asks, and adopts it if the person agrees. With nobody to ask, the run stays as it is. */
async function decide(
  context: Context,
  lab: Lab,
  offer: Offer,
  { yes, force = false }: AdoptFlags,
): Promise<RunLedger> {
  const { runs } = lab;
  if (!context.json) write(`${offerLines(offer).join("\n")}\n\n`);
  const answer = yes || (await confirm(context, "Adopt it?"));
  if (answer === undefined) return offer.run;
  return runs.exclusively(async () => {
    // Read again, since another process may have decided while this one asked.
    const fresh = offerOf(runs, runs.get(offer.run.id), offer.candidate.label);
    if (answer) await reflect(lab, fresh, adopt(lab, fresh, force));
    else runs.save(Object.assign(fresh.run, { outcome: "declined" } as const));
    return fresh.run;
  });
}

function addRunVerbs(improve: Command, context: Context): void {
  const withRunOptions = (command: Command): Command =>
    command
      .option("--k <n>", "how many reference probes", wholeNumber(1, 8), 1)
      .option("--domain <name>", "the part of the library to read and write (default: the project's name)")
      .addOption(
        new Option("--mode <mode>", "whether a stage's children run together")
          .choices(["parallel", "sequential"])
          .default("parallel"),
      )
      .addOption(
        new Option("--host <host>", "the host that runs the models (default: the first on the PATH)").choices(
          HEADLESS_HOSTS.map(({ name }) => name),
        ),
      )
      .option("--verifier <command>", "the command that judges the work, in place of the setting")
      .option("--trust", "confirm the verifier that the repository names");

  const begin = (kind: RunLedger["kind"]) => async (task: string, options: StartOptions) => {
    if (!task.trim()) throw new UsageError("The task is empty.");
    checkPlatform();
    if (options.yes) context.requirePerson();
    using store = context.open("write");
    const lab = labOf(store);
    const domain = checkName("domain", options.domain ?? slugOf(store.project.name));
    if (kind === "start") checkClean(store, Boolean(options.force));
    const host = findHeadless(options.host, process.env);
    const verifier = await chooseVerifier(context, store, options);
    const flags = (["verifier", "host", "domain"] as const).flatMap((name) =>
      options[name] ? [`--${name}`, options[name]] : [],
    );
    const run = await startRun(lab, { kind, task, domain, host, verifier, flags, k: options.k, mode: options.mode });
    const offer = run.outcome === "pending" ? offerOf(lab.runs, run) : undefined;
    printRun(context, lab, offer ? await decide(context, lab, offer, options) : run, offer);
    if (run.reason) process.exitCode = 1;
  };

  withRunOptions(
    subcommand(
      improve,
      "probe <task>",
      "run the task as things stand, and keep the summaries",
      `improve probe "Fix the failing test"`,
    ),
  ).action(begin("probe"));

  withRunOptions(
    subcommand(
      improve,
      "start <task>",
      "try edits to the instructions on the task: 4k solver and 3k editor runs",
      `improve start "Fix the failing test" --k 2`,
    ),
  )
    .option("--yes", "ask nothing: trust the repository's verifier, and adopt the selected candidate")
    .option(...FORCE)
    .action(begin("start"));

  subcommand(improve, "stop", "end the run and its children; nothing is applied", "improve stop").action(async () => {
    using store = context.open();
    const lab = labOf(store);
    printRun(context, lab, await lab.runs.stop());
  });

  subcommand(
    improve,
    "adopt [label]",
    "show a candidate and adopt it; by default, the selected one",
    "improve adopt habits-1",
  )
    .option("--run <id>", "the run (default: the latest pending one)")
    .option("--yes", "do not ask")
    .option(...FORCE)
    .action(async (label: string | undefined, options: AdoptFlags & { run?: string }) => {
      using store = context.openAsPerson();
      const lab = labOf(store);
      const pending = lab.runs.list().find(({ outcome }) => outcome === "pending");
      const offer = offerOf(lab.runs, lab.runs.get(options.run ?? pending?.id), label);
      checkClean(store, Boolean(options.force));
      const run = await decide(context, lab, offer, options);
      if (!options.yes && !canAsk(context))
        throw new Refusal("invalid", "Nothing was adopted: there is no terminal to ask in. Add --yes.");
      printRun(context, lab, run, offer);
    });

  subcommand(
    improve,
    "revert <domain/slug>",
    "put back what an adoption replaced, and remove what it added",
    "improve revert shop/fix-the-failing-test",
  )
    .option(...FORCE)
    .action(async (name: string, { force = false }: AdoptFlags) => {
      using store = context.openAsPerson();
      const lab = labOf(store);
      const entry = await lab.runs.exclusively(() => revert(lab, name, force));
      const command = context.suggest("improve library");
      context.print({ ...entry, next: command }, () => [`Reverted ${name}: ${entry.paths.join(", ")}.`, next(command)]);
    });
}

function addReadingVerbs(improve: Command, context: Context): void {
  improve.action(() => {
    const runs = new Runs(context.project("read")).list();
    const command = context.suggest(
      nextFor(runs.find(({ outcome }) => ["running", "orphaned", "pending"].includes(outcome))),
    );
    context.print({ runs, next: command }, () => [
      ...(runs.length > 0 ? listLines(runs) : ["There has been no run in this project."]),
      next(command),
    ]);
  });

  subcommand(improve, "status [run]", "show a run; by default, the latest", "improve status").action(
    (id: string | undefined) => {
      using store = context.open();
      const lab = labOf(store);
      printRun(context, lab, lab.runs.get(id));
    },
  );

  subcommand(
    improve,
    "watch",
    "follow the run: stage, time, spend, and the children's latest output",
    "improve watch --once --lines 10",
  )
    .option("--once", "print it once")
    .option("--lines <n>", "lines of each child", wholeNumber(1, 1000), 3)
    .action(async ({ once, lines }: { once?: boolean; lines: number }) => {
      const runs = new Runs(context.project("read"));
      for (let shown = ""; ; await Bun.sleep(WATCH_MS)) {
        const run = runs.get();
        const { id, outcome, stage, started, usd, counts } = run;
        const state = { id, outcome, stage, started, usd, counts, output: latestOutput(runs, run, lines) };
        const children = Object.entries(state.output).flatMap(([name, tail]) => [
          bold(name),
          ...tail.map((line) => indent(line)),
        ]);
        if (JSON.stringify(state) !== shown) context.print(state, () => [headline(run), ...children, ""]);
        shown = JSON.stringify(state);
        if (once || outcome !== "running") return;
      }
    });

  subcommand(improve, "library [domain]", "list what has been adopted", "improve library").action(
    (domain: string | undefined) => {
      const entries = new Library(context.project("read").root).list(domain);
      const rows = entries.map(({ domain, slug, adopted, reverted, lesson }) => [
        bold(`${domain}/${slug}`),
        adopted.slice(0, 10),
        reverted ? "reverted" : "in use",
        lesson?.lesson ?? "",
      ]);
      context.print(entries, () => (rows.length > 0 ? table(rows) : "Nothing has been adopted."));
    },
  );
}

export function addImproveCommands(program: Command, context: Context): void {
  const improve = subcommand(
    program,
    "improve",
    "change the agent's instructions by experiment; with no verb, list the runs",
    "improve",
  );
  addRunVerbs(improve, context);
  addReadingVerbs(improve, context);
}
