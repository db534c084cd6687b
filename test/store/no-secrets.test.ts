import { expect, test } from "bun:test";
import { reviewQueue } from "../../src/lessons/queue/review.ts";
import { buildDigest, handoff } from "../../src/runtime/digest.ts";
import { Engine } from "../../src/runtime/engine.ts";
import { PERSON, plainSandbox, shell } from "../memory/support.ts";
import { filesIn } from "../support/sandbox.ts";

const SECRET = ["Zq7", "hunt", "er2", "Lm9"].join("");

test("a password in a command, a token in output and a key in a diff reach no file, prompt or export", () => {
  const machine = plainSandbox();
  using store = machine.open();
  const engine = new Engine(store, "live");
  const info = { id: "s", root: machine.project };
  const url = `DATABASE_URL=postgres://app:${SECRET}@db/app`;
  engine.handle({ ...shell(store, "./migrate.sh", "Error: DATABASE_URL is not set", 1), session: info });
  engine.handle({ ...shell(store, `${url} ./migrate.sh`, `connected with ${SECRET}`, 0), session: info });
  engine.handle({
    ...shell(store, `${url} make test`, `${"noise\n".repeat(900)}Error: Bearer b${SECRET} refused`, 2),
    session: info,
  });
  const edit = shell(store, "", "", 0);
  edit.result.action = { kind: "edit", files: ["src/api.ts"], patch: `+const apiKey = "k${SECRET}";` };
  engine.handle({ ...edit, session: info });
  for (const type of ["compaction", "idle"]) engine.handle({ type, at: store.clock.now(), session: info });
  engine.flush();
  store.memories.apply({ action: "approve", ids: reviewQueue(store).map(({ id }) => id) }, PERSON);

  const outlets = [
    buildDigest(store).text,
    handoff(store, engine.sessions.open(info, store.clock.now()).catchUp()),
    engine.handle({ type: "tool", name: "memory_recall", input: {}, session: info, at: store.clock.now() }).text,
    machine.run(["memory", "export"]).stdout,
    JSON.stringify(filesIn(machine.home)),
  ];
  for (const text of outlets) {
    expect(text).toContain("postgres://app:[REDACTED]@db");
    expect(text).not.toContain(SECRET);
  }
});
