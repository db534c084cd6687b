import { opencodeHeadless } from "../opencode/headless.ts";
import { resultOf, toolPartSchema } from "./parts.ts";

const PERMISSIONS: Record<string, string> = { shell: "bash", write: "edit" };

const FAILED_REQUEST = /message="stream error".* session\.id=(\S+).* error\.error=(.*)/;

export const opencode1Headless = opencodeHeadless({
  args: [],
  agentsKey: "agent",
  limitedTo: (tools) => ({
    permission: { "*": "deny", ...Object.fromEntries(tools.map((tool) => [PERMISSIONS[tool] ?? tool, "allow"])) },
  }),
  resultOf(raw, cwd) {
    const part = toolPartSchema.safeParse(raw).data;
    return part && resultOf(part, cwd);
  },
  // While it retries a request it prints nothing, but for its log.
  logged(line) {
    const [, id, text] = FAILED_REQUEST.exec(line) ?? [];
    return id && text
      ? [
          { type: "session", id },
          { type: "retry", text },
        ]
      : [];
  },
});
