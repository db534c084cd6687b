import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Lesson } from "../match/form.ts";

export interface Pack {
  name: string;
  lessons: Lesson[];
}

/** The lessons that come with hardwon. A bundle holds what this gives in its place, so that no hook parses YAML. */
export function readPacks(): Pack[] {
  const { parse }: typeof import("yaml") = createRequire(import.meta.url)("yaml");
  const folder = join(import.meta.dirname, "../../packs");
  const files = readdirSync(folder).filter((name) => name.endsWith(".yaml"));
  return files.sort().map((file) => ({
    name: file.replace(".yaml", ""),
    lessons: parse(readFileSync(join(folder, file), "utf8")),
  }));
}
