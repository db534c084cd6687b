/* The least that any reader of a history must do: `bun only-parse.ts FOLDER`. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const [folder = ""] = process.argv.slice(2);
for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((one) => /\.jsonl?$/.test(one))) {
  const text = readFileSync(join(folder, name), "utf8");
  for (const json of name.endsWith(".jsonl") ? text.split("\n") : [text]) if (json) JSON.parse(json);
}
