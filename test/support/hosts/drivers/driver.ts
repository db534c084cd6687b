import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Needs } from "../../programs.ts";
import type { Env } from "../process.ts";
import type { Call, ToolCall } from "../script.ts";
import type { Wire } from "../wire.ts";

/** The provider under which every host knows the scripted model. */
export const PROVIDER = "scripted";

export interface Setup {
  modelUrl: string;
  /** The first is the host's default. */
  modelIds: [string, ...string[]];
  plugin?: { spec: string; options?: Record<string, unknown> };
  /** Laid over the top-level keys of the host's main config file. */
  config?: Record<string, unknown>;
}

export interface Turn {
  directory: string;
  /** As `provider/id`. */
  model: string;
  resume?: string;
  serverUrl?: string;
}

/** All that differs from one host to the next. */
export interface Driver {
  /** The name that a user types. */
  binName: string;
  /** What that name runs. A part is missing when it is not installed. */
  command(): Needs;
  /** Other programs that the host needs on PATH. */
  needs: string[];
  /** Switches off whatever the host would otherwise fetch or send. */
  env: Env;
  /** The variables that depend on its home or on the model's address. */
  envIn?(home: string, setup: Setup): Env;
  /** The API that it speaks to a model, if not Chat Completions. */
  wire?: Wire;
  /** For a host that gives its usual tools only to a model that it knows. */
  defaultModel?: string;
  /** For a host whose config cannot name a package: its name in `hardwon install NAME --global`, which sets it up. */
  installAs?: string;
  /** Files to write before the first run, by their path under HOME. What is no string is written as JSON. */
  files(setup: Setup, home: string): Record<string, unknown>;
  /** The arguments of a headless turn, but for the prompt. */
  runArgs(turn: Turn): string[];
  /** The arguments that start a server on loopback, for a host that has one. */
  serveArgs?: string[];
  /** Captures the session's id in the headless output. */
  sessionId: RegExp;
  translate(call: Call, directory: string): ToolCall;
}

/** The path of a file that the set-up script installs, if it has. */
export function pinned(path: string): string | undefined {
  const file = join(import.meta.dir, "../pinned/node_modules", path);
  return existsSync(file) ? file : undefined;
}
