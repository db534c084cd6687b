import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { claudeCode, session } from "../history/sessions.ts";
import { FACETS, projectForFacets } from "../support/facets.ts";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { installedPackage } from "../support/hosts/package.ts";
import { lacks } from "../support/programs.ts";
import { CHECKOUT, repository, sandbox, writeFiles } from "../support/sandbox.ts";
import { approveInViewer } from "../support/viewer.ts";

const SLOW = 300_000;
const scriptNeeding = (variable) =>
  `#!/bin/sh\n[ -n "$${variable}" ] || { echo "Error: ${variable} is not set" >&2; exit 1; }\necho done\n`;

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

for (const [source, name] of [
  ...["opencode-1", "opencode-2", "pi-node", "claude-code", "codex"].map((name) => ["tarball", name]),
  ...["opencode-1", "claude-code"].map((name) => ["git", name]),
]) {
  test.skipIf(lacksHost(name))(
    `installed from a ${source}, it learns from history, enables the packs and goes round the loop in ${name}`,
    async () => {
      const { bin } = await installedPackage(source);
      const files = { "deploy.sh": scriptNeeding("STAGE"), "seed.sh": scriptNeeding("SIZE"), "web/index.html": "" };
      const { project, home, user } = sandbox({ project: repository(files) });
      await using host = await openHost(name, { plugin: source, env: { HARDWON_HOME: home } });
      const run = (...args) => spawnSync(bin, args, { cwd: project, env: host.env, encoding: "utf8" }).stdout;
      const hardwon = (...args) => JSON.parse(run(...args, "--json"));
      function approveTheDraft() {
        const drafts = hardwon("memory", "list", "--state", "proposed");
        expect(drafts).toHaveLength(1);
        hardwon("memory", "approve", drafts[0].id, "--as", "hint");
      }
      expect(run("--version")).toBe(`${manifest.version}\n`);

      const calls = [
        { command: "./seed.sh", output: "Error: SIZE is not set", exit: 1 },
        { command: "SIZE=small ./seed.sh" },
      ];
      writeFiles(user, { "past.jsonl": claudeCode(session("past", calls, { directory: project })) });
      expect(hardwon("learn", join(user, "past.jsonl"))).toMatchObject({ sessions: 1, calls: 2, failures: 1 });
      approveTheDraft();
      hardwon("lessons", "enable", "--all");

      const fix = [{ shell: "./deploy.sh" }, { shell: "STAGE=dev ./deploy.sh" }];
      const first = await host.run(project, [{ shell: "./seed.sh" }, ...fix]);
      expect(first.toolResults[0]).toMatch(/SIZE is not set\n[\s\S]*<hardwon-hint>[\s\S]*`SIZE=small`/);
      expect(first.toolResults[1]).not.toContain("<hardwon-hint>");
      approveTheDraft();

      const second = await host.run(join(project, "web"), [
        { shell: "cd web && ls" },
        { shell: "cd .. && ./deploy.sh" },
      ]);
      expect(second.toolResults[1]).toMatch(/STAGE is not set\n[\s\S]*<hardwon-hint>[\s\S]*`STAGE=dev`/);
      expect(second.toolResults[0]).toMatch(/<hardwon-hint>[^<]*already[^<]*<\/hardwon-hint>/);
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
