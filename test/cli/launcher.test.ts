import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { lacks } from "../support/programs.ts";
import { CHECKOUT, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const LAUNCHER = join(CHECKOUT, manifest.bin.hardwon);

/** A machine whose PATH has Node and nothing else. */
function onlyNode(project = tempFolder()) {
  const box = sandbox({ project });
  symlinkSync(Bun.which("node"), join(box.user, "node"));
  const options = { cwd: project, env: { ...box.env, PATH: box.user } };
  return { ...box, options, run: (launcher, ...args) => spawnSync(launcher, args, { ...options, encoding: "utf8" }) };
}

test("the package brings the Bun that the tests run on, and nothing with an install script", () => {
  expect([...new Set(Object.values(manifest.optionalDependencies))]).toEqual([manifest.devDependencies.bun]);
  expect({ ...manifest.dependencies, ...manifest.optionalDependencies }).not.toHaveProperty("bun");
});

describe.skipIf(lacks("node"))("with no Bun on the PATH", () => {
  test("output and exit codes are the command's own", () => {
    const { run } = onlyNode();
    expect(run(LAUNCHER, "--version")).toMatchObject({ status: 0, stdout: `${manifest.version}\n` });
    expect(run(LAUNCHER, "--json", "teach")).toMatchObject({ status: 2, stdout: expect.stringContaining('{"error":') });
  });

  test("a repository's bunfig.toml is not obeyed", () => {
    const files = { "bunfig.toml": 'preload = ["./theirs.ts"]', "theirs.ts": 'await Bun.write("ran", "");' };
    const { run, project } = onlyNode(writeFiles(tempFolder(), files));
    expect(run(LAUNCHER, "--version").status).toBe(0);
    expect(existsSync(join(project, "ran"))).toBe(false);
  });

  test("a signal to the launcher stops the viewer cleanly", async () => {
    const child = Bun.spawn([LAUNCHER, "viewer", "--port", "0", "--no-open", "--json"], onlyNode().options);
    const { url } = JSON.parse(new TextDecoder().decode((await child.stdout.getReader().read()).value));
    child.kill("SIGTERM");
    expect(await child.exited).toBe(0);
    await expect(fetch(url)).rejects.toThrow();
  });

  test("an install without Bun says how to get it", () => {
    const bare = tempFolder();
    cpSync(join(CHECKOUT, "bin"), join(bare, "bin"), { recursive: true });
    expect(onlyNode().run(join(bare, manifest.bin.hardwon), "--version")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("without --omit=optional"),
    });
  });
});
