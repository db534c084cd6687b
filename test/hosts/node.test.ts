import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { plainSandbox } from "../memory/support.ts";
import { piOnNode } from "../support/hosts/drivers/pi.ts";
import { lacks } from "../support/programs.ts";

const WRITER = join(import.meta.dir, "../store/writer.ts");

const [node] = Object.values(piOnNode.command());
test.skipIf(lacks({ "Node 22.19 or newer": node }))("what pi's Node writes, Bun reads", () => {
  const { home, project, json } = plainSandbox();
  expect(spawnSync(node, [WRITER, home, project, "node", "2", "1"], { encoding: "utf8" }).stdout).toBe(
    "node-0\nnode-1\n",
  );
  expect(json("memory", "list")).toHaveLength(2);
});
