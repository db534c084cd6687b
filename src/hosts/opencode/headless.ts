import { z } from "zod";
import type { ToolResult } from "../../read/call.ts";
import { parseJson } from "../../store/files.ts";
import type { Headless, HeadlessEvent } from "../headless.ts";

const lineSchema = z.object({
  type: z.string(),
  sessionID: z.string().optional(),
  part: z.looseObject({ text: z.string().optional(), cost: z.number().optional() }).optional(),
  error: z.unknown().optional(),
});
/** The rest of an error is the provider's response, with its headers. */
const errorSchema = z
  .union([
    z.object({ message: z.string(), status: z.number().optional() }),
    z
      .object({ data: z.object({ message: z.string(), statusCode: z.number().optional() }) })
      .transform(({ data }) => ({ ...data, status: data.statusCode })),
  ])
  .transform(({ status, message }) => (status ? `${status} ${message}` : message));
const AGENT = "hardwon";

interface Version extends Pick<Headless, "logged"> {
  args: string[];
  /** The config key for agents, and an agent that has only some tools. */
  agentsKey: string;
  limitedTo(tools: readonly string[]): object;
  resultOf(part: unknown, cwd: string): ToolResult | undefined;
}

/** `opencode run`, which both versions print alike but for a tool call. */
export function opencodeHeadless({ args, agentsKey, limitedTo, resultOf, logged }: Version): Headless {
  function eventsOf({ type, part, error }: z.infer<typeof lineSchema>, cwd: string): HeadlessEvent[] {
    if (type === "text") return [{ type, text: part?.text ?? "" }];
    if (type === "error")
      return [{ type, text: errorSchema.safeParse(error).data ?? JSON.stringify(error) ?? "an error" }];
    if (type === "step_finish") return [{ type: "cost", usd: part?.cost ?? 0 }];
    const result = type === "tool_use" ? resultOf(part, cwd) : undefined;
    return result ? [{ type: "result", result }] : [];
  }

  return {
    command({ model, tools }, env) {
      const inherited = z.record(z.string(), z.unknown()).safeParse(parseJson(env.OPENCODE_CONFIG_CONTENT ?? "")).data;
      const config = tools && { ...inherited, [agentsKey]: { [AGENT]: { mode: "primary", ...limitedTo(tools) } } };
      return {
        // With a title given, no model is asked for one.
        args: [
          "run",
          ...args,
          "--format",
          "json",
          "--title",
          tools?.length === 0 ? "hardwon draft" : "hardwon improve",
          ...(model ? ["--model", model] : []),
          ...(tools ? ["--agent", AGENT] : []),
          ...(logged ? ["--print-logs", "--log-level", "ERROR"] : []),
        ],
        env: {
          OPENCODE_DISABLE_AUTOUPDATE: "1",
          OPENCODE_DISABLE_SHARE: "1",
          ...(config && { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) }),
        },
      };
    },

    reader: (cwd) => (raw) => {
      const line = lineSchema.safeParse(raw).data;
      if (!line) return [];
      return line.sessionID ? [{ type: "session", id: line.sessionID }, ...eventsOf(line, cwd)] : eventsOf(line, cwd);
    },

    logged,
    forget: (session) => ["session", "delete", ...args, session],
  };
}
