import type { Env } from "../store/home.ts";
import type { Headless } from "./headless.ts";
import type { HistoryReader } from "./recorded.ts";

/** All that the command line knows of one host. A command leaves out the hosts that lack the part it needs. */
export interface Host {
  /** As it is typed: `hardwon install NAME`. */
  name: string;
  /** As it stands in a sentence. */
  title: string;
  /** Its own folder in a project, in which it looks for `skills/`. */
  folder?: string;
  /** For `learn` and `backtest`. */
  history?: HostHistory;
  /** For finding it on the PATH. With `offline` in its environment, `--version` does not reach the network. */
  program?: { command: string; offline: Env };
  /** For `install` and `uninstall`. */
  installer?: Installer;
  /** For `status`. */
  plugins?: {
    /** The names under which its plugins leave signs of life, oldest first, each with the oldest version of the host that it works in. */
    oldest: Record<string, string>;
    /** The one that a version loads, if there are several. */
    forVersion?(version: string): string;
    /** What to do when it is installed and did not load, if installing again is not the likeliest cure. */
    cure?: string;
  };
  /** For `draft` and `improve`, which also need `program`. */
  headless?: {
    /** Globs for the files of a project that go into its prompt, beside `AGENTS.md` and skills. */
    promptFiles: string[];
    /** Where it looks for instructions and skills, if not in `AGENTS.md` and `.agents/skills`. */
    reads?: { file: string; skills: string };
    /** What a person does to log in, to follow "To log in,". */
    login: string;
    /** Asking for the version starts the host, so it is left to those that need it. */
    runner(version: () => string): Headless;
  };
  /** For `install`: the files below `src/` that it loads as bundles, unless that is its `plugin.ts` on hardwon's Bun. */
  bundles?: { entries: string[]; on: "node" | "its own Bun" };
  /** Variables that are set in its agent's shells, and not in a person's. With any, the command line refuses all that amounts to approval. */
  agentVariable?: string | string[];
}

export interface HostHistory {
  /** The files and folders where it may keep sessions on this machine. */
  paths(env: Env): string[];
  /** Of a session that two of them find in one place, the first one's is used. */
  readers: HistoryReader[];
  /** What it prints before an export, which a redirection may have caught. */
  banner?: RegExp;
  /** Tells a session that is too damaged to read from the other JSON that it keeps beside them. */
  resembles(value: unknown): boolean;
}

/** Where the plugin is installed: for the project at `root` or, without one, for every project. */
export interface InstallScope {
  env: Env;
  root?: string | undefined;
}

/** One planned step, shown as the change to a file. `undefined` is a file that is not there. */
export interface ConfigChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
  apply(): void;
}

/** A host's own way of installing. Planning writes nothing, and throws a `Refusal` at a config that it cannot use. */
export interface Installer {
  /** The files that can name the plugin, whether or not they exist. */
  configs(scope: InstallScope): string[];
  /** How one of them names it, if it does. `broken` is a copy that is gone, and `outdated` an entry that `install` would now write otherwise. */
  entryIn(config: string): { spec: string; broken: boolean; outdated?: boolean } | undefined;
  /** A step that changes nothing stands for "already installed". `home` is the store. */
  planInstall(scope: InstallScope, home: string): ConfigChange[];
  planUninstall(scope: InstallScope, home: string): ConfigChange[];
  /** What the user must still do after installing. */
  advice?(scope: InstallScope): string[];
}
