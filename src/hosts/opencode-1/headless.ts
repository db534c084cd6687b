import { opencodeRun } from "../opencode/run.ts";
import { resultOf, toolPartSchema } from "./parts.ts";

const PERMISSIONS: Record<string, string> = { shell: "bash", write: "edit" };

export const opencode1Headless = opencodeRun({
  args: [],
  agentsKey: "agent",
  limitedTo: (tools) => ({
    permission: { "*": "deny", ...Object.fromEntries(tools.map((tool) => [PERMISSIONS[tool] ?? tool, "allow"])) },
  }),
  resultOf(raw, cwd) {
    const part = toolPartSchema.safeParse(raw).data;
    return part && resultOf(part, cwd);
  },
});
