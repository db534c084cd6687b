import { z } from "zod";
import type { SessionEvent, ToolResult } from "../read/call.ts";
import type { Database } from "../store/sqlite.ts";

/** What is known of a past session without reading all of it. */
export interface SessionHead {
  id: string;
  parent?: string | undefined;
  directory: string;
  /** The host's own id for the project. */
  project?: string | undefined;
  started: number;
}

export interface RecordedSession extends SessionHead {
  /** Its turns, results and compactions. `damaged` is called for each part that cannot be read. */
  events(damaged: () => void): SessionEvent[];
}

/** How to read one host's history. Each function gives `undefined` for what is not this host's. */
export interface HistoryReader {
  fromExport?(document: unknown): RecordedSession | undefined;
  fromLines?(lines: unknown[]): RecordedSession[] | undefined;
  fromDatabase?(database: Database): RecordedSession[] | undefined;
}

export const resultEvent = (result: ToolResult): SessionEvent => ({ type: "result", at: result.ended, result });

/** An ISO time, as milliseconds. */
export const timestamp = z.string().transform(Date.parse).pipe(z.number());
