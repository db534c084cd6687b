import { diffLines } from "diff";
import { z } from "zod";
import type { Action, CallOptions, ToolResult } from "../read/call.ts";
import type { Happening } from "../runtime/events.ts";

/** What is known of a call apart from how it ended. */
export type CallHead = Omit<ToolResult, keyof CallEnding>;
export type CallEnding = Pick<ToolResult, "action" | "status" | "output">;

/** Models sometimes send a value of the wrong type, which must not cost the rest of the call. */
export const optionalText = z.string().optional().catch(undefined);
const replacement = {
  oldString: optionalText,
  newString: optionalText,
  old_string: optionalText,
  new_string: optionalText,
  oldText: optionalText,
  newText: optionalText,
};

const shellInput = z.object({ command: z.string(), workdir: optionalText });
const milliseconds = z.number().positive().optional().catch(undefined);
export const optionalFlag = z.boolean().optional().catch(undefined);
const optionsInput = z.object({
  timeout: milliseconds,
  timeout_ms: milliseconds,
  dangerouslyDisableSandbox: optionalFlag,
  with_escalated_permissions: optionalFlag,
  sandbox_permissions: optionalText,
});
const pathInput = z.object({
  filePath: optionalText,
  file_path: optionalText,
  notebook_path: optionalText,
  path: optionalText,
});
const searchInput = z.object({ pattern: z.string() });
const editInput = pathInput.extend({
  ...replacement,
  edits: z.array(z.object(replacement)).optional().catch(undefined),
});
const namedInput = z.object({ skill: optionalText, subagent_type: optionalText, name: optionalText });
const patchInput = z.object({ patchText: optionalText, patch: optionalText });

/** Compiling a parser costs more than it saves on inputs as small as these. */
export const UNCOMPILED = { jitless: true };
const parsed = <T>(schema: z.ZodType<T>, input: unknown): T | undefined => schema.safeParse(input, UNCOMPILED).data;

const pathOf = ({ filePath, file_path, notebook_path, path }: z.infer<typeof pathInput>): string | undefined =>
  filePath ?? file_path ?? notebook_path ?? path;
const MAX_DIFFED = 20_000;

function changedLines(edit: z.infer<z.ZodObject<typeof replacement>>): string[] {
  const before = edit.oldString ?? edit.old_string ?? edit.oldText ?? "";
  const after = edit.newString ?? edit.new_string ?? edit.newText ?? "";
  if (before === after || before.length + after.length > MAX_DIFFED) return [];
  const changes = diffLines(before, after, { maxEditLength: 200 }) ?? [];
  return changes.flatMap(({ added, removed, value }) =>
    added || removed
      ? value
          .replace(/\n$/, "")
          .split("\n")
          .map((line) => (added ? "+" : "-") + line)
      : [],
  );
}

function editAction(input: unknown): Action | undefined {
  const edit = parsed(editInput, input);
  const path = edit && pathOf(edit);
  return path
    ? { kind: "edit", files: [path], patch: (edit.edits ?? [edit]).flatMap(changedLines).join("\n") }
    : undefined;
}

function patchAction(input: unknown): Action | undefined {
  const { patchText, patch = patchText } = parsed(patchInput, input) ?? {};
  if (patch === undefined) return undefined;
  const files = [...patch.matchAll(/^[ \t]*\*\*\* (?:(Add|Update|Delete) File|Move to):[ \t]*(\S(?:.*\S)?)/gm)];
  return {
    kind: "edit",
    files: files.map(([, , path = ""]) => path),
    deleted: files.flatMap(([, verb, path = ""]) => (verb === "Delete" ? path : [])),
    patch: patch.match(/^[+-].*/gm)?.join("\n"),
  };
}

/** What a shell call asks of the host, if anything, to spread into its action. */
export function optionsOf(input: unknown): { options?: CallOptions } {
  const given = parsed(optionsInput, input) ?? {};
  const timeoutMs = given.timeout ?? given.timeout_ms;
  const unsandboxed =
    given.dangerouslyDisableSandbox ||
    given.with_escalated_permissions ||
    given.sandbox_permissions === "require_escalated";
  return timeoutMs || unsandboxed
    ? { options: { ...(timeoutMs && { timeoutMs }), ...(unsandboxed && { unsandboxed }) } }
    : {};
}

const NOTHING_FOUND = /^(?:No (?:files|matches) found|Found 0 )/;

/** What a call of one of the usual tools did. The hosts differ only in how they spell tools and arguments. */
export function actionOf(tool: string, input: unknown, output: string, exit: number | null): Action {
  const other: Action = { kind: "other" };
  switch (tool.toLowerCase()) {
    case "bash":
    case "powershell":
    case "shell": {
      const shell = parsed(shellInput, input);
      return shell ? { kind: "shell", ...shell, exit, ...optionsOf(input) } : other;
    }
    case "read": {
      const path = pathOf(parsed(pathInput, input) ?? {});
      return path ? { kind: "read", path } : other;
    }
    case "grep":
    case "glob":
    case "find": {
      const search = parsed(searchInput, input);
      return search ? { kind: "search", ...search, missed: NOTHING_FOUND.test(output) } : other;
    }
    case "edit":
    case "multiedit":
    case "notebookedit":
    case "write":
      return editAction(input) ?? other;
    case "apply_patch":
    case "patch":
      return patchAction(input) ?? other;
    default: {
      const { skill, subagent_type, name } = parsed(namedInput, input) ?? {};
      const asked = skill ?? subagent_type ?? (tool.toLowerCase() === "skill" ? name : undefined);
      return asked ? { kind: "other", name: asked } : other;
    }
  }
}

/** The event for a call that is about to run. */
export function startOf(
  call: string,
  tool: string,
  input: unknown,
  cwd: string,
): Extract<Happening, { type: "start" }> {
  return { type: "start", call, tool, action: actionOf(tool, input, "", null), cwd };
}

const CALLED_OFF = [
  /\b(?:aborted|interrupted|cancell?ed)\b/i,
  /user (?:rejected|dismissed|denied|doesn't want|has specified a rule)/i,
  /permission (?:denied:|to use|for this)/i,
  /was (?:rejected|denied|blocked)/i,
  /hook (?:error|blocked)/i,
  /^(?:<tool_use_error>)?Blocked/i,
  /ChildProcess\.kill/i,
];

/** Tells a tool's own error from a cancel or a refusal, which only the message shows. */
export function statusOfError(message: string): ToolResult["status"] {
  const opening =
    message
      .slice(0, 300)
      .split("\n")[0]
      ?.replace(/\S*[\\/]\S*/g, "") ?? "";
  return CALLED_OFF.some((pattern) => pattern.test(opening)) ? "aborted" : "thrown";
}

const blocksSchema = z.array(z.object({ text: optionalText }).catch({}));

/** The text of a result that is a string or a list of content blocks. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return (parsed(blocksSchema, content) ?? []).flatMap((block) => block.text ?? []).join("\n");
}
