import { z } from "zod";
import type { SessionEvent } from "../../read/call.ts";
import { parseJson } from "../../store/files.ts";
import { optionalText, textOf } from "../actions.ts";
import { resultEvent, timestamp } from "../recorded.ts";
import { commandSchema, fileChangeSchema } from "./items.ts";
import { OpenCalls } from "./open-calls.ts";

export const lineSchema = z.object({ timestamp, type: z.string(), payload: z.looseObject({ type: optionalText }) });
export type RolloutLine = z.infer<typeof lineSchema>;

const callSchema = z.object({ call_id: z.string(), name: z.string(), arguments: optionalText, input: optionalText });
const outputSchema = z.object({ call_id: z.string(), output: z.union([z.string(), z.array(z.unknown())]) });
const endSchema = commandSchema.extend({ call_id: z.string() });
const itemSchema = z.object({ item: z.looseObject({ type: z.string(), id: z.string() }) });
const SHELL = /^<environment_context>[\s\S]*?<shell>([^<]+)</m;
const noSandbox = z.object({ sandbox_policy: z.object({ type: z.literal("danger-full-access") }) });

/** Reads a session's file line by line, for `learn` and for the hooks alike, so that both see the same calls. */
export class Rollout {
  /** A `Stop` hook has made this turn go on. It is `stop_hook_active`, which a hook's entry cannot gain without losing the user's trust. */
  wasHeld = false;
  readonly calls: OpenCalls;
  readonly #damaged: () => void;

  constructor(directory: string, damaged: () => void = () => {}) {
    this.calls = new OpenCalls(directory);
    this.#damaged = damaged;
  }

  /** The events that a line completes. */
  read({ type, payload, timestamp: at }: RolloutLine): SessionEvent[] {
    const { calls } = this;
    switch (payload.type ?? type) {
      case "turn_context":
        calls.cwd = optionalText.parse(payload.cwd) ?? calls.cwd;
        calls.isSandboxed = !noSandbox.safeParse(payload).success;
        break;
      case "message":
        if (payload.role === "user") calls.shell = SHELL.exec(textOf(payload.content))?.[1] ?? calls.shell;
        break;
      case "task_started":
        this.wasHeld = false;
        break;
      case "user_message":
        return [{ type: "turn", at }];
      case "compacted":
        return [{ type: "compaction", at }];
      case "function_call":
      case "custom_tool_call":
        this.#parsed(callSchema, payload, (call) =>
          calls.ask(call.call_id, { tool: call.name, input: call.input ?? parseJson(call.arguments ?? "") }, at),
        );
        break;
      case "function_call_output":
      case "custom_tool_call_output":
        this.#parsed(outputSchema, payload, ({ call_id, output }) => calls.answer(call_id, textOf(output), at));
        break;
      case "exec_command_end":
        this.#parsed(endSchema, payload, (end) => calls.commandEnded(end.call_id, end, at));
        break;
      case "item_completed": {
        const item = this.#parsed(itemSchema, payload, (parsed) => parsed.item);
        if (item?.type === "UserMessage") return [{ type: "turn", at }];
        if (item?.type === "HookPrompt") this.wasHeld = true;
        if (item?.type === "CommandExecution")
          this.#parsed(commandSchema, item, (end) => calls.commandEnded(item.id, end, at));
        if (item?.type === "FileChange")
          this.#parsed(fileChangeSchema, item, (end) => calls.filesChanged(item.id, end, at));
        break;
      }
    }
    return calls.results.splice(0).map(resultEvent);
  }

  /** The results of the commands that were still running at the last line. */
  close(): SessionEvent[] {
    this.calls.close();
    return this.calls.results.splice(0).map(resultEvent);
  }

  #parsed<T, Used>(schema: z.ZodType<T>, value: unknown, use: (parsed: T) => Used): Used | undefined {
    const parsed = schema.safeParse(value);
    if (parsed.success) return use(parsed.data);
    this.#damaged();
    return undefined;
  }
}
