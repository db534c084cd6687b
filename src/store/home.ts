import { join, resolve } from "node:path";

export type Env = Record<string, string | undefined>;

/** On Windows the hosts go by USERPROFILE, even where a shell such as Git Bash sets HOME. */
export const userHome = (env: Env, platform: string = process.platform): string =>
  (platform === "win32" && env.USERPROFILE) || env.HOME || process.getBuiltinModule("node:os").homedir();
export const dataHome = (env: Env): string => env.XDG_DATA_HOME || join(userHome(env), ".local", "share");
export const configHome = (env: Env): string => env.XDG_CONFIG_HOME || join(userHome(env), ".config");

export const cacheHome = (env: Env): string => env.XDG_CACHE_HOME || join(userHome(env), ".cache");

/** The folder that holds everything that hardwon stores. */
export const storeHome = (env: Env): string => resolve(env.HARDWON_HOME || join(dataHome(env), "hardwon"));

export const aliasTable = (home: string): string => join(home, "projects.logfmt");
export const projectFolder = (home: string, id: string): string => join(home, "projects", id);
export const JOURNAL_FILE = "journal.logfmt";
export const TALLY_FILE = "tally.logfmt";
export const SEEN_FILE = "seen.logfmt";
export const JOURNAL_INDEX = "index.sqlite";
export const EVIDENCE_INDEX = "evidence.sqlite";
export const globalFolder = (home: string): string => join(home, "global");

/** Replaced by every purge, which tells running plugins to drop what they hold in memory. */
export const purgeMarker = (home: string): string => join(home, "purged");

/** How the name of an improve run's throw-away folder starts. Its sessions are experiments, not history. */
export const IMPROVE_SCRATCH = "hardwon-improve-";
