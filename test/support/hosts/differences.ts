import type { HostName } from "./host.ts";

/** The hosts that load no code of ours. They send hooks to hardwon's MCP server, and give its words to the model as messages. */
export const HOOK_HOSTS: HostName[] = ["claude-code-fallback", "codex"];

/** With its modules off, Claude Code is still Claude Code. */
export const familyOf = (name: string): HostName => name.replace(/-fallback$/, "") as HostName;

/** Each thing that the suites ask of every host but these. docs/hosts.md tells users the same. */
const CANNOT = {
  "keep the digest out of the conversation": ["claude-code", "codex"],
  "give the summariser the handoff": ["codex"],
  "run a command in the background": ["opencode-1", "pi-node", "pi-bun"],
  "start a subagent": ["pi-node", "pi-bun"],
  "hold back the end of a turn": ["opencode-1"],
} satisfies Record<string, HostName[]>;

export const can = (name: HostName, what: keyof typeof CANNOT): boolean => !CANNOT[what].includes(familyOf(name));

const task = { description: "look", prompt: "look" };
/** The call that starts a subagent, which the same script then drives. */
export const SUBAGENT = {
  "opencode-1": { tool: "task", args: { ...task, subagent_type: "general" } },
  "opencode-2": { tool: "subagent", args: { ...task, agent: "general" } },
  "claude-code": { tool: "Agent", args: { ...task, subagent_type: "general-purpose", run_in_background: false } },
  codex: {
    tool: "collaboration.spawn_agent",
    args: { task_name: "look", message: "look", fork_turns: "none", whenSlow: "wait" },
  },
};
