import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { installedPackage } from "../support/hosts/package.ts";
import { lacks } from "../support/programs.ts";
import { filesIn, repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const SCRIPT = `
import { harden } from "hardwon";
const context = { attempt: 2n, password: "correct horse" };
context.self = context;
harden.info("sync", "started");
harden.warn("sync", "slow: postgres://app:s3cr3t-Pa55@db/app", context);
harden.error("sync", { code: 7 });
const results = [
  harden.guard("sync", () => 1),
  harden.guard("sync", () => { throw new TypeError("no rows"); }),
  await harden.guard("sync", async () => 2),
  await harden.guard("sync", () => Promise.reject("refused")),
];
console.log(JSON.stringify(results));
`;

async function withPackage(folder) {
  symlinkSync(dirname((await installedPackage("tarball")).dir), join(folder, "node_modules"));
  return folder;
}

test.skipIf(lacks("npm"))(
  "a Bun script logs through the installed package, redacted, and never throws",
  async () => {
    const box = sandbox({ project: await withPackage(repository({ "sync.ts": SCRIPT })) });
    const run = (env) =>
      spawnSync(process.execPath, ["sync.ts"], { cwd: box.project, env: { ...box.env, ...env }, encoding: "utf8" });
    expect(run().stdout).toBe("[1,null,2,null]\n");
    expect(box.json("evidence").map(({ level, output_summary }) => [level, output_summary])).toEqual([
      ["info", "started"],
      ["warn", "slow: postgres://app:[REDACTED]@db/app"],
      ["error", '{"code":7}'],
      ["error", "TypeError: no rows"],
      ["error", "refused"],
    ]);
    expect(JSON.stringify(filesIn(box.home))).not.toMatch(/s3cr3t|correct horse/);
    run();
    expect(box.json("errors")).toContainEqual(
      expect.objectContaining({ message: "TypeError: no rows", source: "sync.ts:10", sessions: 2 }),
    );
    expect(run({ HARDWON_HOME: join(box.project, "sync.ts") })).toMatchObject({
      status: 0,
      stdout: "[1,null,2,null]\n",
      stderr: "",
    });
  },
  180_000,
);

test.skipIf(lacksHost("pi-node"))(
  "a pi extension's guarded hook is logged, and pi carries on",
  async () => {
    const extension = `import { harden } from "hardwon";
    export default (pi) => pi.on("tool_call", (_, { cwd }) => harden.in(cwd).guard("my-extension", () => { throw new Error("bad rule"); }));`;
    const manifest = JSON.stringify({ name: "mine", type: "module", pi: { extensions: ["./index.ts"] } });
    const dir = await withPackage(writeFiles(tempFolder(), { "index.ts": extension, "package.json": manifest }));
    const { project, home, json } = sandbox();
    await using host = await openHost("pi-node", { plugin: { dir }, env: { HARDWON_HOME: home } });
    expect((await host.run(project, [{ shell: "echo fine" }])).toolResults).toEqual(["fine\n"]);
    expect(json("evidence")).toMatchObject([
      { ev: "log", level: "error", component: "my-extension", output_summary: "Error: bad rule" },
    ]);
  },
  180_000,
);
