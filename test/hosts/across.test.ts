import { expect, test } from "bun:test";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { repository, sandbox } from "../support/sandbox.ts";

const SLOW = 240_000;
const FILES = {
  "deploy.sh": '#!/bin/sh\n[ -n "$STAGE" ] || { echo "Error: STAGE is not set" >&2; exit 1; }\necho deployed\n',
};

/** Fails and repairs in one host, approves the draft, and types the failing command in another. */
async function carry(from, to, delivery) {
  const { project, home, json } = sandbox({ project: repository(FILES) });
  const options = { plugin: "tarball", env: { HARDWON_HOME: home } };
  await using teacher = await openHost(from, options);
  await using pupil = await openHost(to, options);
  await teacher.run(project, [{ shell: "./deploy.sh" }, { shell: "STAGE=dev ./deploy.sh" }]);
  json("memory", "approve", json("memory", "list", "--state", "proposed")[0].id, "--as", delivery);
  const { toolResults, sessionId } = await pupil.run(project, [{ shell: "./deploy.sh" }]);
  expect([...teacher.refused, ...pupil.refused]).toEqual([]);
  return { shown: toolResults[0], results: json("evidence", "--ev", "tool_result", "--session", sessionId) };
}

test.skipIf(lacksHost("opencode-1") || lacksHost("claude-code"))(
  "a lesson learned in opencode prevents the failure in Claude Code",
  async () => {
    const { shown, results } = await carry("opencode-1", "claude-code", "rewrite");
    expect(shown).toMatch(/^deployed\n[\s\S]*ran as `STAGE=dev \.\/deploy\.sh`/);
    expect(results).toMatchObject([{ status: "PASS" }]);
  },
  SLOW,
);

test.skipIf(lacksHost("codex") || lacksHost("pi-node"))(
  "a lesson learned in Codex is hinted in pi",
  async () => {
    const { shown } = await carry("codex", "pi-node", "hint");
    expect(shown).toMatch(/^Error: STAGE is not set\n[\s\S]*prefix it with `STAGE=dev`/);
  },
  SLOW,
);
