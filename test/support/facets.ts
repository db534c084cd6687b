import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { repository, tempFolder, writeFiles } from "./sandbox.ts";

const facet = (body: string, reads = "data/**") =>
  `export const reads = ["${reads}"]; export const test = (call, files) => { ${body} };`;

/** What each facet tries, its source, and its answer or its fault. */
export const FACETS: [string, string, boolean | RegExp][] = [
  ["reads its files", facet(`return files.list("data/*") + files.read("data/a") === "data/a,data/bigé";`), true],
  ["reads a missing file", facet(`return files.read("data/none") !== undefined;`), false],
  ["loops", facet("for (;;) try { for (;;); } catch {}"), /more than 500 ms/],
  ["loops in promises", facet("const on = () => Promise.resolve().then(on); return on();"), /500 ms|memory/],
  ["takes one long step", facet(`return "a".repeat(2e6).includes("a".repeat(1e6) + "b");`), /more than 500 ms/],
  ["hoards memory", facet("const all = []; for (;;) all.push(new Uint8Array(1e6));"), /out of memory/],
  ["recurses", facet("const down = () => down() + 1; return down();"), /stack/],
  ["throws", facet(`throw new Error("no");`), /Error: no/],
  ["gives no boolean", facet("return 1;"), /true or false/],
  ["reads past its declaration", facet(`try { files.read("private"); } catch {} return true;`), /not among its reads/],
  ["climbs", facet(`return !files.read("data/../private");`), /no plain path/],
  ["reads through a link", facet(`return !files.read("data/file");`), /leads out/],
  ["lists through a link", facet(`return !files.list("data/folder/*");`), /leads out/],
  ["reads too much", facet(`for (;;) files.read("data/big");`), /more than 4 MiB|500 ms/],
  ["reads too often", facet(`for (;;) files.read("data/none");`), /more than 200 times/],
  ["imports", `import "node:fs";`, /import nothing/],
  [
    "looks for the host, a clock or randomness",
    facet(`const all = files.read.constructor("return globalThis")();
      return "process Bun require fetch Date performance crypto setTimeout WebAssembly std os".split(" ")
        .some((name) => name in all) || "random" in Math;`),
    false,
  ],
];

export function projectForFacets(): string {
  const root = repository({ "data/a": "é", "data/big": "x".repeat(1_500_000), private: "mine" });
  const outside = writeFiles(tempFolder(), { a: "outside" });
  symlinkSync(join(outside, "a"), join(root, "data/file"));
  symlinkSync(outside, join(root, "data/folder"));
  return root;
}
