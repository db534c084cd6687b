import { expect, test } from "bun:test";
import { join } from "node:path";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { repository, sandbox } from "../support/sandbox.ts";

const FILES = {
  "migrate.sh": '#!/bin/sh\n[ -n "$STAGE" ] || { echo "Error: STAGE is not set" >&2; exit 1; }\n',
  Makefile: "test:\n\t@grep -q green light.txt\n",
  "light.txt": "red\n",
  "docs/guide.md": "# Guide\n",
};

/** The host and the plugin each read the clock for themselves. */
const triggersIn = ({ json }) =>
  json("evidence")
    .filter(({ ev }) => /^t[124]_/.test(ev))
    .map(({ ts, ...line }) => line);
const lessonsIn = ({ json }) => json("memory", "list", "--state", "all").map(({ content }) => content);

test.skipIf(lacksHost("opencode-1"))(
  "the real opencode's database gives the triggers that the plugin gave, and adds nothing to the plugin's store",
  async () => {
    const live = sandbox({ project: repository(FILES) });
    await using host = await openHost("opencode-1", { plugin: "tarball", env: { HARDWON_HOME: live.home } });
    await host.run(live.project, [
      { shell: "./migrate.sh" },
      { shell: "STAGE=dev ./migrate.sh" },
      { read: "guide.md" },
      { read: "docs/guide.md" },
      { shell: "make test" },
      { compact: true },
      { edit: "light.txt", from: "red", to: "green" },
      { shell: "make test" },
    ]);
    live.json("memory", "approve", live.json("memory", "list", "--state", "proposed")[0].id);
    const hinted = await host.run(live.project, [{ shell: "./migrate.sh" }, { shell: "STAGE=dev ./migrate.sh" }]);
    expect(hinted.toolResults[0]).toContain("hardwon-hint");
    const triggers = triggersIn(live);
    expect(triggers.map(({ ev }) => ev.slice(0, 2))).toEqual(["t1", "t1", "t2", "t4", "t1"]);

    const database = join(host.home, ".local/share/opencode/opencode.db");
    const fresh = sandbox({ project: live.project });
    expect(fresh.json("learn", database)).toMatchObject({ sessions: 2, calls: 9 });
    expect(triggersIn(fresh)).toEqual(triggers);
    expect(lessonsIn(fresh)).toEqual(lessonsIn(live));

    const evidence = live.json("evidence");
    expect(live.json("learn", database)).toMatchObject({ sessions: 0, calls: 0, failures: 0, proposals: 0 });
    expect(live.json("evidence")).toEqual(evidence);
  },
  240_000,
);
