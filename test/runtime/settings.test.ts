import { expect, test } from "bun:test";
import { loadSettings } from "../../src/runtime/settings.ts";
import { tempFolder, writeFiles } from "../support/sandbox.ts";

function load({ user = "", repository = "", options }) {
  const HOME = writeFiles(tempFolder(), { ".config/hardwon/config.json": user });
  return loadSettings({ HOME }, writeFiles(tempFolder(), { ".hardwon/config.json": repository }), options);
}

const TYPED = '\ufeff{\r\n  // mine\r\n  "retentionDays": 30,\r\n}\r\n';

test.each([[TYPED], [Buffer.from(TYPED, "utf16le")]])(
  "comments, trailing commas, a BOM and CRLF are accepted (%#)",
  (user) => {
    expect(load({ user })).toMatchObject({ settings: { retentionDays: 30 }, problems: [] });
  },
);

test("the plugin's options override the user's, key by key", () => {
  const { settings } = load({ user: '{"budgets": {"digest": 800, "hint": 300}}', options: { budgets: { hint: 400 } } });
  expect(settings.budgets).toEqual({ digest: 800, hint: 400, handoff: 2000, reply: 6000 });
});

test("a bad setting is named with its file, and only it falls back to the default", () => {
  const { settings, problems } = load({ user: '{"autoApprove": "yes", "retentionDays": 30}' });
  expect(settings).toMatchObject({ autoApprove: "none", retentionDays: 30 });
  expect(problems).toEqual([expect.stringMatching(/config\.json: "autoApprove"/)]);
});

test("a repository may name gates, but neither approve nor have a regular expression run", () => {
  const gates = [
    { command: "./check", kind: "test" },
    { command: "./lint", kind: "lint", pass: "(a+)+$" },
  ];
  const { settings, problems } = load({ repository: JSON.stringify({ autoApprove: "all", gates }) });
  expect(settings).toMatchObject({ autoApprove: "none", gates: [gates[0]] });
  expect(problems).toHaveLength(2);
});
