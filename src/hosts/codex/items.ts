import { unescape as unescapeUrl } from "node:querystring";
import { z } from "zod";
import type { Action } from "../../read/call.ts";

/** A command's own record: a `CommandExecution` item or, in older versions, an `exec_command_end` event. */
export const commandSchema = z.object({
  process_id: z.string().nullish().catch(undefined),
  command: z.array(z.string()),
  cwd: z.string(),
  status: z.string().optional(),
  source: z.string().optional(),
  exit_code: z.number().nullish(),
  aggregated_output: z.string().nullish(),
});
export type CommandRecord = z.infer<typeof commandSchema>;

export const fileChangeSchema = z.object({
  status: z.string(),
  stderr: z.string().nullish(),
  changes: z.record(
    z.string(),
    z.object({ type: z.string(), unified_diff: z.string().optional(), move_path: z.string().nullish() }),
  ),
});
export type FileChange = z.infer<typeof fileChangeSchema>;

/** Not `fileURLToPath`, which goes by this machine's platform rather than by the session's. */
export function directoryOf({ cwd }: CommandRecord): string {
  if (!cwd.startsWith("file://")) return cwd;
  return unescapeUrl(cwd.slice("file://".length)).replace(/^\/(?=[A-Za-z]:)/, "");
}

export function editOf({ changes }: FileChange): Action {
  const all = Object.entries(changes);
  return {
    kind: "edit",
    files: all.flatMap(([path, { move_path }]) => (move_path ? [path, move_path] : path)),
    deleted: all.flatMap(([path, { type }]) => (type === "delete" ? path : [])),
    patch: all.flatMap(([, { unified_diff }]) => unified_diff?.match(/^[+-].*/gm) ?? []).join("\n"),
  };
}
