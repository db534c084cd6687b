import { expect, test } from "bun:test";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { Tail } from "../../src/hosts/codex/tail.ts";
import { tempFolder } from "../support/sandbox.ts";

const line = (type, text = "") => `${JSON.stringify({ timestamp: "2026-01-01T00:00:00Z", type, payload: { text } })}\n`;

test("each line is given once, when it is whole, and never more than a bounded tail", () => {
  const path = join(tempFolder(), "rollout.jsonl");
  const tail = new Tail(path);
  function after(bytes) {
    appendFileSync(path, bytes);
    return tail.next().map(({ type }) => type);
  }
  expect(tail.next()).toEqual([]);
  const torn = Buffer.from(line("é"));
  const middle = torn.indexOf("é") + 1;
  expect(after(line("one"))).toEqual(["one"]);
  expect(after(torn.subarray(0, middle))).toEqual([]);
  expect(after(torn.subarray(middle))).toEqual(["é"]);
  expect(after(line("early") + line("huge", "x".repeat(3 << 20)) + line("last"))).toEqual(["last"]);
});
