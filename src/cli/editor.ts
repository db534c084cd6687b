import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../history/scratch.ts";
import { readText } from "../store/files.ts";
import { Refusal } from "../store/refusal.ts";

export const chosenEditor = (): string | undefined => process.env.VISUAL || process.env.EDITOR || undefined;

/** Gives a text as the person has saved it. The editor is a shell command, as it is for git. */
export function inEditor(text: string, extension: "txt" | "yaml"): string {
  const editor = chosenEditor() ?? (process.platform === "win32" ? "notepad" : "vi");
  using scratch = scratchFolder();
  const [folder, name] = [scratch.path, `draft.${extension}`];
  writeFileSync(join(folder, name), `${text.trimEnd()}\n`);
  if (spawnSync(`${editor} ${name}`, { shell: true, cwd: folder, stdio: "inherit" }).status !== 0)
    throw new Refusal("invalid", `The editor (${editor}) failed, so nothing was changed. Set EDITOR to choose one.`);
  return readText(join(folder, name));
}
