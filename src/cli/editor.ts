import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readText } from "../store/files.ts";
import { Refusal } from "../store/refusal.ts";

export const chosenEditor = (): string | undefined => process.env.VISUAL || process.env.EDITOR || undefined;

/** Gives a text as the person has saved it. The editor is a shell command, as it is for git. */
export function inEditor(text: string, extension: "txt" | "yaml"): string {
  const editor = chosenEditor() ?? (process.platform === "win32" ? "notepad" : "vi");
  const [folder, name] = [mkdtempSync(join(tmpdir(), "hardwon-")), `draft.${extension}`];
  try {
    writeFileSync(join(folder, name), `${text.trimEnd()}\n`);
    if (spawnSync(`${editor} ${name}`, { shell: true, cwd: folder, stdio: "inherit" }).status !== 0)
      throw new Refusal("invalid", `The editor (${editor}) failed, so nothing was changed. Set EDITOR to choose one.`);
    return readText(join(folder, name));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
