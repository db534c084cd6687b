import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { z } from "zod";
import { ifPresent } from "../../store/files.ts";
import { optionalText, textOf } from "../actions.ts";

const responseSchema = z
  .object({
    stdout: optionalText,
    stderr: optionalText,
    persistedOutputPath: optionalText,
    backgroundOutputPath: optionalText,
    numFiles: z.number().optional().catch(undefined),
    content: z.unknown().optional(),
  })
  .catch({});

/** More than is ever read of either end of an output, so the seam between the two is never seen. */
const END_BYTES = 256 * 1024;

/** An output that the host has saved: whole, or both its ends. */
function savedOutput(path: string): string | undefined {
  const file = ifPresent(() => openSync(path, "r"));
  if (file === undefined) return undefined;
  try {
    const { size } = fstatSync(file);
    const bytes = Buffer.alloc(Math.min(size, 2 * END_BYTES));
    const half = bytes.length >> 1;
    readSync(file, bytes, 0, half, 0);
    readSync(file, bytes, half, bytes.length - half, size - (bytes.length - half));
    return bytes.toString();
  } finally {
    closeSync(file);
  }
}

/** The output of a call that passed. Its hook has the tool's own account, and not the text that the model is shown. */
export function outputOf(response: unknown): string {
  const { stdout, stderr, persistedOutputPath, numFiles, content } = responseSchema.parse(response);
  // Of a long output the hook has only the start, and a runner's verdict is at the end.
  const saved = persistedOutputPath && savedOutput(persistedOutputPath);
  if (stdout !== undefined) return [saved || stdout, stderr].filter(Boolean).join("\n");
  return textOf(content ?? response) || (numFiles === 0 ? "No files found" : "");
}

export const backgroundOutput = (path: string): string =>
  (savedOutput(path) ?? "").replace(/\n?\[exited with code \d+\]\n?$/, "");

export const backgroundPathOf = (response: unknown): string | undefined =>
  responseSchema.parse(response).backgroundOutputPath;

/** The background commands whose end a prompt reports. One that was killed has no exit code, and is left out. */
export function endedIn(prompt: string): { call: string; exit: number }[] {
  return prompt.split("<task-notification>").flatMap((notification) => {
    const call = /<tool-use-id>([^<]+)</.exec(notification)?.[1];
    const exit = /exit code (\d+)\)?<\/summary>/.exec(notification)?.[1];
    return call && exit ? { call, exit: Number(exit) } : [];
  });
}
