import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { parse as parseShell } from "unbash";
import { z } from "zod";
import type { Action } from "../../read/call.ts";
import type { Env } from "../../store/home.ts";
import type { CallEnding } from "../actions.ts";
import type { Headless, HeadlessEvent } from "../headless.ts";
import { textAt } from "../look/shell.ts";
import { commandLine } from "./calls.ts";
import { codexHome } from "./home.ts";
import { editOf } from "./items.ts";

const off = (...features: string[]): string[] => features.map((name) => `features.${name}=false`);
/** Codex has no list of the tools to offer, so each is switched off by itself. */
const NO_EXTRAS = [
  ...off("hooks", "plugins", "apps", "multi_agent", "multi_agent_v2", "memories", "goals", "sleep_tool"),
  ...off("view_image", "image_generation", "browser_use", "computer_use"),
  ...["agents.enabled=false", "tools.experimental_request_user_input.enabled=false", 'web_search="disabled"'],
];
/** The newer models are offered `exec` whatever is set. Without its host, it runs no script. */
const NO_TOOLS = [...off("shell_tool", "unified_exec", "code_mode_host"), "skills.include_instructions=false"];
const WRITING = ["edit", "write", "shell"];

const itemSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("agent_message"), id: z.string(), text: z.string() }),
  z.object({
    type: z.literal("command_execution"),
    id: z.string(),
    status: z.string(),
    command: z.string(),
    aggregated_output: z.string(),
    exit_code: z.number().nullable(),
  }),
  z.object({
    type: z.literal("file_change"),
    id: z.string(),
    status: z.string(),
    changes: z.array(z.object({ path: z.string(), kind: z.string() })),
  }),
]);
const lineSchema = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["item.started", "item.completed"]), item: itemSchema }),
  z.object({ type: z.literal("error"), message: z.string() }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);
type CallItem = Exclude<z.infer<typeof itemSchema>, { type: "agent_message" }>;

/** Overrides are merged into the config, so an empty table would leave the servers on. */
function noServers(env: Env): string[] {
  try {
    const names = Object.keys(parseToml(textAt(join(codexHome(env), "config.toml"))).mcp_servers ?? {});
    return [`mcp_servers={${names.map((name) => `${JSON.stringify(name)}={enabled=false}`).join(",")}}`];
  } catch {
    // Codex itself says what is wrong with its config.
    return [];
  }
}

/** The stream has the shell's arguments, quoted into one line. */
function typed(line: string): string {
  const command = parseShell(line).commands[0]?.command;
  if (command?.type !== "Command" || !command.name) return line;
  return commandLine(
    [command.name, ...command.suffix].flatMap((word) =>
      "value" in word && typeof word.value === "string" ? word.value : [],
    ),
  );
}

function endingOf(item: CallItem): CallEnding & { tool: string } {
  const ended = item.status === "declined" ? "aborted" : "done";
  if (item.type === "command_execution") {
    const action: Action = { kind: "shell", command: typed(item.command), exit: item.exit_code };
    return { tool: "exec_command", action, status: ended, output: item.aggregated_output };
  }
  const changes = Object.fromEntries(item.changes.map(({ path, kind }) => [path, { type: kind }]));
  const status = item.status === "failed" ? "thrown" : ended;
  return { tool: "apply_patch", action: editOf({ status: item.status, changes }), status, output: "" };
}

export const codexHeadless: Headless = {
  command({ model, tools }, env) {
    const writes = !tools || tools.some((tool) => WRITING.includes(tool));
    const settings = tools ? [...NO_EXTRAS, ...noServers(env), ...(tools.length === 0 ? NO_TOOLS : [])] : [];
    return {
      args: [
        ...["exec", "--json", "--ephemeral", "--skip-git-repo-check"],
        // A rule that allows a command runs it outside the sandbox.
        ...(writes ? ["--sandbox", "workspace-write"] : ["--sandbox", "read-only", "--ignore-rules"]),
        ...(model ? ["--model", model] : []),
        ...settings.flatMap((setting) => ["-c", setting]),
      ],
      env: {},
    };
  },

  reader(cwd) {
    const starts = new Map<string, number>();
    return (raw): HeadlessEvent[] => {
      const line = lineSchema.safeParse(raw).data;
      if (!line) return [];
      if (line.type === "error") return [{ type: "retry", text: line.message }];
      if (line.type === "turn.failed") return [{ type: "error", text: line.error.message }];
      const { item } = line;
      if (line.type === "item.started") {
        starts.set(item.id, Date.now());
        return [];
      }
      if (item.type === "agent_message") return [{ type: "text", text: item.text }];
      const times = { started: starts.get(item.id) ?? Date.now(), ended: Date.now() };
      return [{ type: "result", result: { call: item.id, cwd, ...times, ...endingOf(item) } }];
    };
  },
};
