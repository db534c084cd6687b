import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { tempFolder } from "../sandbox.ts";

export const PROGRAMS = ["node", "npm", "git", "rg", "sh", "bash", "env"];

/** Links to the programs that are needed, since their own folders may hold Bun too, and the system's tools. */
export function pathWithoutBun() {
  const links = tempFolder();
  for (const name of PROGRAMS) symlinkSync(Bun.which(name), join(links, name));
  const isClean = (PATH) => !Bun.which("bun", { PATH }) && !Bun.which("hardwon", { PATH });
  return [links, ...["/usr/bin", "/bin"].filter(isClean)].join(delimiter);
}
