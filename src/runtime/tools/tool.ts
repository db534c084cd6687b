import type { z } from "zod";
import type { Part } from "../../prompt/budget.ts";
import type { Engine } from "../engine.ts";
import type { SessionState } from "../sessions.ts";

export interface ToolContext {
  engine: Engine;
  session: SessionState;
  /** The checkout that the session works in. */
  root: string;
}

/** A tool for the agent. Its definition is sent with every request, so each word in it counts. */
export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  run(input: z.infer<Input>, context: ToolContext): Part[];
}

export const defineTool = <Input extends z.ZodObject>(tool: Tool<Input>): Tool => tool;

export const say = (...lines: string[]): Part[] => lines.map((text) => ({ text }));

export const optional = (text: string, id?: string): Part => ({ text, id, optional: true });
