import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { History } from "../src/history/files.ts";
import { checkPlatform } from "../src/improve/platform.ts";
import { discardDatabase } from "../src/store/discard.ts";
import { userHome } from "../src/store/home.ts";
import { opencode1, REPAIR, session, writeDatabase } from "./history/sessions.ts";
import { CHECKOUT, filesIn, sandbox, tempFolder, writeFiles } from "./support/sandbox.ts";

test("a WAL database without its -wal file is read, and nothing is made beside it", () => {
  const folder = join(tempFolder(), "a b#c?");
  writeDatabase(join(folder, "opencode.db"), [session("a", REPAIR)], []);
  const database = new DatabaseSync(join(folder, "opencode.db"));
  database.exec("PRAGMA journal_mode = WAL");
  database.close();
  expect(readdirSync(folder)).toEqual(["opencode.db"]);
  using history = new History([folder]);
  expect(history.sessions.map((one) => one.events().length > 0)).toEqual([true]);
  expect(readdirSync(folder)).toEqual(["opencode.db"]);
});

test("no query uses what the SQLite of macOS 13 lacks", () => {
  const sources = Object.values({ ...filesIn(join(CHECKOUT, "src")), ...filesIn(join(CHECKOUT, "viewer")) });
  const newer = /'subsec|\b(?:concat_ws|string_agg|timediff|unhex|octet_length|jsonb\w*)\(|contentless_delete/g;
  expect(sources.flatMap((text) => text.match(newer) ?? [])).toEqual([]);
});

test("on Windows the home folder is USERPROFILE, as it is for the hosts, whatever HOME a shell has set", () => {
  const env = { HOME: "/c/msys/home/dev", USERPROFILE: "C:\\Users\\dev" };
  expect([userHome(env, "win32"), userHome(env, "darwin")]).toEqual([env.USERPROFILE, env.HOME]);
});

test("a session of an improve run is left out of history, also under a Windows path", () => {
  const probe = session("a", REPAIR, { directory: "C:\\Temp\\hardwon-improve-x1\\ref" });
  using history = new History([writeFiles(tempFolder(), { "a.json": opencode1(probe) })]);
  expect(history.sessions).toEqual([]);
});

test("an index that cannot be deleted while it is open is emptied, and its holder carries on", () => {
  using store = sandbox().open();
  const add = (content) =>
    store.memories.apply(
      { action: "add", body: { type: "decision", scope: "db", tags: [], content } },
      { actor: "person" },
    );
  add("Use zebrafish");
  discardDatabase(join(store.project.folder, "index.sqlite"), () => {
    throw Object.assign(new Error("resource busy"), { code: "EBUSY" });
  });
  const holding = Object.entries(filesIn(store.project.folder)).filter(([, text]) => text.includes("zebrafish"));
  expect(holding.map(([name]) => name)).toEqual(["journal.logfmt"]);
  add("Use Postgres");
  expect(store.memories.project.index.list()).toHaveLength(2);
});

test("improve says that it cannot run on Windows, and what to do", () => {
  expect(() => checkPlatform("win32")).toThrow("WSL");
  expect(() => checkPlatform("darwin")).not.toThrow();
});
