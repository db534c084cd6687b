import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Host, type HostName, openHost } from "../test/support/hosts/host.ts";
import type { Step } from "../test/support/hosts/script.ts";
import { bundleBuilt, type Figure, inPairs, ratio } from "./measure.ts";
import { hintAt, rewriteAt } from "./preventing.ts";

const HOSTS: Partial<Record<HostName, { label: string; atMost: number }>> = {
  "claude-code": { label: "Claude Code", atMost: 1.3 },
  codex: { label: "Codex, up to its last request", atMost: 1.15 },
  "pi-node": { label: "pi", atMost: 1.15 },
  "opencode-1": { label: "opencode 1", atMost: 1.05 },
};
const ROUND: Step[] = [
  { read: "state.txt" },
  { shell: "git status --short" },
  { write: "state.txt", content: "broken\n" },
  { shell: "make test" },
  { edit: "state.txt", from: "broken", to: "fixed" },
  { shell: "make test" },
];
const SESSION = Array.from({ length: 5 }, () => ROUND).flat();
const LESSONS = Array.from({ length: 25 }, (_, at) => [rewriteAt(at), hintAt(at)]).flat();

/** The scripted model answers at once, so this is the plugin's share at its very largest. */
export async function inHost(scratch: string, names = Object.keys(HOSTS), pairs = 31): Promise<Figure[]> {
  const project = join(scratch, "project");
  mkdirSync(project);
  writeFileSync(join(project, "Makefile"), "test:\n\t@grep -q fixed state.txt\n");
  writeFileSync(join(project, "state.txt"), "fixed\n");
  execFileSync("git", ["init", "--quiet"], { cwd: project });
  const figures: Figure[] = [];
  for (const name of names) figures.push(await compare(name as HostName, project, pairs));
  return figures;
}

/** Every pack with its rewrites, and 50 active lessons. */
async function teach(host: Host, project: string): Promise<void> {
  const file = join(host.home, "lessons.yaml");
  writeFileSync(file, JSON.stringify(LESSONS));
  for (const args of [
    ["enable", "--all", "--rewrites"],
    ["add", file],
  ]) {
    const { exitCode, stderr } = await host.hardwon(project, ["lessons", ...args]);
    if (exitCode !== 0) throw new Error(`The store could not be set up: ${stderr}`);
  }
}

async function compare(name: HostName, project: string, count: number): Promise<Figure> {
  if (!HOSTS[name]) throw new Error(`--hosts takes some of ${Object.keys(HOSTS).join(",")}.`);
  const { label, atMost } = HOSTS[name];
  await using withPlugin = await openHost(name, { plugin: "tarball" });
  await using without = await openHost(name, { plugin: "none" });
  await teach(withPlugin, project);
  const session = (host: Host) => async (): Promise<number> => {
    const started = performance.now();
    let lastRequest = started;
    const noteTime = (): undefined => {
      lastRequest = performance.now();
    };
    const { toolResults, stderr } = await host.run(project, [...SESSION, noteTime]);
    if (toolResults.length !== SESSION.length) throw new Error(`The session ended early: ${stderr}`);
    // With any MCP server, Codex then polls for two seconds a child that it has not reaped.
    return (name === "codex" ? lastRequest : performance.now()) - started;
  };
  // A host's first run makes its database, and the plugin's its bundle.
  await inPairs(1, session(withPlugin), session(without));
  await bundleBuilt(withPlugin.home);
  const pairs = await inPairs(count, session(withPlugin), session(without));
  return ratio(`a 30-call session in ${label}: with the plugin / without`, pairs, "ms", { atMost });
}
