import { expect, test } from "bun:test";
import { fillDemo } from "../../src/history/scenario/demo.ts";
import { reviewQueue } from "../../src/lessons/queue/review.ts";
import { sandbox, tempFolder } from "../support/sandbox.ts";

test("the demo opens on the Node version lesson, and holds none that only the test scenarios add up to", () => {
  const home = tempFolder();
  using store = sandbox({ home, project: fillDemo(home) }).open();
  const queue = reviewQueue(store).map(({ content }) => content);
  expect(queue[0]).toContain("nvm use");
  expect(queue.length).toBeGreaterThan(10);
  expect(queue.join("\n")).not.toMatch(/assert \d|REDACTED/);
});
