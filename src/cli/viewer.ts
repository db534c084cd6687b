import { spawn } from "node:child_process";
import type { Command } from "commander";
import { startViewer } from "../../viewer/server/server.ts";
import { fillDemo } from "../history/scenario/demo.ts";
import { scratchFolder } from "../history/scratch.ts";
import { anyHostWith, historyPaths } from "../hosts/list.ts";
import { type Project, Projects } from "../store/projects.ts";
import { type Context, subcommand, wholeNumber } from "./context.ts";
import { busiestFirst, learnedLines, learnFrom, mayFileAll } from "./history.ts";
import { bold, warn } from "./print.ts";

const DEFAULT_PORT = 4747;

interface ServeOptions {
  port: number;
  open: boolean;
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
  { port, open }: ServeOptions,
  lines: string[] = [],
): Promise<void> {
  context.settings(project.root);
  const ended = new Promise((resolve) => {
    // A Ctrl-C comes twice: from the terminal, and from the launcher.
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
  const viewer = await startViewer({ home: context.home, project, port, openStore: (one) => context.storeOf(one) });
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
  const stores = known.map((project) => context.storeOf(project));
  const [busiest] = busiestFirst(stores);
  for (const store of stores) store.close();
  return busiest?.project ?? here;
}

export function addViewerCommands(program: Command, context: Context): void {
  withServeOptions(
    subcommand(program, "viewer", "review drafts and memories in the browser", "viewer --port 5000 --no-open"),
  ).action(async (options: ServeOptions) => {
    context.requirePerson();
    await serve(context, firstProject(context), options);
  });

  const about = "learn from your history and open the viewer; with no history, show a throw-away demo";
  withServeOptions(subcommand(program, "start", about, "start")).action(async (options: ServeOptions) => {
    context.requirePerson();
    const paths = historyPaths(process.env);
    if (!(await mayFileAll(context, paths))) return;
    const { learned, stores = [] } = paths.length > 0 ? learnFrom(context, paths) : {};
    const [busiest] = busiestFirst(stores);
    if (learned && busiest) {
      const lines = [...learnedLines(learned, stores), ""];
      for (const store of stores) store.close();
      return serve(context, busiest.project, options, lines);
    }
    using scratch = scratchFolder();
    context.home = scratch.path;
    const project = new Projects(scratch.path).openGone(fillDemo(scratch.path), undefined);
    const notice = `No history of ${anyHostWith("history")} was found, so this is a demo from the bundled scenarios. Nothing is kept.`;
    await serve(context, project, options, [notice]);
  });
}
