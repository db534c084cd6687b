import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { DIRECT_MODEL } from "../support/hosts/responses-wire.ts";
import { lacks } from "../support/programs.ts";
import { PWSH, withPwsh } from "../support/pwsh.ts";
import { repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const SLOW = 240_000;
const MAKEFILE = `test:
\t@[ -n "$$STAGE" ] || { echo 'Error: STAGE is not set' >&2; exit 1; }
release:
\ttouch released
`;
const FILES = { Makefile: MAKEFILE, "web/Makefile": MAKEFILE, "old.log": "Error: Cannot find module 'left-pad'\n" };
const LESSONS = [
  {
    id: "stage",
    say: "Run `STAGE=1 make test`.",
    before: { command: "make test" },
    do: "rewrite",
    becomes: "STAGE=1 make test",
  },
  { id: "quiet", say: "Keep make quiet.", before: { command: "make all" }, do: "rewrite", becomes: "make -s all" },
  { id: "release", say: "Ask before a release.", before: { command: "make release" }, do: "refuse" },
];
const inCodex = (cmd) => ({ tool: "exec_command", args: { cmd, shell: PWSH } });
const HOSTS = {
  "claude-code": (command) => ({ tool: "PowerShell", args: { command } }),
  codex: inCodex,
};

for (const [name, call] of Object.entries(HOSTS)) {
  test.skipIf(lacksHost(name) || lacks({ PWSH }))(
    `learn reads the exit codes, errors and gates of ${name}'s PowerShell`,
    async () => {
      const box = sandbox({ project: repository(FILES) });
      const config = name === "codex" ? {} : { permissions: { allow: ["PowerShell"] } };
      await using host = await openHost(name, { plugin: "none", config });
      const lines = [
        "nosuch --all",
        "Get-Content old.log",
        "make test 2>&1 | Select-Object -Last 5",
        "$env:STAGE = 'dev'; make test",
        "Set-Location web; make test; Write-Host done",
      ];
      const env = { ...withPwsh(host.env.PATH), CLAUDE_CODE_USE_POWERSHELL_TOOL: "1" };
      await host.run(box.project, lines.map(call), { env });
      expect(box.run(["learn"], { env: { HOME: host.home } }).status).toBe(0);
      expect(box.json("evidence", "--ev", "tool_result")).toMatchObject([
        { status: "FAIL", exit: 1, output_summary: expect.stringMatching(/^nosuch: The term 'nosuch' is not/) },
        { status: "PASS", exit: 0 },
        { status: "FAIL", output_summary: "Error: STAGE is not set" },
        { exit: 0 },
        { status: "FAIL", output_summary: "Error: STAGE is not set" },
      ]);
      const gates = box.json("evidence", "--ev", "gate_check");
      expect(gates.map(({ status, dir = "." }) => `${status} ${dir}`)).toEqual(["FAIL .", "PASS .", "FAIL web"]);
      expect(host.refused).toEqual([]);
    },
    SLOW,
  );
}

test.skipIf(lacksHost("codex") || lacks({ PWSH })).each([
  ["from a script", undefined],
  ["one by one", DIRECT_MODEL],
])(
  "Codex's PowerShell, called %s, gets hints and refusals, and nothing that is meant for Bash",
  async (_, model) => {
    const box = sandbox({ project: repository(FILES) });
    box.json("lessons", "add", join(writeFiles(tempFolder(), { "l.yaml": JSON.stringify(LESSONS) }), "l.yaml"));
    box.json("lessons", "enable", "windows");
    await using host = await openHost("codex", { plugin: "tarball", model, env: { HARDWON_HOME: box.home } });
    const refused = ["make release", "& make release", "if (Test-Path web) { make release } else { echo no }"];
    const { toolResults } = await host.run(
      box.project,
      [
        ...["make test", "make all", "STAGE=1 make test", "echo '{ make release }'", ...refused].map(inCodex),
        { shell: "make test" },
      ],
      { env: withPwsh(host.env.PATH) },
    );
    const [typed, other, assigned, quoted, ...rest] = toolResults;
    expect(typed).toContain("STAGE is not set");
    expect(typed).not.toContain("STAGE=1");
    expect(other).toContain("Keep make quiet.");
    expect(other).not.toContain("ran as");
    expect(assigned).toContain("$env:NAME");
    expect(quoted).not.toContain("Ask before");
    expect(rest.pop()).toContain("ran as `STAGE=1 make test`");
    expect(rest).toEqual(refused.map(() => expect.stringContaining("Ask before a release.")));
    expect(existsSync(join(box.project, "released"))).toBe(false);
    expect(host.refused).toEqual([]);
  },
  SLOW,
);
