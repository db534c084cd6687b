import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { start } from "./process.ts";

export type PackageSource = "tarball" | "git";

export interface InstalledPackage {
  /** The package's folder, inside a node_modules outside the checkout. */
  dir: string;
  /** Its command, as npm linked it. */
  bin: string;
  /** What it was installed from: the tarball's path or the repository's `git+file://` URL. */
  spec: string;
}

const checkout = resolve(import.meta.dir, "../../..");
const installs = new Map<PackageSource, Promise<InstalledPackage>>();

/** The working tree as a user would get it, installed once for each test process. */
export function installedPackage(source: PackageSource): Promise<InstalledPackage> {
  const installed = installs.get(source) ?? install(source);
  installs.set(source, installed);
  return installed;
}

async function install(source: PackageSource): Promise<InstalledPackage> {
  const folder = mkdtempSync(join(tmpdir(), `${source}-`));
  const spec = await (source === "tarball" ? pack(folder) : commit(join(folder, "repository")));
  const prefix = join(folder, "installed");
  mkdirSync(prefix);
  writeFileSync(join(prefix, "package.json"), "{}");
  await run(prefix, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", spec);
  const { name } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
  return { dir: join(prefix, "node_modules", name), bin: join(prefix, "node_modules/.bin", name), spec };
}

/** Runs `npm install -g` as the docs give it, into a new prefix and with the given PATH. Gives the folder of its commands. */
export async function installGlobally(source: PackageSource | "clone", PATH: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), `global-${source}-`));
  const [repository, prefix] = [join(folder, "repository"), join(folder, "prefix")];
  const spec = await (source === "tarball" ? pack(folder) : commit(repository));
  const [cwd, ...what] = source === "clone" ? [repository, "--install-links", "."] : [folder, spec];
  const quiet = ["--prefer-offline", "--no-audit", "--no-fund"];
  await run(cwd, "env", `PATH=${PATH}`, "npm", "install", "-g", "--prefix", prefix, ...quiet, ...what);
  // What it was installed from may be deleted, so nothing may point back at it.
  rmSync(source === "tarball" ? spec : repository, { recursive: true });
  return join(prefix, "bin");
}

async function pack(folder: string): Promise<string> {
  const name = await run(checkout, "npm", "pack", "--silent", "--pack-destination", folder);
  return join(folder, name.trim());
}

/** A repository made from the working tree, so that uncommitted changes are tested too. */
async function commit(repository: string): Promise<string> {
  const listed = await run(checkout, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of listed.split("\0")) {
    if (file && existsSync(join(checkout, file))) cpSync(join(checkout, file), join(repository, file));
  }
  await run(repository, "git", "init");
  await run(repository, "git", "add", "--all");
  await run(repository, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Snapshot");
  return `git+${pathToFileURL(repository)}`;
}

async function run(cwd: string, ...command: [string, ...string[]]): Promise<string> {
  const env = {
    // Tests have a throw-away home, but npm must still read which registry the user goes through.
    npm_config_userconfig: join(process.env.TEST_REAL_HOME ?? homedir(), ".npmrc"),
    ...process.env,
    npm_config_cache: join(checkout, "node_modules/.cache/npm"),
    npm_config_update_notifier: "false",
  };
  const { exitCode, stdout, stderr } = await start(command, cwd, env).exited;
  if (exitCode !== 0) throw new Error(`\`${command.join(" ")}\` failed in ${cwd}:\n${stderr}`);
  return stdout;
}
