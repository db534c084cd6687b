import { type Command, Option } from "commander";
import { buildDigest } from "../runtime/digest.ts";
import { type Evidence, LEVELS } from "../store/evidence.ts";
import { type EvidenceFilter, matches } from "../store/evidence-index.ts";
import { tailEvidence } from "../store/evidence-tail.ts";
import { formatRecord } from "../store/logfmt.ts";
import { type Context, isoArgument, subcommand } from "./context.ts";
import { sessionId } from "./ids.ts";
import { red, warn, write, yellow } from "./print.ts";

const FOLLOW_MS = 200;

function lineOf({ excerpt, ...evidence }: Evidence): string {
  const line = formatRecord(evidence as Evidence);
  return { info: line, warn: yellow(line), error: red(line) }[evidence.level as Evidence["level"]];
}

/** Prints one JSON array, without holding it in memory. */
function writeArray(lines: Iterable<Evidence>): void {
  let pending = "[";
  let separator = "";
  for (const line of lines) {
    pending += separator + JSON.stringify(line);
    separator = ",";
    if (pending.length < 65_536) continue;
    write(pending);
    pending = "";
  }
  write(`${pending}]\n`);
}

export function addEvidenceCommands(program: Command, context: Context): void {
  subcommand(program, "evidence", "print what was recorded, oldest first", "evidence --ev t4_learning")
    .option("--ev <name>", "only this kind of line, such as tool_result, gate_check or hint_shown")
    .option("--session <id>", "only this session")
    .addOption(new Option("--level <level>", "only this level and those above it").choices(LEVELS))
    .option("--since <date>", "only from this time on, as 2026-01-31 or 2026-01-31T09:00", isoArgument)
    .option("--follow", "keep printing new lines; with --json, one JSON value a line")
    .action(async ({ follow, ...filter }: EvidenceFilter & { follow?: boolean }) => {
      using store = context.open();
      filter.session &&= sessionId(store, filter.session);
      const print = (line: Evidence): void => write(`${context.json ? JSON.stringify(line) : lineOf(line)}\n`);
      // Started from where the index stops, so that no line is missed or printed twice.
      const { offsets, upTo } = store.evidenceIndex.position();
      const fresh = tailEvidence(store.project.folder, offsets);
      const lines = store.evidenceIndex.lines(filter, upTo);
      if (context.json && !follow) return writeArray(lines);
      let printed = 0;
      for (const line of lines) {
        print(line);
        printed++;
      }
      if (printed === 0 && !follow) warn(`no evidence matches in ${store.project.root}`);
      while (follow) {
        for (const line of fresh()) if (matches(line, filter)) print(line);
        await Bun.sleep(FOLLOW_MS);
      }
    });

  subcommand(program, "digest", "print exactly what a new session's model is told", "digest")
    .option("--subagent", "a subagent's digest")
    .action(({ subagent }: { subagent?: boolean }) => {
      using store = context.open();
      const { text, budget, more } = buildDigest(store, { subagent });
      context.print({ text, budget, more }, () => text);
    });
}
