import { expect, test } from "bun:test";
import { memoryId, sessionId } from "../../src/cli/ids.ts";
import { play, repair } from "../support/play.ts";
import { sandbox } from "../support/sandbox.ts";

test("an id can be shortened while it is unique, and an ambiguous one names the candidates", () => {
  const box = sandbox();
  const ids = ["op1", "k3m9", "op2", "k3x7", "op3", "k3x77"];
  using store = box.open({ clock: { now: Date.now, id: () => ids.shift() } });
  for (const [content, global] of [["One"], ["Two", true], ["Three"]])
    store.memories.apply(
      { action: "propose", body: { type: "learning", scope: "x", content, tags: [] } },
      { actor: "agent", global },
    );
  expect(["k3m", "k3x7", "k%", ""].map((typed) => memoryId(store, typed))).toEqual(["k3m9", "k3x7", "k%", ""]);
  expect(box.run(["memory", "reject", "k3"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("k3m9, k3x7, k3x77"),
  });
  const { stdout } = box.run(["memory", "approve", "k3m"]);
  expect(stdout).toStartWith("Approved k3m9.");
  box.json("memory", "undo", /undo (\w{8})/.exec(stdout)[1]);
  expect(store.memories.get("k3m9").state).toBe("proposed");

  play(box, repair("STAGE"));
  const [{ sid }] = store.evidenceIndex.select("WHERE ev = 'tool_result'");
  expect(sessionId(store, sid.slice(0, -1))).toBe(sid);
});
