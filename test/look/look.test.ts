import { expect, test } from "bun:test";
import { linkSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { codexShell } from "../../src/hosts/codex/shell.ts";
import { lookAt } from "../../src/hosts/look/index.ts";
import { portsInNetstat } from "../../src/hosts/look/netstat.ts";
import { afterScript, shellOf } from "../../src/hosts/look/shell.ts";
import { sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const root = writeFiles(tempFolder(), {
  "package.json": '{"scripts": {"build": ""}}',
  "web/package.json": '{"scripts": {"dev": "vite"}}',
  "web/src/app.ts": "",
  "web/tools/nearby": "#!/bin/sh",
  "broken/package.json": "{",
  "bin/tool": "#!/bin/sh",
  "bin/win.CMD": "#!/bin/sh",
  "bin/text": "",
  "bin/folder/file": "",
});
const env = { PATH: `${root}/bin:tools:/bin`, EMPTY: "", HOME: root };
const bash = shellOf(env, "/bin/bash");
function ask(question: string, { shell = bash, platform = "linux", at = root } = {}) {
  const [kind, name, dir = "."] = question.split(" ");
  return lookAt(at, () => shell, platform)({ kind, name, dir });
}

test.each<[string, boolean | undefined]>([
  ["file web/src/app.ts", true],
  ["file **/*.ts", true],
  ["file */src/a??.ts", true],
  ["file web/**", true],
  ["file *.ts", false],
  ["file package.json/below", false],
  ["file ../*", undefined],
  ["program tool", true],
  ["program text", false],
  ["program folder", false],
  ["program nearby", false],
  ["program nearby web", true],
  ["program ./bin/tool", true],
  ["program shopt", true],
  ["program setopt", false],
  ["program <program>", undefined],
  ["bsd cat", false],
  ["variable EMPTY", true],
  ["variable ABSENT", false],
  ["variable constructor", false],
  ["variable RANDOM", undefined],
  ["script build", true],
  ["script dev web/src", true],
  ["script build web/src", false],
  ["script build broken", undefined],
  ["script build ..", undefined],
  ["os linux", true],
  ["shell zsh", false],
])("%s is %p", (question, answer) => expect(ask(question)).toBe(answer));

test("other systems have their own programs", () => {
  const onMac = ["os macos", "bsd cat", "bsd tool"].map((one) => ask(one, { platform: "darwin" }));
  expect(onMac).toEqual([true, true, false]);
  expect(ask("program win", { platform: "win32" })).toBe(true);
});

test("a shell that is not described, or cannot be, is unknown", () => {
  for (const one of ["program tool", "variable EMPTY", "shell bash"]) expect(ask(one, { shell: {} })).toBeUndefined();
  expect(lookAt(root, () => JSON.parse("{"))({ kind: "variable", name: "A", dir: "." })).toBeUndefined();
});

test.each([
  ['# A comment\nexport A="b c"\nexport PATH="$HOME/web/tools:$PATH"', [true, false, true]],
  ["export PATH=$OTHER:$PATH", [false, false, undefined]],
  ["export A=1; . ./more.sh", [undefined, undefined, undefined]],
  ['eval "$(direnv export bash)"', [undefined, undefined, undefined]],
])("a script is followed as far as it is plain: %j", (script, answers) => {
  const shell = afterScript(bash, script, env);
  expect(["variable A", "variable B", "program nearby"].map((one) => ask(one, { shell }))).toEqual(answers);
});

test("Codex's snapshot of zsh gives its PATH, unless a project may change the policy", () => {
  const snapshot = `setopt login\n# exports\nexport A=1\nexport -T PATH path=( ${root}/bin /bin )\n`;
  const CODEX_HOME = writeFiles(tempFolder(), { "shell_snapshots/thread.1.sh": snapshot });
  const answers = (project: string) =>
    ["shell zsh", "variable A", "program tool"].map((one) =>
      ask(one, { shell: codexShell({ CODEX_HOME }, "thread", project) }),
    );
  expect(answers(root)).toEqual([true, true, true]);
  const project = writeFiles(tempFolder(), { ".codex/config.toml": "[shell_environment_policy]" });
  expect(answers(project)).toEqual([true, undefined, undefined]);
});

test("a listener is found without a connection", async () => {
  let connections = 0;
  const listener = Bun.listen({
    hostname: "127.0.0.1",
    port: 0,
    socket: { open: () => void connections++, data() {} },
  });
  const question = `port ${listener.port}`;
  expect(ask(question)).toBe(true);
  await Bun.sleep(20);
  listener.stop(true);
  expect([ask(question), connections]).toEqual([false, 0]);
});

test("netstat's listeners on loopback or any address are read, on macOS and Windows", () => {
  const text = `tcp4       0      0  127.0.0.1.1         *.*                    LISTEN
tcp46      0      0  *.2                 *.*                    LISTEN
tcp6       0      0  ::1.3               *.*                    LISTEN
tcp4       0      0  192.0.2.1.8         *.*                    LISTEN
tcp4       0      0  127.0.0.1.9         127.0.0.1.1            ESTABLISHED
  TCP    0.0.0.0:4            0.0.0.0:0              ABHÖREN
  TCP    [::]:5               [::]:0                 LISTENING
  TCP    127.0.0.1:9          127.0.0.1:4            ESTABLISHED`;
  expect(portsInNetstat(text)).toEqual([1, 2, 3, 4, 5]);
});

test("a search of 100,000 files gives up in milliseconds, and a narrow one is answered", () => {
  const at = tempFolder();
  for (let folder = 0; folder < 500; folder++) {
    const path = join(at, `lib${folder % 20}`, `part${folder}`);
    mkdirSync(path, { recursive: true });
    writeFiles(path, { "0.js": "" });
    for (let file = 1; file < 200; file++) linkSync(join(path, "0.js"), join(path, `${file}.js`));
  }
  const answers = () =>
    ["**/*.rs", "**/Cargo.toml", "lib3/part3/*.js", "lib3/*.js"].map((glob) => ask(`file ${glob}`, { at }));
  expect(answers()).toEqual([undefined, undefined, true, false]);
  const before = process.cpuUsage();
  answers();
  expect(process.cpuUsage(before).user / 1000).toBeLessThan(150);
});

test("`lessons check` looks at its own environment", () => {
  const box = sandbox();
  const lesson = "- { id: stage, say: Name a stage., before: { command: deploy }, if: { not: { variable: STAGE } } }";
  box.json("lessons", "add", join(writeFiles(tempFolder(), { "one.yaml": lesson }), "one.yaml"));
  const how = (env) => JSON.parse(box.run(["lessons", "check", "deploy", "--json"], { env }).stdout).how;
  expect([how({}), how({ STAGE: "" })]).toEqual(["hint", "none"]);
});
