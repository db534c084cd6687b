import type { Env } from "../../store/home.ts";
import { Recent } from "../../store/recent.ts";
import { type AgentShell, shellOf } from "../look/shell.ts";

/** The agent's shells have the host's variables, and those that plugins add once a command has been let through. */
export class Shells {
  config: { shell?: string; plugin?: unknown[] } | undefined;
  /** What plugins added for the last command in each directory. Those after ours go on to fill the same object. */
  readonly added = new Recent<Env>(64);

  at(cwd: string): AgentShell {
    const program = this.config?.shell ?? process.env.SHELL;
    const added = this.added.get(cwd);
    // The host passes over fish and nu.
    const shell = shellOf({ ...process.env, ...added }, /(?:fish|nu)$/.test(program ?? "") ? undefined : program);
    return added || this.config?.plugin?.length === 1 ? shell : { kind: shell.kind };
  }
}
