import { statSync } from "node:fs";
import { sep } from "node:path";
import { commandLine, minute, unbroken } from "../../prompt/words.ts";
import { isoTime } from "../../store/clock.ts";
import { type Env, storeHome } from "../../store/home.ts";
import type { Host } from "../host.ts";
import { hostsWith } from "../list.ts";
import { type HostName, type SignsOfLife, signsOfLife } from "../signs-of-life.ts";
import { sessionAfter } from "./missed-session.ts";
import { findProgram, versionOf } from "./programs.ts";

export interface HostStatus extends SignsOfLife {
  host: HostName;
  program: string;
  /** Where it is on the PATH. */
  path: string | undefined;
  /** The config file that names the plugin. */
  config?: string;
  /** Set if the config names a folder that is gone, with the command that mends it. */
  broken?: { spec: string; mend: string };
  /** Set if the config has the hooks of another version, to the command that renews them. */
  outdated?: string;
  /** Set if the host is too old, to the oldest version that works. */
  needs?: string | undefined;
  /** A session in the host's history in which the plugin should have loaded, and did not. */
  missed?: { started: string; directory: string; mend: string };
}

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
    const known = plugins.names.map((host) => ({
      host,
      signs: attempt("The store", () => signsOfLife(storeHome(env)).read(host)),
    }));
    const seen = Math.max(...known.map(({ signs }) => lastSign(signs)));
    const installed = configOf(descriptor, { env, root, seen }, attempt);
    // With no version to go by, it is the newest plugin that has been loaded.
    const inUse = version ? plugins.forVersion(version) : (known.findLast(({ signs }) => signs) ?? known.at(-1))?.host;
    return known.flatMap(({ host, signs }): HostStatus | [] => {
      const status = { host, program, ...installed, ...signs };
      if (host !== inUse || !(path || installed.config)) return signs ? { ...status, path: undefined } : [];
      const oldest = plugins.oldest[host];
      const needs = version && oldest && isOlder(version, oldest) ? oldest : undefined;
      return { ...status, path, version: version ?? signs?.version, needs };
    });
  });
}

/** Why the plugin does not work in some hosts. An old host that the user has passed over for another is no problem. */
export function hostProblems(hosts: HostStatus[]): string[] {
  const isInstalled = hosts.some(({ config }) => config);
  const problems = hosts.flatMap(({ program, version, config, broken, outdated, needs, missed }) => {
    if (broken) return `${config} names ${broken.spec}, which does not exist.`;
    if (needs && (config || !isInstalled))
      return `${program} ${version} is too old: hardwon needs ${needs} or newer. Upgrade ${program}.`;
    if (outdated)
      return `${config} has the hooks of another version of hardwon, so some lessons may not act. Run \`${outdated}\` again.`;
    if (!missed) return [];
    const session = `${program}'s session of ${minute(missed.started)} UTC in ${unbroken(missed.directory)}`;
    const cure = hostsWith("plugins").find(({ name }) => name === program)?.plugins.cure;
    return `${config} names the plugin, but it did not load in ${session}. ${cure ?? `Run \`${missed.mend}\`, and start ${program} again.`}`;
  });
  return [...new Set(problems)];
}
