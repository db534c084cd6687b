import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { readStatus } from "../hosts/status/read.ts";
import { commandLine, shellWord } from "../prompt/words.ts";
import type { Env } from "../store/home.ts";
import { bold, indent } from "./print.ts";

const PACKAGE = resolve(import.meta.dirname, "../..");

/** npm runs a script in the clone, and INIT_CWD is where the user's shell is. */
const isInClone = (env: Env): boolean => (env.INIT_CWD ?? process.cwd()) === PACKAGE;
const isBareClone = (env: Env): boolean =>
  existsSync(join(PACKAGE, "package-lock.json")) && !Bun.which("hardwon", { PATH: env.PATH ?? "" });

/** A command of ours as it can be typed before hardwon is on the PATH. */
export const asTyped = (command: string, env: Env): string =>
  isBareClone(env) && isInClone(env) ? `npx ${command}` : command;

/** What someone who is trying hardwon has still to type before it watches their sessions. Nothing, once it does. */
export function installOffer(env: Env, directory: string): string[] {
  const { hosts } = readStatus(env, directory);
  const clone = isInClone(env) ? "." : shellWord(PACKAGE);
  const commands = [
    ...(isBareClone(env) ? [`npm install -g --install-links ${clone}`] : []),
    ...(hosts.some(({ config }) => config) ? [] : [commandLine("install", "--global")]),
  ];
  if (commands.length === 0) return [];
  return ["", "To use hardwon in your own sessions, run:", ...commands.map((command) => indent(bold(command)))];
}
