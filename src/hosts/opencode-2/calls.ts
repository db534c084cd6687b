import { z } from "zod";
import type { ToolResult } from "../../read/call.ts";
import { Recent } from "../../store/recent.ts";
import { actionOf, type CallHead, statusOfError, textOf } from "../actions.ts";

/** How a call ended, in a hook and in the history alike. */
export const outcomeSchema = z.object({
  input: z.unknown().optional(),
  content: z.unknown().optional(),
  metadata: z.object({ exit: z.number().nullish().catch(null), shellID: z.string().optional() }).nullish(),
  error: z.object({ message: z.string() }).optional(),
});
type CallOutcome = z.infer<typeof outcomeSchema>;

/** What the host adds to a command's own output. */
const TRAILER = /\n+Exited with code \d+(?=\n|$)/;

export function resultOf(call: CallHead, { input, content, metadata, error }: CallOutcome): ToolResult {
  const output = error?.message ?? textOf(content).replace(TRAILER, "\n");
  const action = actionOf(call.tool, input, output, metadata?.exit ?? null);
  return { ...call, action, status: error ? statusOfError(output) : "done", output };
}

/** The message by which a command that went to the background reports its end. */
export const noticeSchema = z.object({
  text: z.string(),
  metadata: z.object({ source: z.literal("shell"), shellID: z.string(), exit: z.number().nullish() }),
});

/** Commands that run in the background. Each counts once, when its end is reported. */
export class BackgroundCommands {
  readonly #running = new Recent<{ call: CallHead; input: unknown; session: string }>();

  /** Takes a call if it only started a command. */
  hold(call: CallHead, { input, content, metadata }: CallOutcome, session = ""): boolean {
    if (call.tool !== "shell" || typeof metadata?.exit === "number") return false;
    const id = metadata?.shellID ?? /^Command moved to the background \(shell ID: (\w+)\)/m.exec(textOf(content))?.[1];
    if (!id) return false;
    this.#running.set(id, { call, input, session });
    return true;
  }

  finish(
    { text, metadata }: z.infer<typeof noticeSchema>,
    ended: number,
  ): { result: ToolResult; session: string } | undefined {
    const held = this.#running.take(metadata.shellID);
    if (!held) return undefined;
    const content = text.replace(/^<shell [\s\S]*?">\n/, "").replace(/\n<\/shell>\s*$/, "");
    return {
      result: resultOf({ ...held.call, ended }, { input: held.input, content, metadata }),
      session: held.session,
    };
  }
}
