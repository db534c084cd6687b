import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type GateKind, readShell, type ShellReading, type ShellResult } from "../../src/read/index.ts";

/** A real run of a real tool. `truth` is the tool's own outcome, whatever the shell made of it. */
export interface Case extends ShellResult {
  id: string;
  tool: string | null;
  gate: GateKind | null;
  truth: "PASS" | "FAIL" | "EMPTY" | null;
  /** Model-labelled: the result shows the truth. */
  decidable?: boolean;
  /** Model-labelled: cases with the same id show the same error. */
  fault?: string | null;
}

function load(name: string): Case[] {
  const text = readFileSync(join(import.meta.dir, "../fixtures/gates", name), "utf8");
  return text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export const LABELLED = load("labelled.jsonl");
export const RECORDED = load("recorded.jsonl");

export const read = (command: string, output = "", exit: number | null = 0): ShellReading =>
  readShell({ command, output, exit, cwd: "/home/user/app" });
