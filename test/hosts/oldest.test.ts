import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { CHECKOUT, repository, sandbox } from "../support/sandbox.ts";

const SLOW = 240_000;
const FILES = { "deploy.sh": '#!/bin/sh\n[ -n "$STAGE" ] || { echo "Error: STAGE is not set" >&2; exit 1; }\n' };
const it = test.skipIf(lacksHost("opencode-oldest"));

it(
  "the oldest opencode goes round the loop: fail, repair, approve, hint",
  async () => {
    const { project, home, json, run } = sandbox({ project: repository(FILES) });
    await using host = await openHost("opencode-oldest", { plugin: { dir: CHECKOUT }, env: { HARDWON_HOME: home } });
    await host.run(project, [{ shell: "./deploy.sh" }, { shell: "STAGE=dev ./deploy.sh" }]);
    json("memory", "approve", json("memory", "list", "--state", "proposed")[0].id, "--as", "hint");
    const { toolResults } = await host.run(project, [
      { shell: "./deploy.sh" },
      { tool: "memory_recall", args: { query: "STAGE" } },
    ]);
    expect(toolResults).toEqual([
      expect.stringContaining("prefix it with `STAGE=dev`"),
      expect.stringContaining("STAGE=dev"),
    ]);
    expect(JSON.parse(run(["status", "--json"], { env: host.env }).stdout)).toMatchObject({
      hosts: expect.arrayContaining([expect.objectContaining({ host: "opencode-1", version: "1.18.33" })]),
      problems: [],
    });
  },
  SLOW,
);

it(
  "on its Bun, a busy database is reported from any statement, and closing frees the lock",
  async () => {
    await using host = await openHost("opencode-oldest", { plugin: "none" });
    const script = `
      const { isBusy, openDatabase } = await import(${JSON.stringify(join(CHECKOUT, "src/store/sqlite.ts"))});
      const [holder, other] = [0, 0].map((waitMs) => openDatabase("./lock.sqlite", waitMs));
      const begin = () => { try { other.exec("BEGIN IMMEDIATE; SELECT ';'"); return other.isTransaction; } catch (error) { return isBusy(error) && "busy"; } };
      holder.exec("BEGIN IMMEDIATE");
      const kept = holder.prepare("SELECT 1 WHERE 0");
      console.log(kept.get(), begin(), holder.close(), begin());`;
    const env = { ...host.env, BUN_BE_BUN: "1" };
    const { stdout } = spawnSync(host.bin, ["--eval", script], { cwd: host.home, env, encoding: "utf8" });
    expect(stdout).toBe("undefined busy undefined true\n");
  },
  SLOW,
);
