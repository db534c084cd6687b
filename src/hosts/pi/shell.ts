import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type AgentShell, afterScript, except, shellOf } from "../look/shell.ts";
import type { ExtensionApi } from "./api.ts";
import { agentFolder } from "./locations.ts";

/** pi's shells have its own variables, with its folder of tools first on the PATH, and run the user's prefix. */
export function piShell(pi: ExtensionApi): AgentShell {
  // An extension's own `bash` may run anywhere.
  if (pi.getAllTools().find(({ name }) => name === "bash")?.sourceInfo.source !== "builtin") return {};
  const { env } = process;
  const { shellPath, shellCommandPrefix = "" } = pi.getSettings();
  const PATH = [join(agentFolder(env), "bin"), env.PATH].join(delimiter);
  const shell = shellOf({ ...env, PATH }, shellPath ?? (existsSync("/bin/bash") ? "bash" : undefined));
  return afterScript({ ...shell, hasVariable: except(/^PI_/, undefined, shell.hasVariable) }, shellCommandPrefix, env);
}
