import { existsSync, mkdirSync, rmSync } from "node:fs";
import { z } from "zod";
import { oneLine, shorten } from "../prompt/words.ts";
import { ifPresent, namesIn, parseJson, readText, replaceFile } from "../store/files.ts";
import { jsonProblem } from "../store/json-schemas.ts";
import { checkVersion, FORMAT_VERSION } from "../store/log.ts";
import { Refusal } from "../store/refusal.ts";
import { sharedPath } from "../store/shared-files.ts";
import { readFiles, type Surface, unsafePath, writeFiles } from "./surface.ts";

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,79}$/u;
const MODE = 0o644;

const entrySchema = z.looseObject({
  v: z.int().default(FORMAT_VERSION),
  run: z.string(),
  task: z.string(),
  label: z.string(),
  adopted: z.string(),
  reverted: z.string().optional(),
  /** Every path that the adoption touched. */
  paths: z.array(z.string()),
  /** The mode of each file that it replaced or removed. The other paths, it added. */
  replaced: z.record(z.string(), z.int().min(0).max(0o777)),
  lesson: z.object({ cue: z.string(), lesson: z.string(), evidence: z.string() }).optional(),
});
export type LibraryEntry = z.infer<typeof entrySchema> & { domain: string; slug: string };

/** The three states of the files that an entry keeps: before adoption, as adopted, and as a revert found them. */
type Kept = "previous" | "adopted" | "before-revert";

export const slugOf = (text: string): string =>
  text
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.slice(0, 6)
    .join("-")
    .slice(0, 60)
    .replace(/-$/, "") || "project";

export function checkName(what: string, name: string): string {
  if (NAME.test(name) && !name.includes("..")) return name;
  throw new Refusal("invalid", `"${name}" cannot be a ${what}: use letters, digits, dots, hyphens and underscores.`);
}

/** `.hardwon/library/`: a folder for each domain, with an entry for each adoption. */
export class Library {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  /** Oldest first. */
  list(domain?: string): LibraryEntry[] {
    const folders = (...names: string[]): string[] =>
      namesIn(this.#path(...names)).filter((name) => NAME.test(name) && !/\.md$/.test(name));
    const domains = domain === undefined ? folders() : [checkName("domain", domain)];
    return domains
      .flatMap((one) => folders(one).flatMap((slug) => this.#read(one, slug) ?? []))
      .sort((a, b) => a.adopted.localeCompare(b.adopted));
  }

  /** By `DOMAIN/SLUG`. */
  get(name: string): LibraryEntry {
    const [domain = "", slug = "", ...rest] = name.split("/");
    const entry =
      slug && rest.length === 0 ? this.#read(checkName("domain", domain), checkName("slug", slug)) : undefined;
    if (!entry)
      throw new Refusal(
        "not-found",
        `There is no entry ${name}. \`hardwon improve library\` lists them, as DOMAIN/SLUG.`,
      );
    return entry;
  }

  freeSlug(domain: string, task: string): string {
    for (let number = 1; ; number++) {
      const slug = number > 1 ? `${slugOf(task)}-${number}` : slugOf(task);
      if (!existsSync(this.#path(domain, slug))) return slug;
    }
  }

  keep({ domain, slug }: LibraryEntry, kept: Kept, files: Surface): void {
    if (!existsSync(this.#path())) {
      mkdirSync(this.#path(), { recursive: true });
      // It may hold files that the project itself ignores. To share the library, delete this.
      replaceFile(this.#path(".gitignore"), "*\n", MODE);
    }
    mkdirSync(this.#path(domain, slug, kept), { recursive: true });
    writeFiles(this.#path(domain, slug, kept), Object.keys(files), files);
  }

  files({ domain, slug, paths }: LibraryEntry, kept: Kept): Surface {
    const folder = this.#path(domain, slug, kept);
    const problem = paths.map((path) => unsafePath(folder, path)).find(Boolean);
    if (problem) throw new Refusal("invalid", `Nothing was changed: in ${folder}, ${problem}.`);
    return readFiles(folder, paths);
  }

  save({ domain, slug, ...entry }: LibraryEntry): void {
    replaceFile(this.#path(domain, slug, "entry.json"), `${JSON.stringify(entry, null, 2)}\n`, MODE);
    this.#summarise(domain);
  }

  remove({ domain, slug }: LibraryEntry): void {
    rmSync(this.#path(domain, slug), { recursive: true, force: true });
    this.#summarise(domain);
  }

  #summarise(domain: string): void {
    const cell = (text: string): string => shorten(oneLine(text), 120).replaceAll("|", "\\|");
    const rows = this.list().map((entry) => {
      const state = entry.reverted ? `reverted ${entry.reverted.slice(0, 10)}` : "in use";
      return `| ${[`${entry.domain}/${entry.slug}`, entry.adopted.slice(0, 10), state, entry.task, entry.paths.join(", ")].map(cell).join(" | ")} |`;
    });
    const heading = ["# Adopted changes", "", "| entry | adopted | state | task | files |", "|---|---|---|---|---|"];
    replaceFile(this.#path("INDEX.md"), `${[...heading, ...rows].join("\n")}\n`, MODE);
    // A later lesson with the same cue takes the place of an earlier one.
    const lessons = new Map(
      this.list(domain).flatMap((entry) =>
        entry.lesson && !entry.reverted ? [[cueKey(entry.lesson.cue), entry] as const] : [],
      ),
    );
    const sections = [...lessons.values()].map(
      ({ lesson, adopted, slug }) =>
        `## ${lesson?.cue}\n\n${lesson?.lesson}\n\nEvidence (${adopted.slice(0, 10)}, ${slug}): ${lesson?.evidence}\n`,
    );
    replaceFile(this.#path(domain, "EXPERIENCE.md"), [`# Experience of ${domain}\n`, ...sections].join("\n"), MODE);
  }

  #read(domain: string, slug: string): LibraryEntry | undefined {
    const path = this.#path(domain, slug, "entry.json");
    const text = ifPresent(() => readText(path));
    if (text === undefined) return undefined;
    const value = parseJson(text);
    const { data, error } = entrySchema.safeParse(value);
    if (!data) {
      const problem = jsonProblem(value, error);
      throw new Refusal("invalid", `${path} is not a valid library entry: ${problem}. Mend it, or remove its folder.`);
    }
    checkVersion(data.v, path);
    return { ...data, domain, slug };
  }

  #path(...names: string[]): string {
    return sharedPath(this.#root, "library", ...names);
  }
}

export const cueKey = (cue: string): string =>
  cue
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join(" ") ?? cue;
