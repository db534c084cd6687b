import { normalPath } from "../../shell/paths.ts";
import { Recent } from "../../store/recent.ts";
import { type AgentShell, shellOf } from "../look/shell.ts";
import type { PluginContext, ShellEvent, ToolEvent } from "./api.ts";

/** A shell has the variables of its session's client and of plugins, which show only once a command has been let through. */
export class Shells {
  readonly #calls = new Recent<ToolEvent>(32);
  readonly #last = new Recent<ShellEvent>(64);
  #isAlone = false;

  /** A server on stdio has one client, whose variables it inherits. With no other plugin, they are the shell's. */
  async learn({ plugin }: PluginContext): Promise<void> {
    if (!process.argv.includes("--stdio")) return;
    this.#isAlone = (await plugin.list()).data.filter(({ source }) => source.type !== "builtin").length === 1;
  }

  expect(call: ToolEvent): void {
    if (call.tool === "shell") this.#calls.set(call.sessionID, call);
  }

  /** The event names no session. Plugins after ours go on to change the same object. */
  note(shell: ShellEvent): void {
    const [call, other] = [...this.#calls].filter(([, { input }]) => Object(input).command === shell.command);
    if (!call || other) return;
    this.#calls.delete(call[0]);
    this.#last.set(`${call[0]} ${normalPath(shell.cwd)}`, shell);
  }

  at(session: string, cwd: string): AgentShell {
    const last = this.#last.get(`${session} ${cwd}`);
    if (last) return shellOf(last.env, last.shell);
    // A plugin cannot read the config, which may name another shell.
    return this.#isAlone ? { ...shellOf(process.env, process.env.SHELL), kind: undefined } : {};
  }
}
