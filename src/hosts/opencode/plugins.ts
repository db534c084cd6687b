export { opencode1 } from "../opencode-1/plugin.ts";
export { opencode2 } from "../opencode-2/plugin.ts";
