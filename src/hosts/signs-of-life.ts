import { join } from "node:path";
import { JsonFolder } from "../store/json-folder.ts";

/** Set in the agent's shells. With it, the CLI refuses all that amounts to approval. */
export const AGENT_MARKER = "HARDWON_AGENT";

/** The plugin's signs of life in one host. A plugin that fails to load is silent, so `status` looks for these. */
export interface SignsOfLife {
  version?: string | undefined;
  loaded?: string | undefined;
  /** When it last wrote these. A session that started later has not had the plugin. */
  seen?: string | undefined;
  lastResult?: string | undefined;
  /** The latest error in a hook since the plugin was loaded. */
  fault?: { ts: string; hook: string; message: string } | undefined;
}

export const signsOfLife = (home: string): JsonFolder<SignsOfLife> => new JsonFolder(join(home, "hosts"));
