import { type Env, storeHome } from "../../store/home.ts";
import { HOST_NAMES, type HostName, type SignsOfLife, signsOfLife } from "../signs-of-life.ts";
import { entriesIn, readConfig } from "./entries.ts";
import { findProgram, HOST_CONFIGS, hostOfVersion, PROGRAMS, type Program, versionOf } from "./programs.ts";

export interface HostStatus extends SignsOfLife {
  host: HostName;
  program: Program;
  /** Where it is on the PATH. */
  path: string | undefined;
  /** The config file that names the plugin. */
  config?: string;
  /** Set if the config names a folder that is gone, with the command that mends it. */
  broken?: { spec: string; mend: string };
}

/** Runs one check. What it throws is a problem to report, never a reason to report nothing. */
export type Attempt = <T>(what: string, check: () => T) => T | undefined;

function configOf(program: Program, env: Env, root: string, attempt: Attempt): Pick<HostStatus, "config" | "broken"> {
  const globals = HOST_CONFIGS[program].global(env);
  for (const config of [...HOST_CONFIGS[program].project(root), ...globals]) {
    const [entry] = attempt(`${program}'s config`, () => entriesIn(program, config, readConfig(config) ?? "")) ?? [];
    if (!entry) continue;
    const mend = `hardwon install ${program}${globals.includes(config) ? " --global" : ""}`;
    return entry.broken ? { config, broken: { spec: entry.spec, mend } } : { config };
  }
  return {};
}

/** Each host that is on the PATH, has the plugin in its config, or has ever loaded it. */
export function hostsOf(env: Env, root: string, askVersions: boolean, attempt: Attempt): HostStatus[] {
  return PROGRAMS.flatMap((program) => {
    const path = findProgram(program, env);
    const version = path && askVersions ? versionOf(path, env) : undefined;
    const installed = configOf(program, env, root, attempt);
    const known = HOST_NAMES.filter((name) => name.startsWith(program)).map((host) => ({
      host,
      signs: attempt("The store", () => signsOfLife(storeHome(env)).read(host)),
    }));
    // Both opencodes have one name. With no version to go by, it is the newest that has loaded the plugin.
    const inUse = version
      ? hostOfVersion(program, version)
      : (known.findLast(({ signs }) => signs) ?? known.at(-1))?.host;
    return known.flatMap(({ host, signs }): HostStatus | [] => {
      const status = { host, program, ...installed, ...signs };
      if (host === inUse && (path || installed.config)) return { ...status, path, version: version ?? signs?.version };
      return signs ? { ...status, path: undefined } : [];
    });
  });
}
