import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import manifest from "../../package.json" with { type: "json" };
import { formSchemas } from "../../src/match/form.ts";
import { CHECKOUT } from "../support/sandbox.ts";

const NAME = "lessons.schema.json";

test("the schema for editors is shipped, and is that of the form", () => {
  const { lesson: form, before } = formSchemas();
  const written = z.union([z.literal("finish"), before]).optional();
  const lesson = form.extend({ before: written.describe(form.shape.before.description) });
  const file = z.union([z.array(lesson), lesson]).meta({ title: "hardwon lessons" });
  const schema = z.toJSONSchema(file, { target: "draft-7", reused: "ref" });
  if (process.env.UPDATE) writeFileSync(join(CHECKOUT, NAME), `${JSON.stringify(schema, null, 2)}\n`);
  expect(
    JSON.parse(readFileSync(join(CHECKOUT, NAME), "utf8")),
    `${NAME} is stale. Renew it with: UPDATE=1 bun test test/match/schema.test.ts`,
  ).toEqual(schema);
  expect(manifest.files).toContain(NAME);
});
