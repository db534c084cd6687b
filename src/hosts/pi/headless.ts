import { z } from "zod";
import { textOf } from "../actions.ts";
import { type Headless, type HeadlessEvent, PLAIN_SYSTEM } from "../headless.ts";
import { resultOf } from "./calls.ts";

const TOOLS: Record<string, string> = { shell: "bash", glob: "find" };
/** Extensions still load, since one may be what provides the model. */
const BARE = [
  ...["--no-tools", "--no-mcp", "--no-skills", "--no-prompt-templates", "--no-context-files", "--no-approve"],
  ...["--system-prompt", PLAIN_SYSTEM],
];

const lineSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("tool_execution_start"), toolCallId: z.string(), args: z.unknown() }),
  z.object({
    type: z.literal("tool_execution_end"),
    toolCallId: z.string(),
    toolName: z.string(),
    result: z.object({ content: z.unknown() }),
    isError: z.boolean(),
  }),
  z.object({
    type: z.literal("message_end"),
    message: z.object({
      role: z.literal("assistant"),
      content: z.unknown(),
      errorMessage: z.string().optional(),
      usage: z
        .object({ cost: z.object({ total: z.number() }) })
        .optional()
        .catch(undefined),
    }),
  }),
]);

export const piHeadless: Headless = {
  command({ model, tools }) {
    const limits = tools ? ["--no-mcp", "--tools", tools.map((tool) => TOOLS[tool] ?? tool).join(",")] : [];
    // A worktree is a place that pi has never been asked to trust, and it would leave the project's skills out.
    const access = tools?.length === 0 ? BARE : ["--approve", ...limits];
    return { args: ["--mode", "json", "--no-session", ...(model ? ["--model", model] : []), ...access], env: {} };
  },

  reader(cwd) {
    const running = new Map<string, { input: unknown; started: number }>();
    return (raw): HeadlessEvent[] => {
      const line = lineSchema.safeParse(raw).data;
      if (line?.type === "tool_execution_start")
        running.set(line.toolCallId, { input: line.args, started: Date.now() });
      if (line?.type === "tool_execution_end") {
        const { toolCallId: call, toolName: tool, result, isError } = line;
        const { input, started = Date.now() } = running.get(call) ?? {};
        const head = { call, tool, started, ended: Date.now(), cwd };
        return [{ type: "result", result: resultOf(head, { input, content: result.content, isError }) }];
      }
      if (line?.type !== "message_end") return [];
      const { content, errorMessage, usage } = line.message;
      const said: HeadlessEvent = errorMessage
        ? { type: "error", text: errorMessage }
        : { type: "text", text: textOf(content) };
      return [said, { type: "cost", usd: usage?.cost.total ?? 0 }];
    };
  },
};
