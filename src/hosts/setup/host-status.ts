import { commandLine } from "../../prompt/words.ts";
import { type Env, storeHome } from "../../store/home.ts";
import type { Host } from "../host.ts";
import { hostsWith } from "../list.ts";
import { type HostName, type SignsOfLife, signsOfLife } from "../signs-of-life.ts";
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
}

/** Runs one check. What it throws is a problem to report, never a reason to report nothing. */
export type Attempt = <T>(what: string, check: () => T) => T | undefined;

function configOf(
  { name, installer }: Host,
  env: Env,
  root: string,
  attempt: Attempt,
): Pick<HostStatus, "config" | "broken"> {
  if (!installer) return {};
  const globals = installer.configs({ env });
  for (const config of [...installer.configs({ env, root }), ...globals]) {
    const entry = attempt(`${name}'s config`, () => installer.entryIn(config));
    if (!entry) continue;
    const mend = commandLine("install", name, ...(globals.includes(config) ? ["--global"] : []));
    return entry.broken ? { config, broken: { spec: entry.spec, mend } } : { config };
  }
  return {};
}

/** Each host that is on the PATH, has the plugin in its config, or has ever loaded it. */
export function hostsOf(env: Env, root: string, askVersions: boolean, attempt: Attempt): HostStatus[] {
  return hostsWith("plugins").flatMap((descriptor) => {
    const { name: program, plugins } = descriptor;
    const path = findProgram(descriptor, env);
    const version = path && askVersions ? versionOf(descriptor, path, env) : undefined;
    const installed = configOf(descriptor, env, root, attempt);
    const known = plugins.names.map((host) => ({
      host,
      signs: attempt("The store", () => signsOfLife(storeHome(env)).read(host)),
    }));
    // With no version to go by, it is the newest plugin that has been loaded.
    const inUse = version ? plugins.forVersion(version) : (known.findLast(({ signs }) => signs) ?? known.at(-1))?.host;
    return known.flatMap(({ host, signs }): HostStatus | [] => {
      const status = { host, program, ...installed, ...signs };
      if (host === inUse && (path || installed.config)) return { ...status, path, version: version ?? signs?.version };
      return signs ? { ...status, path: undefined } : [];
    });
  });
}
