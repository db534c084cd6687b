import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Scene } from "./wall.ts";

type Env = Record<string, string>;

const BASICS = "sh bash env git cat ls cp mv mkdir touch chmod grep sed head tail wc find".split(" ");
const HANG_MS = 4000;
const LIMIT_MS = 60_000;

const OFFLINE = {
  GH_TOKEN: "none",
  GH_NO_UPDATE_NOTIFIER: "1",
  GH_TELEMETRY: "false",
  DO_NOT_TRACK: "1",
  GOPROXY: "off",
  GOTOOLCHAIN: "local",
  CARGO_NET_OFFLINE: "true",
  npm_config_offline: "true",
  npm_config_update_notifier: "false",
};
const GIT_CONFIG = "[user]\nname = Test\nemail = test@example.com\n[maintenance]\nauto = false\n";

/** A version manager's shim does not work in another home, so these are asked where the program itself is. */
const BEHIND_SHIM: Record<string, string[]> = {
  python3: ["python3", "-c", "import os, sys; print(os.path.realpath(sys.executable))"],
  node: ["node", "-p", "process.execPath"],
  cargo: ["rustup", "which", "cargo"],
};

function locate(program: string): string | undefined {
  const ask = BEHIND_SHIM[program];
  const told = ask?.[0] && Bun.which(ask[0]) ? Bun.spawnSync(ask).stdout.toString().trim() : "";
  return told || (Bun.which(program) ?? undefined);
}

const programsOf = ({ shell = "bash", needs = [] }: Scene): string[] => [...new Set([...BASICS, shell, ...needs])];

/** Where each program of these scenes is, if it is installed. */
export const locateAll = (scenes: Scene[]): Map<string, string | undefined> =>
  new Map([...new Set(scenes.flatMap(programsOf))].map((program) => [program, locate(program)]));

export type Programs = ReturnType<typeof locateAll>;

export const missingFrom = (programs: Programs, scene: Scene): string[] =>
  programsOf(scene).filter((program) => !programs.get(program));

export interface Stage {
  project: string;
  cwd: string;
  env: Env;
  /** The user's profile, as Claude Code saves it for its commands. */
  snapshot: string;
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}

/** Makes a scene's project in `home`, with an environment built from nothing. */
export function setUp(
  scene: Scene,
  home: string,
  programs: Programs,
  proxy: Record<string, string | undefined>,
): Stage {
  const { shell = "bash", files = { "README.md": null }, aliases = {}, setup } = scene;
  const [project, bin] = [join(home, "project"), join(home, "bin")];
  const env = {
    ...proxy,
    ...OFFLINE,
    HOME: home,
    PATH: bin,
    SHELL: join(bin, shell),
    SHLVL: "1",
    GIT_CONFIG_NOSYSTEM: "1",
  };
  mkdirSync(bin, { recursive: true });
  for (const program of programsOf(scene)) symlinkSync(programs.get(program) ?? "", join(bin, program));
  write(join(home, ".gitconfig"), GIT_CONFIG);
  for (const [name, text] of Object.entries(files)) write(join(project, name), `${text ?? ""}\n`);
  const script = `git init -b main; git add --all; git commit -m Start; ${setup ?? ""}`;
  execFileSync(join(bin, "sh"), ["-ec", script], { cwd: project, env, stdio: "pipe" });
  const snapshot = join(home, ".claude/shell-snapshots", `snapshot-${shell}-1.sh`);
  const profile = [
    ...(shell === "bash" ? ["shopt -s expand_aliases"] : []),
    ...Object.entries(aliases).map(([name, value]) => `alias -- ${name}='${value}'`),
    `export PATH=${bin}`,
  ];
  write(snapshot, `${profile.join("\n")}\n`);
  return { project, cwd: join(project, scene.in ?? "."), env, snapshot };
}

/** Runs the command as Claude Code does. The exit is null if its time ran out. */
export async function run(
  scene: Scene,
  { project, cwd, env, snapshot }: Stage,
): Promise<{ exit: number | null; output: string }> {
  const log = join(dirname(project), "output");
  const line = `exec >'${log}' 2>&1; source '${snapshot}' && eval '${scene.run.replaceAll("'", "'\\''")}'`;
  // A question waits only while there is an input that could answer it.
  const input = scene.hangs ? "pipe" : "ignore";
  const child = spawn(scene.shell ?? "bash", ["-c", line], {
    cwd,
    env,
    detached: true,
    stdio: [input, "ignore", "ignore"],
  });
  const timer = setTimeout(() => child.pid && process.kill(-child.pid, "SIGKILL"), scene.hangs ? HANG_MS : LIMIT_MS);
  const [exit] = await once(child, "exit");
  clearTimeout(timer);
  return { exit, output: readFileSync(log, "utf8") };
}
