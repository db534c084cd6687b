import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Host, type HostName, openHost } from "../test/support/hosts/host.ts";
import type { Step } from "../test/support/hosts/script.ts";
import { bundleBuilt, type Figure, inPairs, ratio } from "./measure.ts";

const PAIRS = 31;
const ROUND: Step[] = [
  { read: "state.txt" },
  { shell: "git status --short" },
  { write: "state.txt", content: "broken\n" },
  { shell: "make test" },
  { edit: "state.txt", from: "broken", to: "fixed" },
  { shell: "make test" },
];
const SESSION = Array.from({ length: 5 }, () => ROUND).flat();

/** The scripted model answers at once, so this is the plugin's share at its very largest. */
export async function inHost(scratch: string): Promise<Figure[]> {
  const project = join(scratch, "project");
  mkdirSync(project);
  writeFileSync(join(project, "Makefile"), "test:\n\t@grep -q fixed state.txt\n");
  writeFileSync(join(project, "state.txt"), "fixed\n");
  execFileSync("git", ["init", "--quiet"], { cwd: project });
  return [await compare("opencode-1", "opencode 1", project), await compare("pi-node", "pi", project)];
}

async function compare(name: HostName, label: string, project: string): Promise<Figure> {
  await using withPlugin = await openHost(name, { plugin: "tarball" });
  await using without = await openHost(name, { plugin: "none" });
  const session = (host: Host) => async (): Promise<number> => {
    const started = performance.now();
    const { toolResults, stderr } = await host.run(project, SESSION);
    if (toolResults.length !== SESSION.length) throw new Error(`The session ended early: ${stderr}`);
    return performance.now() - started;
  };
  // A host's first run makes its database, and the plugin's its bundle.
  await inPairs(1, session(withPlugin), session(without));
  await bundleBuilt(withPlugin.home);
  const pairs = await inPairs(PAIRS, session(withPlugin), session(without));
  return ratio(`a 30-call session in ${label}: with the plugin / without`, pairs, "ms", { atMost: 1.05 });
}
