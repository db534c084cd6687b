import { statSync } from "node:fs";
import { sep } from "node:path";
import { commandLine } from "../../prompt/words.ts";
import { isoTime } from "../../store/clock.ts";
import { type Env, storeHome } from "../../store/home.ts";
import type { Host } from "../host.ts";
import { hostsWith } from "../list.ts";
import { findProgram, versionOf } from "../setup/programs.ts";
import { type SignsOfLife, signsOfLife } from "../signs-of-life.ts";
import { sessionAfter } from "./missed-session.ts";
import type { HostStatus } from "./model.ts";

/** Runs one check. What it throws is a problem to report, never a reason to report nothing. */
export type Attempt = <T>(what: string, check: () => T) => T | undefined;

/** `seen` is the time of the plugin's last sign of life. */
function configOf(
  { name, installer, history }: Host,
  { env, root, seen }: { env: Env; root: string; seen: number },
  attempt: Attempt,
): Pick<HostStatus, "config" | "broken" | "outdated" | "missed"> {
  if (!installer) return {};
  const globals = installer.configs({ env });
  for (const config of [...installer.configs({ env, root }), ...globals]) {
    const entry = attempt(`${name}'s config`, () => installer.entryIn(config));
    if (!entry) continue;
    const isGlobal = globals.includes(config);
    const mend = commandLine("install", name, ...(isGlobal ? ["--global"] : []));
    if (entry.broken) return { config, broken: { spec: entry.spec, mend } };
    if (entry.outdated) return { config, outdated: mend };
    // Only since the config last changed is the entry known to have been in it.
    const since = Math.max(statSync(config).mtimeMs, seen);
    const applies = (directory: string): boolean => isGlobal || `${directory}${sep}`.startsWith(`${root}${sep}`);
    const session = history && sessionAfter(history, env, since, applies);
    if (!session) return { config };
    // From below the root, a host may not read the project's config.
    const cure = isGlobal || session.directory === root ? mend : commandLine("install", name, "--global");
    return { config, missed: { started: isoTime(session.started), directory: session.directory, mend: cure } };
  }
  return {};
}

/** A build from source calls itself 0.0.0, whatever its age. */
const isOlder = (version: string, than: string): boolean =>
  !version.startsWith("0.0.0") && version.localeCompare(than, "en", { numeric: true }) < 0;

const lastSign = ({ seen, lastResult, loaded }: SignsOfLife = {}): number =>
  Date.parse(seen ?? lastResult ?? loaded ?? "") || 0;

/** Each host that is on the PATH, has the plugin in its config, or has ever loaded it. */
export function hostsOf(env: Env, root: string, askVersions: boolean, attempt: Attempt): HostStatus[] {
  return hostsWith("plugins").flatMap((descriptor) => {
    const { name: program, plugins } = descriptor;
    const path = findProgram(descriptor, env);
    const version = path && askVersions ? versionOf(descriptor, path, env) : undefined;
    const known = Object.keys(plugins.oldest).map((host) => ({
      host,
      signs: attempt("The store", () => signsOfLife(storeHome(env)).read(host)),
    }));
    const seen = Math.max(...known.map(({ signs }) => lastSign(signs)));
    const installed = configOf(descriptor, { env, root, seen }, attempt);
    // With no version to go by, it is the newest plugin that has been loaded.
    const inUse =
      (version && plugins.forVersion?.(version)) || (known.findLast(({ signs }) => signs) ?? known.at(-1))?.host;
    return known.flatMap(({ host, signs }): HostStatus | [] => {
      const status = { host, program, ...installed, ...signs };
      if (host !== inUse || !(path || installed.config)) return signs ? { ...status, path: undefined } : [];
      const oldest = plugins.oldest[host];
      const needs = version && oldest && isOlder(version, oldest) ? oldest : undefined;
      return { ...status, path, version: version ?? signs?.version, needs };
    });
  });
}
