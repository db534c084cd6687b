import { createInterface } from "node:readline";
import type { Command } from "commander";
import { z } from "zod";
import { type DeclaredGate, readShell } from "../read/index.ts";
import { type Context, subcommand } from "./context.ts";
import { write } from "./print.ts";

const lineSchema = z.object({
  command: z.string(),
  output: z.string().default(""),
  exit: z.number().int().nullable(),
  cwd: z.string().default("."),
  root: z.string().optional(),
});

/** Answers one line of `hardwon classify`. A bad line gets an answer too, so that input and output stay in step. */
function classifyLine(line: string, declared: DeclaredGate[], explain: boolean): object {
  const parsed = parseLine(line);
  if (typeof parsed === "string") {
    const error = `${parsed}; expected one JSON object a line: {"command", "output", "exit", "cwd"}`;
    return { gate: null, verdict: "UNKNOWN", fingerprint: null, error };
  }
  const { gates, steps, verdict, failure, others, why } = readShell(parsed, declared);
  const gate =
    gates.find((each) => each.verdict === "FAIL") ?? gates.find((each) => each.verdict === "UNKNOWN") ?? gates.at(-1);
  return {
    gate: gate?.kind ?? null,
    verdict,
    fingerprint: null,
    ...failure,
    others,
    ...(explain && { gates, steps, why }),
  };
}

/** The line's value, or what is wrong with it. */
function parseLine(line: string): z.infer<typeof lineSchema> | string {
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch {
    return "not JSON";
  }
  const { data, error } = lineSchema.safeParse(json);
  return data ?? (error?.issues ?? []).map(({ path, message }) => `${path.join(".") || "line"}: ${message}`).join("; ");
}

export function addClassifyCommand(program: Command, context: Context): void {
  const about = "read shell results from stdin, a JSON line each: gate, verdict and fingerprint";
  subcommand(
    program,
    "classify",
    about,
    `classify --explain <<< '{"command": "npm test | tail", "output": "", "exit": 0}'`,
  )
    .addHelpText(
      "after",
      "\nA line is {command, output, exit, cwd}, where exit is null for a timeout. Each is answered with a JSON line.",
    )
    .option("--explain", "add the steps, the gates and the reasons")
    .action(async ({ explain = false }: { explain?: boolean }) => {
      const { gates } = context.settings(context.project("read").root);
      for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
        if (line.trim()) write(`${JSON.stringify(classifyLine(line.trim(), gates, explain))}\n`);
      }
    });
}
