import type { z } from "zod";
import type { Part } from "../../prompt/budget.ts";
import { Refusal } from "../../store/refusal.ts";
import type { EvidenceLine } from "../evidence-lines.ts";
import type { SessionState } from "../fold.ts";
import type { ProjectStore } from "../project-store.ts";
import type { SessionLog } from "../session-log.ts";

export interface ToolContext {
  store: ProjectStore;
  /** To read. It changes only through its log. */
  session: SessionState;
  log: SessionLog;
  /** Adds a line to the session's evidence. */
  record(line: EvidenceLine): void;
}

/** A tool for the agent. Its definition is sent with every request, so each word in it counts. */
export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  run(input: z.infer<Input>, context: ToolContext): Part[];
}

export const defineTool = <Input extends z.ZodObject>(tool: Tool<Input>): Tool => tool;

export const CATCHING_UP =
  "hardwon is still indexing this project's history, a part with each call. Try again later, or run `hardwon status`, which finishes it.";

/** For a tool that looks an error up: in a part of the evidence, it could miss the error or take a regressed one for fixed. */
export function requireEvidence({ evidenceIndex }: ProjectStore): void {
  if (!evidenceIndex.cache.covers()) throw new Refusal("busy", `Nothing was read or stored. ${CATCHING_UP}`);
}

export const say = (...lines: string[]): Part[] => lines.map((text) => ({ text }));

export const optional = (text: string, id?: string): Part => ({ text, id, optional: true });
