import type { Recommendation, Reviewed, ShownLesson } from "../lessons/queue/review.ts";
import { cautionsOf, evidenceOf, hintRecord, timesInSessions } from "../lessons/wording.ts";
import { type Memory, SWITCH } from "../memory/memory.ts";
import type { LogRow, Version } from "../memory/versions.ts";
import { commandLine, count, minute, oneLine, unbroken } from "../prompt/words.ts";
import { previewLines } from "../runtime/review/preview.ts";
import { bold, dim, indent, section, table, wordDiff, yellow } from "./print.ts";

function headline(memory: Reviewed): string {
  const { id, state, type, scope, global, auto, strikes, forgets, target } = memory;
  const facts = [
    state + (auto ? " (auto)" : ""),
    `${type}, ${unbroken(scope)}`,
    global && "global",
    memory.granted,
    target && `${forgets ? "forgets" : "replaces"} ${[target.id, ...(memory.alsoReplaces ?? [])].join(", ")}`,
    strikes?.count && `struck ${timesInSessions(strikes)}`,
  ];
  return `${bold(id)}  ${dim(facts.filter(Boolean).join(" · "))}`;
}

export function memoryLines(memory: Reviewed): string[] {
  const { content, target, replaces } = memory;
  const text = target && replaces ? wordDiff(target.content, content) : content;

  return [headline(memory), indent(text), ...cautionsOf(memory).map((caution) => indent(yellow(caution)))];
}

function adviceLines({ id, delivery, global, state }: Reviewed, advice: Recommendation): string[] {
  const { recommended, reason, reach, before, after } = advice;
  const widens = reach === "machine" && !global;
  const flags = [recommended !== delivery && ["--as", recommended], widens && "--global"].flatMap((flag) => flag || []);
  return [
    advice.tried,
    `Now: ${delivery}. Recommended: ${recommended}. ${reason}`,
    ...(recommended === "rewrite" && delivery !== "rewrite" && after ? [`Before: ${before}`, `After:  ${after}`] : []),
    ...(widens ? ["The fault is the machine's or a tool's, so the lesson is recommended for every project."] : []),
    ...(flags.length > 0 || state !== "active" ? [commandLine("memory", "approve", id, ...flags)] : []),
  ];
}

/** An agent reads this too, so nobody is "you". */
const AUTHORS = {
  person: "Written by the person",
  agent: "Written by the agent",
  trigger: "Drafted by hardwon",
  import: "Written by an import",
};

export function detailLines(
  memory: Reviewed,
  near: Memory[],
  advice: Recommendation | undefined,
  shown?: ShownLesson,
): string[] {
  const { lesson, counters, author, created, tags, supersededBy, delivered, origin } = memory;
  const facts = [
    `${AUTHORS[author]}, ${minute(created)}`,
    origin &&
      `${lesson?.session ? "It struck in" : "It comes from"} the project ${unbroken(origin.name)} (${unbroken(origin.root)})`,
    tags.length > 0 && `Tags: ${tags.join(", ")}`,
    supersededBy && `Superseded by ${supersededBy}`,
    counters && hintRecord(counters),
  ];
  return [
    ...memoryLines(memory),
    ...section("The lesson", [shown?.yaml.trimEnd()]),
    ...section(`As a ${shown?.how}`, shown && previewLines(shown)),
    ...section("About", facts),
    ...section("Why it was drafted", shown ? [] : memory.why),
    ...evidenceOf(memory).flatMap(([heading, text]) => section(heading, [text])),
    ...section("What the agent gets", [lesson && delivered]),
    ...section("Delivery", advice && adviceLines(memory, advice)),
    ...section(
      "Near duplicates",
      near.map(({ id, state, content }) => `${id} (${state}) ${oneLine(content)}`),
    ),
  ];
}

export function logLines(rows: LogRow[]): string[] {
  return table(
    rows.map(({ op, ts, action, actor, reason, target, undone, changed, memories }) => {
      const many = memories[0]?.id.startsWith(SWITCH)
        ? count(changed, "switch", "switches")
        : count(changed, "memory", "memories");
      const subject = target ?? (changed > 2 ? many : memories.map(({ id }) => id).join(", "));
      const why = reason ? dim(`  "${oneLine(reason)}"`) : "";
      return [bold(op), minute(ts), actor, `${action} ${subject}${undone ? yellow(" (undone)") : ""}${why}`];
    }),
  );
}

export function historyLines(versions: Version[]): string[] {
  return versions.flatMap(({ memory, before, operations }) => [
    `${bold(memory.id)}  ${dim(memory.state)}`,
    indent(before === undefined ? memory.content : wordDiff(before, memory.content)),
    ...operations.map(({ op, ts, action, actor, reason, undone }) =>
      dim(
        `    ${minute(ts)}  ${action} by ${actor} (${op}${undone ? ", undone" : ""})${reason ? `: ${oneLine(reason)}` : ""}`,
      ),
    ),
  ]);
}
