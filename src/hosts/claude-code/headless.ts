import { z } from "zod";
import { type Headless, type HeadlessEvent, PLAIN_SYSTEM } from "../headless.ts";
import { blockSchema, resultsIn, type WaitingCalls } from "./history.ts";

const TOOLS: Record<string, string> = {
  read: "Read",
  grep: "Grep",
  glob: "Glob",
  edit: "Edit",
  write: "Write",
  shell: "Bash",
};
/** Nobody is there to be asked, so edits inside the working directory are allowed. The rule covers `Write` too. */
const EDITS_HERE = "Edit(./**)";
/** These need no leave inside the working directory, and naming them would allow them everywhere. */
const FILE_TOOLS = ["Read", "Grep", "Glob", "Edit", "Write"];

const lineSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.enum(["assistant", "user"]),
    message: z.object({ id: z.string().optional(), content: z.array(blockSchema) }),
    tool_use_result: z.unknown().optional(),
  }),
  z.object({
    type: z.literal("system"),
    subtype: z.literal("api_retry"),
    error_status: z.number().nullish(),
    error: z.string().optional(),
  }),
  z.object({
    type: z.literal("result"),
    subtype: z.string(),
    is_error: z.boolean(),
    result: z.string().optional(),
    errors: z.array(z.string()).optional().catch(undefined),
    total_cost_usd: z.number().default(0),
  }),
]);

function accessTo(tools: readonly string[] | undefined): string[] {
  if (!tools) return ["--allowedTools", EDITS_HERE];
  if (tools.length === 0) return ["--safe-mode", "--strict-mcp-config", "--tools", "", "--system-prompt", PLAIN_SYSTEM];
  const names = tools.map((tool) => TOOLS[tool] ?? tool);
  const allowed = [EDITS_HERE, ...names.filter((name) => !FILE_TOOLS.includes(name))];
  return ["--strict-mcp-config", "--tools", names.join(","), "--allowedTools", allowed.join(",")];
}

export const claudeCodeHeadless: Headless = {
  tellsCostLate: true,
  command: ({ model, tools, maxUsd }) => ({
    args: [
      ...["--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence"],
      ...(model ? ["--model", model] : []),
      ...(maxUsd ? ["--max-budget-usd", String(maxUsd)] : []),
      ...accessTo(tools),
    ],
    // Its own memory would get a folder for each throw-away directory.
    env: { DISABLE_AUTOUPDATER: "1", CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1" },
  }),

  reader(cwd) {
    const calls: WaitingCalls = new Map();
    let spent = 0;
    return (raw): HeadlessEvent[] => {
      const line = lineSchema.safeParse(raw).data;
      if (!line) return [];
      if (line.type === "system") return [{ type: "retry", text: [line.error_status, line.error].join(" ") }];
      if (line.type === "result") {
        // A background command's end starts another turn, whose result has the total again.
        const usd = Math.max(line.total_cost_usd - spent, 0);
        spent += usd;
        const said: HeadlessEvent = line.is_error
          ? { type: "error", text: line.result || line.errors?.join(" ") || line.subtype }
          : { type: "text", text: line.result ?? "" };
        return [said, { type: "cost", usd }];
      }
      const said = { message: line.message, timestamp: Date.now(), cwd, toolUseResult: line.tool_use_result };
      return [...resultsIn(said, calls)].map((result) => ({ type: "result", result }));
    };
  },
};
