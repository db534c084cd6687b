import { expect, test } from "bun:test";
import { yamlOf } from "../../src/lessons/queue/review.ts";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { play, repair } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { repository, sandbox } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";

const MENU_ENTRY = /^\W*hardwon {2,}\S.*(drafts|status)/m;
const SLOW = 240_000;
const script = (name) => `#!/bin/sh\n[ -n "$${name}" ] || { echo "Error: ${name} is not set" >&2; exit 1; }\n`;
const FILES = { "deploy.sh": script("STAGE"), "seed.sh": script("SEED") };
// Without it, opencode 2 leaves a service running.
const ARGS = { "opencode-1": [], "opencode-2": ["--standalone"], "pi-node": [] };

for (const [name, args] of Object.entries(ARGS)) {
  test.skipIf(lacksHost(name) || lacks("tmux"))(
    `${name}: /hardwon reviews with no model call, the footer counts, and a rewrite is shown`,
    async () => {
      const box = sandbox({ project: repository(FILES) });
      play(box, [...repair("STAGE"), ...repair("SEED", "./seed.sh")]);
      await using host = await openHost(name, { plugin: "tarball", env: { HARDWON_HOME: box.home } });
      if (name === "opencode-1") box.run(["install", "opencode", "--global"], { env: host.env });
      const { requests } = host.script(box.project, [{ shell: "./seed.sh; ./deploy.sh" }]);
      using term = terminal([host.bin, ...args], box.project, host.env);

      await term.shows("2 drafts: /hardwon");
      term.keys("-l", "/hardw");
      await term.shows(MENU_ENTRY);
      await term.read();
      expect(term.screen().match(new RegExp(MENU_ENTRY, "gm"))).toHaveLength(1);
      term.keys("-l", "on");
      // In opencode 2, the first Enter only completes the name.
      if (name === "opencode-2") await term.answer("Enter", "/hardwon");
      expect(await term.answer("Enter", "Draft 1 of 2")).toMatch(
        /as a rewrite[\s\S]*\$ \.\/seed\.sh[\s\S]*→ SEED=1 \.\/seed\.sh[\s\S]*What failed/,
      );
      await term.read();
      term.paste("a");
      await term.read();
      await term.hold("a");
      await term.shows("Draft 2 of 2");
      await term.answer("u", "Draft 1 of 2");
      await term.answer("a", "Draft 2 of 2");
      await term.answer("e", "Reword the draft");
      await term.read();
      // The editor holds the lesson's YAML, and the hosts put the cursor in different places.
      using store = box.open();
      const yaml = yamlOf(store.memories.project.index.list({ states: ["proposed"] })[0]).trim();
      if (name !== "pi-node") for (const key of yaml.match(/^[ -]*\w+:/gm)) expect(term.screen()).toContain(key);
      term.keys("-N", String(yaml.length), "Left");
      term.keys("-N", String(yaml.indexOf(".'\n") + 1), "Right");
      term.keys("-l", " Always.");
      await term.answer("Enter", /Draft 2 of 2[\s\S]*Always\./);
      await term.answer("e", "Reword the draft");
      term.keys("C-j");
      term.keys("-l", "dropped");
      await term.shows(/^\W*dropped/m);
      await term.answer("Escape", "Draft 2 of 2");
      await term.answer("Escape", "1 draft: /hardwon");
      expect(store.memories.project.index.list({ states: ["active", "proposed"] })).toMatchObject([
        { state: "proposed", content: expect.stringMatching(/^When .* Always\.$/) },
        { state: "active", granted: "rewrite" },
      ]);
      expect(requests).toEqual([]);

      term.keys("-l", "go");
      await term.answer("Enter", /hardwon rewrote a command: When/);
    },
    SLOW,
  );
}
