import { beforeAll, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

/** Uses what a bundler could break: the package's own files, zod's messages, and packages that load on demand. */
const SESSION = `
const { default: plugin } = await import("./src/hosts/opencode/server.ts");
const hooks = await plugin.server({ directory: process.argv[2], client: {} });
const config = {};
await hooks.config(config);
const remember = (input) => hooks.tool.memory_remember.execute(input, { sessionID: "one" });
const replies = [await remember({ content: 7 }), await remember({ content: "Tea is at ½ past 4.", status: "open" })];
await hooks.dispose();
const isBundled = Object.keys(require.cache).some((path) => path.endsWith("bundle.cjs"));
console.log(JSON.stringify({ isBundled, skills: config.skills.paths, replies }));`;

const [copy, cacheHome] = [tempFolder(), tempFolder()];
const cache = join(cacheHome, "hardwon");

function session(XDG_CACHE_HOME = cacheHome) {
  const { env, project, user } = sandbox({ project: tempFolder() });
  writeFiles(user, { ".config/hardwon/config.json": '// Mine\n{ "retentionDays": 30, }' });
  const args = [join(copy, "session.ts"), project];
  const { stdout, stderr } = spawnSync(process.execPath, args, { env: { ...env, XDG_CACHE_HOME }, encoding: "utf8" });
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

async function built() {
  while (readdirSync(cache).some((name) => name.endsWith(".draft"))) await Bun.sleep(50);
}

let fromSource: { skills: string[]; replies: string[] };
beforeAll(async () => {
  for (const name of ["bin", "src", "packs", "skills", "package.json"])
    cpSync(join(CHECKOUT, name), join(copy, name), { recursive: true });
  symlinkSync(join(CHECKOUT, "node_modules"), join(copy, "node_modules"));
  writeFiles(copy, { "session.ts": SESSION });
  fromSource = session();
  await built();
});

test("the first session runs from the source, and the next does the same from a bundle", () => {
  expect(fromSource).toMatchObject({
    isBundled: false,
    replies: [expect.stringContaining("expected string"), expect.stringContaining("is open")],
  });
  expect(fromSource.skills.filter(existsSync)).not.toEqual([]);
  expect(session()).toEqual({ ...fromSource, isBundled: true });
});

test("a cache that cannot be written costs nothing but time", () => {
  expect(session(join(copy, "package.json"))).toEqual(fromSource);
});

test("a damaged bundle is passed over and built again", async () => {
  const bundle = join(cache, readdirSync(cache)[0], "bundle.cjs");
  writeFileSync(bundle, readFileSync(bundle).subarray(0, 5000));
  expect(session().replies).toEqual(fromSource.replies);
  await built();
  expect(readFileSync(bundle).length).toBeGreaterThan(5000);
});

test("an edit of the source holds at once, even if it keeps the file's size", async () => {
  const file = join(copy, "src/runtime/tools/index.ts");
  writeFileSync(file, readFileSync(file, "utf8").replace("Nothing was done", "NOTHING WAS DONE"));
  expect(session().replies[0]).toStartWith("NOTHING WAS DONE");
  await built();
});
