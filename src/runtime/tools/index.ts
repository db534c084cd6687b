import { z } from "zod";
import { assemble, type Part } from "../../prompt/budget.ts";
import { shorten, withoutTags } from "../../prompt/words.ts";
import { redact } from "../../redact/secrets.ts";
import { Refusal } from "../../store/refusal.ts";
import { harden } from "./harden.ts";
import { recall } from "./recall.ts";
import { CATCHING_UP, type Tool, type ToolContext } from "./tool.ts";
import { forget, remember, update } from "./writing.ts";

export const TOOLS: readonly Tool[] = [remember, recall, update, forget, harden];

const DEFINITIONS_BUDGET = 3000;

interface ToolDefinition {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
}

export function toolDefinitions(): ToolDefinition[] {
  const definitions = TOOLS.map(({ name, description, input }) => {
    const { $schema, ...parameters } = z.toJSONSchema(input, { io: "input" });
    return { name, description, parameters };
  });
  const parts = definitions.map((definition) => ({ text: JSON.stringify(definition) }));
  assemble(parts, { what: "list of tool definitions", limit: DEFINITIONS_BUDGET });
  return definitions;
}

/** Models send `null` and `""` for arguments that they mean to leave out. */
function given(input: unknown): unknown {
  if (typeof input !== "object" || input === null) return {};
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null && value !== ""));
}

/** Runs one of the agent's tools and gives its reply. A refusal is a reply too; a fault of the store is thrown. */
export function runTool(name: string, input: unknown, context: Pick<ToolContext, "store" | "log" | "record">): string {
  const tool = TOOLS.find((one) => one.name === name);
  if (!tool) throw new Refusal("not-found", `There is no tool ${name}.`);
  const { settings, memories } = context.store;
  const { data, error } = tool.input.safeParse(given(input));
  if (!data) return `Nothing was done. ${shorten(z.prettifyError(error), 600)}`;
  const caveat: Part[] = [];
  try {
    if (!memories.isReady()) return `Nothing was read or stored. ${CATCHING_UP}`;
    if (!memories.project.tally.isReady())
      caveat.push({ text: `Counts may be too low, and open threads are left out. ${CATCHING_UP}` });
    const parts = tool.run(data, { ...context, session: context.log.catchUp() });
    return assemble([...caveat, ...parts], { what: "reply", limit: settings.budgets.reply }).text;
  } catch (refusal) {
    if (refusal instanceof Refusal)
      return [...caveat.map(({ text }) => text), shorten(redact(withoutTags(refusal.message)), 600)].join("\n");
    throw refusal;
  }
}
