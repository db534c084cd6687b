import type { Node } from "jsonc-parser";
import { SERVER_NAME, serverHook } from "../hooks/launch.ts";
import { untouched } from "../setup/config-file.ts";
import { itemsOf, treeOf, valueIn } from "../setup/entries.ts";
import { appendItem, removeItem } from "../setup/jsonc-edit.ts";

const SESSION = ["hook_event_name", "session_id", "transcript_path", "cwd"];
const CALL = [...SESSION, "tool_name", "tool_use_id", "tool_input"];
const group = (fields: string[], matcher?: string): object => ({
  ...(matcher && { matcher }),
  hooks: [serverHook(SERVER_NAME, fields)],
});

/**
 * Codex keeps the user's trust as a hash of each entry. These hold no path and no version, so they outlast an upgrade and
 * a move. Change one, and every user's hook is skipped in silence until they confirm it again.
 */
const GROUPS = {
  SessionStart: group([...SESSION, "source"]),
  SubagentStart: group(SESSION),
  PreToolUse: group(CALL, "^(Bash|apply_patch)$"),
  PostToolUse: group([...CALL, "tool_response"], "^(Bash|apply_patch)$"),
  SubagentStop: group([...SESSION, "agent_transcript_path"]),
  Stop: group(SESSION),
};

export const HOOK_COUNT = Object.keys(GROUPS).length;

const eventsIn = (path: string, text: string): Node | undefined => valueIn(treeOf(path, text), "hooks");
const isOurs = (hook: Node): boolean =>
  valueIn(hook, "type")?.value === "mcp_tool" && valueIn(hook, "server")?.value === SERVER_NAME;
const oursIn = (groups: Node | undefined): Node[] =>
  itemsOf(groups).flatMap((one) => itemsOf(valueIn(one, "hooks")).filter(isOurs));

function expecting(node: Node, type: "object" | "array", name: string, path: string): Node {
  if (node.type === type) return node;
  throw untouched(`"${name}" in ${path} is not ${type === "array" ? "a list" : "an object"}`);
}

/** What `withHooks` would have to make besides the entries: `hooks`, or an event's list. */
export function lackingIn(path: string, text: string): string[] {
  const events = eventsIn(path, text);
  return [...(events ? [] : ["hooks"]), ...Object.keys(GROUPS).filter((event) => !valueIn(events, event))];
}

/** Ours go last, because Codex remembers its trust in the other hooks by their positions. */
export function withHooks(path: string, before: string): string {
  const tree = treeOf(path, before);
  let text = tree ? before : `${before}{\n  "hooks": {\n  }\n}\n`;
  if (tree && !valueIn(tree, "hooks")) text = appendItem(text, tree, '"hooks": {}');
  for (const [event, entry] of Object.entries(GROUPS)) {
    const events = expecting(eventsIn(path, text) as Node, "object", "hooks", path);
    const list = valueIn(events, event);
    if (oursIn(list).length > 0) continue;
    text = list
      ? appendItem(text, expecting(list, "array", event, path), JSON.stringify(entry))
      : appendItem(text, events, `"${event}": [${JSON.stringify(entry)}]`);
  }
  return text;
}

export function withoutHooks(path: string, text: string, made: string[]): string {
  const lists = eventsIn(path, text)?.children?.map(({ children }) => children?.[1]) ?? [];
  let [item] = lists.flatMap(oursIn);
  if (!item) return text;
  // From a hook up to its group, its event's list and `hooks`, for as long as each holds nothing else.
  if (item.parent?.children?.length === 1) item = item.parent.parent?.parent ?? item;
  for (let owner = item.parent?.parent; item.parent?.children?.length === 1 && owner; owner = item.parent?.parent) {
    if (!made.includes(owner.children?.[0]?.value)) break;
    item = owner;
  }
  return withoutHooks(path, removeItem(text, item), made);
}
