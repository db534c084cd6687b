import { spawn } from "node:child_process";
import { join } from "node:path";
import type { Command } from "commander";
import { startViewer } from "../../viewer/server/server.ts";
import { fillDemo } from "../history/scenario/demo.ts";
import { scratchFolder } from "../history/scratch.ts";
import { anyHostWith, historyPaths } from "../hosts/list.ts";
import { draftsIn } from "../hosts/status/read.ts";
import { verdictOf } from "../runtime/report/verdict.ts";
import { systemClock } from "../store/clock.ts";
import { evidenceFiles } from "../store/evidence.ts";
import { sizeOf } from "../store/files.ts";
import { globalFolder, JOURNAL_FILE } from "../store/home.ts";
import { type Project, Projects } from "../store/projects.ts";
import { canAsk } from "./asking.ts";
import { type Context, subcommand, wholeNumber } from "./context.ts";
import { type ClosingReport, closingReportOf, learnFrom, mayFileAll } from "./history.ts";
import { asTyped, installOffer } from "./install-offer.ts";
import { offerPacks } from "./packs-offer.ts";
import { bold, prose, warn, write } from "./print.ts";
import { nextCommand, reportHere } from "./report.ts";

const DEFAULT_PORT = 4747;

interface ServeOptions {
  port: number;
  open: boolean;
  demo?: boolean;
  page?: "report" | undefined;
}

function openBrowser(url: string): void {
  const command = ({ darwin: "open", win32: "explorer" } as Record<string, string>)[process.platform] ?? "xdg-open";
  // Without a desktop there is nothing to open, and the address has been printed.
  spawn(command, [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

/** Serves until the user ends it. */
async function serve(
  context: Context,
  project: Project,
  { open, ...options }: ServeOptions,
  lines: string[] = [],
): Promise<void> {
  const { port } = options;
  context.settings(project.root);
  const ended = new Promise((resolve) => {
    // A Ctrl-C comes twice: from the terminal, and from the launcher.
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
  const viewer = await startViewer({
    ...options,
    home: context.home,
    project,
    openStore: (one) => context.storeOf(one),
  });
  if (port !== 0 && viewer.port !== port) warn(`port ${port} is taken, so the viewer is on port ${viewer.port}`);
  context.print({ url: viewer.url }, () => [
    ...lines,
    `The viewer is at ${bold(viewer.url)}`,
    "Press Ctrl-C to stop it.",
  ]);
  if (open) openBrowser(viewer.launchUrl);
  await ended;
  await viewer.stop();
}

const withServeOptions = (command: Command): Command =>
  command
    .option("--port <n>", "the port; if it is taken, another is picked", wholeNumber(0, 65_535), DEFAULT_PORT)
    .option("--no-open", "do not open a browser");

/** In a directory that hardwon knows nothing about, the project with the most to review is the one to show. */
function firstProject(context: Context): Project {
  const here = context.project("read");
  const known = new Projects(context.home).all();
  if (context.namedDirectory !== undefined || known.length === 0 || known.some(({ id }) => id === here.id))
    return context.project("write");
  return busiestOf(context, known) ?? here;
}

/** Among equals, the first. No project's own settings are read, so that a bad one does not keep the others from being shown. */
function busiestOf(context: Context, projects: Project[]): Project | undefined {
  const options = { home: context.home, settings: context.settings(), clock: systemClock };
  const counted = projects.map((project) => ({ project, drafts: draftsIn({ ...options, project }) }));
  return counted.sort((a, b) => b.drafts - a.drafts)[0]?.project;
}

const holdsAnything = (folder: string): boolean =>
  sizeOf(join(folder, JOURNAL_FILE)) > 0 || evidenceFiles(folder).length > 0;

/** The project that `start` opens on when it has learned nothing, or nothing if the store is empty. It is mostly run in a clone, which is not the user's work. */
function startingProject(context: Context): Project | undefined {
  const here = context.project("read");
  const used = new Projects(context.home).all().filter(({ folder }) => holdsAnything(folder));
  if (used.length === 0 && !holdsAnything(globalFolder(context.home))) return undefined;
  if (used.length === 0 || context.namedDirectory !== undefined) return context.project("write");
  const others = used.filter(({ id }) => id !== here.id);
  return busiestOf(context, others.length < used.length ? [here, ...others] : others);
}

/** Prints the verdict and its next step. The packs are offered only where they are that step, so that nothing competes with it. */
async function tellVerdict(context: Context, { project, report, lines }: ClosingReport): Promise<void> {
  const tellNext = (command: string | undefined): void =>
    context.print(undefined, () =>
      command ? `Next: use the viewer, or run ${bold(asTyped(command, process.env))}` : [],
    );
  context.print(undefined, () => lines);
  if (report.step?.action !== "enable" || !canAsk(context) || !(await offerPacks(context, project, report.step.packs)))
    return tellNext(nextCommand(context, report));
  using store = context.storeOf(project);
  const now = reportHere(store);
  context.print(undefined, () => prose(verdictOf(now).advice));
  tellNext(nextCommand(context, now));
}

async function start(context: Context, paths: string[], options: ServeOptions): Promise<void> {
  const { learned, stores = [] } = paths.length > 0 ? learnFrom(context, paths) : {};
  const noHistory = `No history of ${anyHostWith("history")} was found`;
  // With the viewer's address below it, a screen has room for one draft.
  const closing = learned && closingReportOf(learned, stores, 1);
  for (const store of stores) store.close();
  if (closing) {
    if (!context.json) await tellVerdict(context, closing);
    return serve(context, closing.project, { ...options, page: learned.sessions > 0 ? "report" : undefined });
  }
  const own = startingProject(context);
  if (own && !context.json) context.print(undefined, () => `${noHistory}. This is what your store already holds.`);
  await offerPacks(context, own);
  if (own) return serve(context, own, options);

  using scratch = scratchFolder();
  context.home = scratch.path;
  const project = new Projects(scratch.path).openGone(fillDemo(scratch.path), undefined);
  await serve(context, project, { ...options, demo: true }, [
    `${noHistory}, so this is a demo from the bundled scenarios. Nothing is kept.`,
  ]);
}

export function addViewerCommands(program: Command, context: Context): void {
  withServeOptions(
    subcommand(program, "viewer", "review drafts and memories in the browser", "viewer --port 5000 --no-open"),
  ).action(async (options: ServeOptions) => {
    context.requirePerson();
    await serve(context, firstProject(context), options);
  });

  const about =
    "learn from your history and open the viewer on the report; with no history and an empty store, show a throw-away demo";
  withServeOptions(subcommand(program, "start", about, "start")).action(async (options: ServeOptions) => {
    context.requirePerson();
    const paths = historyPaths(process.env);
    if (!(await mayFileAll(context, paths))) return;
    await start(context, paths, options);
    if (context.json) return;
    for (const line of installOffer(process.env, context.directory)) write(`${line}\n`);
  });
}
