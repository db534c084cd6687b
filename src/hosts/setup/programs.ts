import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import spawn from "cross-spawn";
import type { Env } from "../../store/home.ts";
import type { Host } from "../host.ts";
import { isProgram } from "../look/files.ts";

export function findProgram({ program }: Host, env: Env): string | undefined {
  if (!program) return undefined;
  const name = program.command;
  const names = process.platform === "win32" ? [`${name}.exe`, `${name}.cmd`] : [name];
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => names.map((one) => join(folder, one))).find(isProgram);
}

/** A host counts as present if it is on the PATH, or has a config of its own, as a desktop app would. */
export const isPresent = (host: Host, env: Env): boolean =>
  Boolean(findProgram(host, env) || host.installer?.configs({ env }).some((path) => existsSync(path)));

export function versionOf({ program }: Host, path: string, env: Env): string | undefined {
  const { stdout, stderr } = spawn.sync(path, ["--version"], {
    env: { ...env, ...program?.offline },
    encoding: "utf8",
    timeout: 20_000,
    stdio: ["ignore", "pipe", "pipe"],
  });
  return /\d+\.\d+\.\d+[\w.-]*/.exec(`${stdout} ${stderr}`)?.[0];
}
