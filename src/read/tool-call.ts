import { count, shorten } from "../prompt/words.ts";
import { redact } from "../redact/secrets.ts";
import { projectPath, withoutRoot } from "../shell/paths.ts";
import type { Action, ToolResult } from "./call.ts";
import { type Details, MAX_SUBJECT, thrown } from "./details.ts";
import { clip } from "./index.ts";
import { weakensTests } from "./weakening.ts";

const MAX_PATH = 300;
const MAX_FILES = 20;
const MAX_PATCH = 800;
/** The lines of a file that exists to hold secrets are never kept, whatever their shape. */
const SECRET_FILE = /(?:^|\/)(?:\.env|\.npmrc|\.netrc|id_\w+$)|secret|credential|\.(?:pem|key)$/i;

function editOf(action: Extract<Action, { kind: "edit" }>, files: string[], root: string): Details["edit"] {
  const patch = clip(action.patch ?? "");
  const shown = files.some((file) => SECRET_FILE.test(file)) ? "" : withoutRoot(redact(patch), root);
  return { files, patch: shorten(shown, MAX_PATCH), weakens: weakensTests(patch, files, action.deleted) };
}

/** Reads a call of any tool but the shell. */
export function readToolCall(result: ToolResult, action: Exclude<Action, { kind: "shell" }>, root: string): Details {
  const place = (path: string): string => shorten(redact(projectPath(clip(path), result.cwd, root)), MAX_PATH);
  const files = action.kind === "edit" ? action.files.slice(0, MAX_FILES).map(place) : [];
  let subject = shorten(files.join(", "), MAX_SUBJECT);
  if (action.kind === "read") subject = place(action.path);
  if (action.kind === "search") subject = shorten(redact(clip(action.pattern)), MAX_PATH);
  if (action.kind === "other") subject = shorten(redact(clip(action.name ?? "")), MAX_PATH);
  const details: Details = { subject, steps: [], gates: [], verdict: "PASS", summary: "ok" };

  if (result.status === "aborted") return { ...details, verdict: "UNKNOWN", summary: "aborted" };
  if (result.status === "thrown") return { ...details, ...thrown(result, root, subject || undefined) };
  if (action.kind === "edit")
    return { ...details, summary: count(files.length, "file"), edit: editOf(action, files, root) };
  const missed = action.kind === "search" && action.missed;
  return missed ? { ...details, verdict: "UNKNOWN", summary: "no matches", missed } : details;
}
