import { expect, test } from "bun:test";
import { join } from "node:path";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const HUGE = { budgets: { digest: 100_000, hint: 100_000, handoff: 100_000 } };
const sayOf = (kind, nth) => `${kind} ${nth} opens. ${"Größere Änderungen prüfen. ".repeat(50)}It closes.`;
const many = (make) => Array.from({ length: 12 }, (_, nth) => make(nth));
const LESSONS = [
  ...many((nth) => ({ id: `note-${nth}`, say: sayOf("Note", nth) })),
  ...many((nth) => ({ id: `edit-${nth}`, say: sayOf("Reminder", nth), after: { edit: "a.txt" } })),
];

for (const name of ["claude-code", "codex"]) {
  test.skipIf(lacksHost(name))(
    `${name} cuts no digest, hint or handoff, however large the budgets`,
    async () => {
      const box = sandbox({ project: repository() });
      box.configure(HUGE);
      box.json("lessons", "add", join(writeFiles(tempFolder(), { "l.yaml": JSON.stringify(LESSONS) }), "l.yaml"));
      const env = { HARDWON_HOME: box.home, XDG_CONFIG_HOME: join(box.user, ".config") };
      await using host = await openHost(name, { plugin: "tarball", env });
      const { requests } = await host.run(box.project, [{ write: "a.txt", content: "one\n" }, { shell: "true" }]);
      const sent = JSON.stringify(requests.at(-1));
      for (const kind of ["Note", "Reminder"]) {
        const given = many((nth) => nth).filter((nth) => sent.includes(`${kind} ${nth} opens.`));
        expect(given.length).toBeWithin(5, 8);
        for (const nth of given) expect(sent).toContain(sayOf(kind, nth));
      }
      expect(sent).toMatch(/\d+ more: search them with memory_recall\.\\n<\/hardwon-memory>/);
      expect(sent).not.toMatch(/tokens truncated|Output too large/);
      if (name === "codex") expect(sent).toContain("More skills.");

      const failing = Array.from({ length: 16 }, (_, nth) => `make test-${nth} NAME='${"größer ".repeat(130)}'`);
      const later = await host.run(box.project, [
        { parallel: failing.map((shell) => ({ shell })) },
        { shell: "true" },
        { compact: true },
        { shell: "true" },
      ]);
      const all = JSON.stringify(later.requests);
      expect(all).toMatch(/Keep these commands.*\(\d+ more commands? left out for length\)/);
      expect(all).not.toMatch(/tokens truncated|Output too large/);
      expect(JSON.stringify(later.requests.at(-1))).toContain("</hardwon-memory>");
    },
    240_000,
  );
}
