import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { lacks } from "../programs.ts";
import { claudeCode, claudeCodeFallback } from "./drivers/claude-code.ts";
import { codex } from "./drivers/codex.ts";
import { type Driver, PROVIDER, type Setup } from "./drivers/driver.ts";
import { opencode1, opencodeOldest } from "./drivers/opencode-1.ts";
import { opencode2 } from "./drivers/opencode-2.ts";
import { piOnBun, piOnNode } from "./drivers/pi.ts";
import { startModel, type Transcript } from "./model.ts";
import { installedPackage, type PackageSource } from "./package.ts";
import { type Child, type Env, type Exit, start } from "./process.ts";
import { startProxy } from "./proxy.ts";
import type { Script } from "./script.ts";

const CURRENT = {
  "opencode-1": opencode1,
  "opencode-2": opencode2,
  "pi-node": piOnNode,
  "pi-bun": piOnBun,
  "claude-code": claudeCode,
  codex,
};
const DRIVERS = { ...CURRENT, "opencode-oldest": opencodeOldest, "claude-code-fallback": claudeCodeFallback };
const CLI = join(import.meta.dir, "../../../src/cli/main.ts");
const MAX_PARALLEL_RUNS = 4;

export type HostName = keyof typeof DRIVERS;
/** The hosts that go through every test. */
export const HOST_NAMES = Object.keys(CURRENT) as HostName[];
/** For the tests of what the hooks do, which Claude Code does in two ways. */
export const WITH_FALLBACK: HostName[] = [...HOST_NAMES, "claude-code-fallback"];

export interface HostOptions {
  /** This checkout installed one way or the other, a package folder, or a spec for the host itself to resolve. */
  plugin: PackageSource | "none" | { dir: string } | { spec: string };
  /** The plugin's options, which only the opencodes pass on. */
  options?: Record<string, unknown>;
  env?: Env;
  /** Laid over the top-level keys of the host's main config file. */
  config?: Record<string, unknown>;
  /** The model's name, by which a host picks its edit tools. */
  model?: string;
}

export interface RunOptions {
  prompt?: string;
  /** The id of a session to continue. */
  resume?: string;
  env?: Env;
}

export interface Run extends Exit, Transcript {
  /** Empty when the host printed none. */
  sessionId: string;
}

export interface Host {
  home: string;
  /** The whole environment of the host. Its PATH starts with this host and Bun. */
  env: Env;
  bin: string;
  /** What Claude Code or Codex tried to reach beyond loopback. */
  refused: string[];
  /** Runs one headless turn, in which the model follows `script`. Runs may overlap. */
  run(directory: string, script: Script, options?: RunOptions): Promise<Run>;
  /** Scripts the default model, for a host that something other than `run` starts in `directory`. */
  script(directory: string, script: Script): Transcript;
  /** Runs any other command, such as `export`. Give opencode 2 `--standalone`, or it leaves a service running. */
  exec(directory: string, args: string[], env?: Env): Promise<Exit>;
  /** Runs this checkout's `hardwon` in the host's environment, so that a model it asks is the one given to `script`. */
  hardwon(directory: string, args: string[], env?: Env): Promise<Exit>;
  /** Starts one opencode server on loopback, which serves every later run. Returns its URL. */
  serve(): Promise<string>;
  close(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}

/** For `describe.skipIf(lacksHost(name))`. */
export function lacksHost(name: HostName): boolean {
  return lacks(DRIVERS[name].command(), ...DRIVERS[name].needs, "npm", "git", "make");
}

/** Sets up a real host in a home of its own, with nothing to talk to but a scripted model. */
export async function openHost(name: HostName, options: HostOptions): Promise<Host> {
  const driver = DRIVERS[name];
  const plugin = await resolvePlugin(options);
  const home = mkdtempSync(join(tmpdir(), `${name}-`));
  // All homes share the plugin's bundles, so that each is built once.
  const bundles = join(tmpdir(), "bundles");
  for (const folder of [bundles, join(home, ".cache")]) mkdirSync(folder, { recursive: true });
  symlinkSync(bundles, join(home, ".cache/hardwon"));
  const bin = writeLauncher(driver, join(home, "bin"));

  // Each run in flight has a model id to itself, which is how the model tells their requests apart.
  const defaultId = options.model ?? driver.defaultModel ?? "model";
  const freeIds = Array.from({ length: MAX_PARALLEL_RUNS }, (_, index) => `${defaultId}-run${index}`);
  const model = startModel(driver.wire);
  const proxy = startProxy();
  const setup: Setup = { modelUrl: model.url, modelIds: [defaultId, ...freeIds], plugin, config: options.config };
  const env = {
    ...isolatedEnv(home, dirname(bin)),
    ...(driver.installAs && sealedEnv(home, dirname(bin), proxy.env)),
    ...driver.env,
    ...driver.envIn?.(home, setup),
    ...options.env,
  };
  for (const [path, content] of Object.entries(driver.files(setup, home)))
    await Bun.write(join(home, path), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  if (plugin && driver.installAs) await install(plugin.spec, driver.installAs, home, env);

  const children: Child[] = [];
  let serverUrl: string | undefined;

  function launch(directory: string, args: string[], extraEnv?: Env, program = bin): Child {
    const child = start([program, ...args], directory, { ...env, ...extraEnv });
    children.push(child);
    return child;
  }

  function play(modelId: string, directory: string, script: Script): Transcript {
    return model.play(modelId, script, (call) => driver.translate(call, directory));
  }

  async function run(directory: string, script: Script, { prompt = "go", resume, env }: RunOptions = {}) {
    const modelId = freeIds.shift();
    if (!modelId) throw new Error(`A host takes at most ${MAX_PARALLEL_RUNS} runs at once.`);
    try {
      const transcript = play(modelId, directory, script);
      const args = driver.runArgs({ directory, model: `${PROVIDER}/${modelId}`, resume, serverUrl });
      const exit = await launch(directory, [...args, prompt], env).exited;
      model.rethrow();
      return { ...exit, ...transcript, sessionId: exit.stdout.match(driver.sessionId)?.[1] ?? "" };
    } finally {
      freeIds.unshift(modelId);
    }
  }

  async function serve() {
    if (!driver.serveArgs) throw new Error(`${name} has no server.`);
    serverUrl ??= (await launch(home, driver.serveArgs).printed(/http:\/\/127\.0\.0\.1:\d+(?=\D)/))[0];
    return serverUrl;
  }

  async function close() {
    await Promise.all(children.map((child) => child.stop()));
    await model.stop();
    proxy.stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    model.rethrow();
  }

  return {
    home,
    env,
    bin,
    refused: proxy.refused,
    run,
    script: (directory, script) => play(defaultId, directory, script),
    exec: (directory, args, env) => launch(directory, args, env).exited,
    hardwon: (directory, args, env) => launch(directory, [CLI, ...args], env, process.execPath).exited,
    serve,
    close,
    [Symbol.asyncDispose]: close,
  };
}

async function resolvePlugin({ plugin, options }: HostOptions) {
  if (plugin === "none") return undefined;
  const source = typeof plugin === "string" ? await installedPackage(plugin) : plugin;
  return { spec: "dir" in source ? source.dir : source.spec, options };
}

async function install(packageDir: string, host: string, home: string, env: Env) {
  const command = join(packageDir, "bin/hardwon.cjs");
  const { exitCode, stdout, stderr } = await start(["node", command, "install", host, "--global"], home, env).exited;
  if (exitCode !== 0) throw new Error(`\`hardwon install ${host}\` failed:\n${stdout}${stderr}`);
}

/** Puts the host in `folder` under the name that a user types, with Bun beside it for the product's own command. */
function writeLauncher(driver: Driver, folder: string): string {
  const words = Object.entries(driver.command()).map(([name, path]) => {
    if (!path) throw new Error(`${name} is not installed. Guard the test with lacksHost().`);
    return `'${path.replaceAll("'", "'\\''")}'`;
  });
  const launcher = join(folder, driver.binName);
  mkdirSync(folder);
  writeFileSync(launcher, `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, { mode: 0o755 });
  symlinkSync(process.execPath, join(folder, "bun"));
  return launcher;
}

/** Built from nothing, so that no provider key or proxy of the user's reaches a host. */
function isolatedEnv(home: string, binFolder: string): Env {
  return {
    PATH: `${binFolder}${delimiter}${process.env.PATH}`,
    HOME: home,
    XDG_CONFIG_HOME: join(home, ".config"),
    XDG_DATA_HOME: join(home, ".local/share"),
    XDG_STATE_HOME: join(home, ".local/state"),
    XDG_CACHE_HOME: join(home, ".cache"),
    TMPDIR: tmpdir(),
    SHELL: Bun.which("bash") ?? "/bin/sh",
    NO_COLOR: "1",
  };
}

/** For the hosts that come with a provider of their own: no way out but a proxy that refuses, and nothing of the user's PATH but Node. */
function sealedEnv(home: string, binFolder: string, proxy: Env): Env {
  const node = Bun.which("node");
  if (node) symlinkSync(node, join(binFolder, "node"));
  mkdirSync(join(home, "tmp"));
  return { ...proxy, PATH: [binFolder, "/usr/bin", "/bin"].join(delimiter), TMPDIR: join(home, "tmp") };
}
