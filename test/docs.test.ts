import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT, sandbox, writeFiles } from "./support/sandbox.ts";

const PAGES = [
  "README.md",
  ...readdirSync(join(CHECKOUT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

/** The YAML blocks that hold lessons, each with its page and line. Other blocks, such as scenarios, have no `say`. */
const BLOCKS = PAGES.flatMap((page) => {
  const text = readFileSync(join(CHECKOUT, page), "utf8");
  return [...text.matchAll(/^( *)```ya?ml\n(.*?)^\1```/gms)]
    .filter(([, , yaml]) => /\bsay:/.test(yaml))
    .map((found) => [`${page}:${text.slice(0, found.index).split("\n").length}`, found[2]]);
});

/** The manual's facets, each named in its first line. */
const FACETS = Object.fromEntries(
  [...readFileSync(join(CHECKOUT, "docs/facets.md"), "utf8").matchAll(/^```js\n\/\/ (\S+)\n(.*?)^```/gms)].map(
    ([, name, source]) => [name, source],
  ),
);

test("the lessons of the README and the manual are found", () => {
  const pages = BLOCKS.map(([place]) => place.split(":")[0]);
  expect(pages).toContain("README.md");
  expect(pages).toContain("docs/writing-lessons.md");
});

test.each(BLOCKS)("the lessons at %s pass `lessons test`", (_, yaml) => {
  const { project, run } = sandbox();
  writeFiles(project, { ...FACETS, "block.yaml": yaml });
  const { status, stdout } = run(["lessons", "test", "block.yaml", "--json"]);
  expect({ status, ...JSON.parse(stdout) }).toMatchObject({ status: 0, failures: [] });
});
