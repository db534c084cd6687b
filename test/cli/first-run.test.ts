import { expect, test } from "bun:test";
import { basename } from "node:path";
import { installOffer } from "../../src/cli/install-offer.ts";
import { claudeCode, REPAIR, session } from "../history/sessions.ts";
import { play, repair } from "../support/play.ts";
import { CHECKOUT, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";
import { serveViewer } from "../support/viewer.ts";

async function rootAtStart(box) {
  await using viewer = await serveViewer(box, ["start", "--port", "0"]);
  const { first, projects } = await (await viewer.api("projects")).json();
  return projects.find(({ id }) => id === first).root;
}

test("with no history, `start` opens the user's project with the most drafts, whatever another's settings", async () => {
  const clone = sandbox();
  const [quiet, busy] = [sandbox({ home: clone.home }), sandbox({ home: clone.home })];
  clone.open().close();
  play(quiet, [{ shell: "echo hello" }]);
  play(busy, repair("STAGE"));
  writeFiles(quiet.project, { ".hardwon/config.json": "{" });
  expect(await rootAtStart(clone)).toBe(busy.project);
});

test("`start` shows the demo for a store that only knows a project's name, and the store once it has a global memory", async () => {
  const box = sandbox();
  using store = box.open();
  expect(await rootAtStart(box)).not.toBe(box.project);
  const body = { type: "preference", scope: "tools", content: "Use pnpm", tags: [] };
  store.memories.apply({ action: "add", body }, { actor: "user", global: true });
  expect(await rootAtStart(box)).toBe(box.project);
});

test("`start` leads to the report when it has just learned something, and otherwise to the review", async () => {
  const box = sandbox();
  const pageAtStart = async () => {
    await using viewer = await serveViewer(box, ["start", "--port", "0"]);
    return new URL(viewer.url).pathname;
  };
  expect(await pageAtStart()).toBe("/");
  writeFiles(box.user, { ".claude/projects/shop/1.jsonl": claudeCode(session("one", REPAIR)) });
  expect([await pageAtStart(), await pageAtStart()]).toEqual(["/report", "/"]);
});

test("only in a project with no drafts, `status` names those that have some, with the command that opens each", () => {
  const here = sandbox();
  const [quiet, one, two] = [0, 1, 2].map(() => sandbox({ home: here.home }));
  play(quiet, [{ shell: "echo hello" }]);
  play(one, repair("STAGE"));
  play(two, [...repair("STAGE"), ...repair("REGION")]);
  const line = (drafts, { project }) => `${drafts} in ${basename(project)}: hardwon viewer --project ${project}\n`;
  expect(here.run(["status"]).stdout).toContain(
    `Elsewhere ${line("2 drafts", two)}          ${line("1 draft", one)}Evidence`,
  );
  expect(one.json("status").elsewhere).toEqual([]);
});

test("the offer to install names only the steps that are left", () => {
  const { env, project, json } = sandbox();
  const offered = (more) => installOffer({ ...env, PATH: "", INIT_CWD: CHECKOUT, ...more }, project).join("\n");
  const PATH = writeFiles(tempFolder(), { hardwon: "#!/bin/sh\n" });
  expect(offered()).toMatch(/npm install -g --install-links \..*\n.*hardwon install --global/);
  expect(offered({ INIT_CWD: project })).toContain(CHECKOUT);
  expect(offered({ PATH })).not.toContain("npm");
  json("install", "pi", "--global");
  expect(offered({ PATH })).toBe("");
});
