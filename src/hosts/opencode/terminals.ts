export { opencode1Terminal } from "../opencode-1/terminal.ts";
export { opencode2Terminal } from "../opencode-2/terminal.ts";
