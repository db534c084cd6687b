import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { FACETS, projectForFacets } from "../support/facets.ts";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { installedPackage } from "../support/hosts/package.ts";
import { lacks } from "../support/programs.ts";
import { CHECKOUT, repository, sandbox, writeFiles } from "../support/sandbox.ts";
import { approveInViewer } from "../support/viewer.ts";

const SLOW = 300_000;
const DEPLOY = '#!/bin/sh\n[ -n "$STAGE" ] || { echo "Error: STAGE is not set" >&2; exit 1; }\necho deployed\n';

describe.each(["tarball", "git"])("installed from a %s, outside the checkout", (source) => {
  test.skipIf(lacks("npm", "chromium"))(
    "it holds only what users need, and the command and the viewer work",
    async () => {
      const { dir, bin } = await installedPackage(source);
      expect(readdirSync(dir).sort()).toEqual([
        "LICENSE",
        "README.md",
        "bin",
        "lessons.schema.json",
        "package.json",
        "packs",
        "scenarios",
        "skills",
        "src",
        "viewer",
      ]);
      expect(readdirSync(join(dir, "packs"))).toEqual(readdirSync(join(CHECKOUT, "packs")));
      const box = sandbox();
      const env = { ...box.env, PATH: `${dirname(process.execPath)}:${dirname(Bun.which("bun"))}:${box.env.PATH}` };
      expect(spawnSync(bin, ["replay"], { cwd: box.project, env, encoding: "utf8" }).stdout).toMatch(
        /\d+ passed, 0 failed/,
      );

      expect(await approveInViewer({ ...box, env }, bin)).toEqual([]);
    },
    SLOW,
  );

  for (const name of ["opencode-1", "opencode-2", "pi-node"]) {
    test.skipIf(lacksHost(name))(
      `\`hardwon install\` makes ${name} load the plugin, and \`status\` proves it`,
      async () => {
        const { bin } = await installedPackage(source);
        const { project, home } = sandbox();
        await using host = await openHost(name, { plugin: "none", env: { HARDWON_HOME: home } });
        const hardwon = (...args) =>
          JSON.parse(spawnSync(bin, [...args, "--json"], { cwd: project, env: host.env, encoding: "utf8" }).stdout);
        const scope = source === "git" && name !== "pi-node" ? [] : ["--global"];
        expect(hardwon("install", name.split("-")[0], ...scope).changed).toBe(true);
        await host.run(project, [{ shell: "echo hello" }]);
        const { hosts, counts, problems } = hardwon("status");
        expect(hosts.filter(({ loaded }) => loaded)).toMatchObject([
          { host: name.replace("-node", ""), lastResult: expect.any(String) },
        ]);
        expect([counts.calls, problems]).toEqual([1, []]);
      },
      SLOW,
    );
  }
});

for (const name of ["opencode-1", "opencode-2", "pi-node", "claude-code", "codex"]) {
  test.skipIf(lacksHost(name))(
    `the packed package goes round the loop in ${name}: fail, fix, draft, approve, hint`,
    async () => {
      const { bin } = await installedPackage("tarball");
      const { project, home } = sandbox({ project: repository({ "deploy.sh": DEPLOY }) });
      await using host = await openHost(name, { plugin: "tarball", env: { HARDWON_HOME: home } });
      const hardwon = (...args) =>
        JSON.parse(spawnSync(bin, [...args, "--json"], { cwd: project, env: host.env, encoding: "utf8" }).stdout);
      await host.run(project, [{ shell: "./deploy.sh" }, { shell: "STAGE=dev ./deploy.sh" }]);
      const [{ id }] = hardwon("memory", "list", "--state", "proposed");
      hardwon("memory", "approve", id, "--as", "hint");
      const { toolResults } = await host.run(project, [{ shell: "./deploy.sh" }]);
      expect(toolResults[0]).toMatch(/STAGE is not set\n[\s\S]*<hardwon-hint>[\s\S]*`STAGE=dev`/);
    },
    SLOW,
  );
}

test.skipIf(lacks("npm"))(
  "the packed package runs facets, and contains them",
  async () => {
    const { bin } = await installedPackage("tarball");
    const box = sandbox({ project: projectForFacets() });
    const env = { ...box.env, PATH: `${dirname(process.execPath)}:${box.env.PATH}` };
    const hardwon = (...args) =>
      JSON.parse(spawnSync(bin, ["lessons", ...args, "--json"], { cwd: box.project, env, encoding: "utf8" }).stdout);
    const rule = (_, at) =>
      `- { id: r${at}, say: Not ${at}., before: { command: try ${at} }, if: { facet: ${at}.js }, do: refuse }`;
    const sources = Object.fromEntries(FACETS.map(([, source], at) => [`${at}.js`, source]));
    hardwon("add", join(writeFiles(box.user, { ...sources, "a.yaml": FACETS.map(rule).join("\n") }), "a.yaml"));
    expect(FACETS.map((_, at) => hardwon("check", `try ${at}`).how)).toEqual(
      FACETS.map(([, , answer]) => (answer === true ? "refuse" : "none")),
    );
  },
  SLOW,
);
