import { existsSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { z } from "zod";
import { commandLine } from "../prompt/words.ts";
import { isWithin } from "../shell/paths.ts";
import { replaceFile } from "../store/files.ts";
import type { Env } from "../store/home.ts";
import { withLock } from "../store/lock.ts";
import { Refusal } from "../store/refusal.ts";
import { SKILL_FILE } from "./folders.ts";
import { NAME_RULE, SKILL_NAME } from "./front-matter.ts";
import { IndexFile } from "./index-file.ts";
import { readTree, realPlace, type Tree } from "./tree.ts";

const SOURCE_VARIABLE = "HARDWON_SKILLS_SOURCE";
const FOLDER_NAME = /^(?!.*\.\.)[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,99}$/u;
const LOCK_WAIT_MS = 30_000;

const listingSchema = z.looseObject({
  source: z.string().regex(FOLDER_NAME, "a skill's name must be a plain folder name, with no slash and no `..`"),
  target: z.string().regex(SKILL_NAME, `a public name must be ${NAME_RULE}`),
  root: z.string().refine(isAbsolute, "the source root must be an absolute path"),
  /** Where it was listed. That repository's remotes stay private, wherever a later command is typed. */
  project: z.string().optional(),
  sync: z.boolean().default(true),
  publicCandidate: z.boolean().default(false),
});
export type SkillListing = z.infer<typeof listingSchema>;

const signed = { by: z.string(), ts: z.string() };
const reviewSchema = z.looseObject({
  name: z.string(),
  /** The hash of the staged copy that the candidate was made from. */
  candidateOf: z.string().optional(),
  waivers: z.array(z.looseObject({ finding: z.string(), reason: z.string(), ...signed })).default([]),
  approval: z.looseObject({ hash: z.string(), stagedHash: z.string(), ...signed }).optional(),
  exported: z.looseObject({ hash: z.string(), to: z.string(), ts: z.string() }).optional(),
});
export type SkillReview = z.infer<typeof reviewSchema>;

/** The private side of skills: the manifest, the staging area, and what people have approved. One for each user. */
export class PrivateSkills {
  readonly folder: string;
  readonly manifest: IndexFile<SkillListing>;
  readonly #reviews: IndexFile<SkillReview>;
  readonly #override: string | undefined;

  constructor(home: string, env: Env) {
    this.folder = join(home, "skills");
    this.manifest = new IndexFile(join(this.folder, "source-index.json"), listingSchema);
    this.#reviews = new IndexFile(join(this.folder, "approval-index.json"), reviewSchema);
    this.#override = env[SOURCE_VARIABLE] ? resolve(env[SOURCE_VARIABLE]) : undefined;
  }

  /** Where skills are written unless another root is named. */
  get defaultRoot(): string {
    return this.#override ?? join(this.folder, "source");
  }

  /** Runs a change, one process at a time. */
  change<T>(work: () => T): T {
    return withLock(join(this.folder, "lock.sqlite"), LOCK_WAIT_MS, work);
  }

  listings(): SkillListing[] {
    const listings = this.manifest.read();
    if (!listings)
      throw new Refusal(
        "not-found",
        `There is no manifest at ${this.manifest.path}. List a skill first: hardwon skills add NAME --source ROOT`,
      );
    const twice = listings.find(
      ({ target }, index) => listings.findIndex((other) => other.target === target) !== index,
    );
    if (twice)
      throw new Refusal("invalid", `${this.manifest.path} is invalid: it lists the target ${twice.target} twice.`);
    return listings;
  }

  /** By its public name, or else by its source's. */
  listing(name: string): SkillListing {
    checked({ source: name, target: "any", root: this.folder });
    const listings = this.listings();
    const listing = listings.find(({ target }) => target === name) ?? listings.find(({ source }) => source === name);
    if (!listing)
      throw new Refusal(
        "not-found",
        `The skill ${name} is not listed in ${this.manifest.path}. List it: ${commandLine("skills", "add", name, "--source", "ROOT")}`,
      );
    return listing;
  }

  add(wanted: z.input<typeof listingSchema>): SkillListing {
    const listing = checked(wanted);
    const { root, source, target } = listing;
    if (["staging", "candidates"].some((name) => isWithin(realPlace(join(this.folder, name)), realPlace(root)))) {
      throw new Refusal("invalid", `${root} is in the staging area, and nothing flows back from there.`);
    }
    if (this.#reviews.read()?.some(({ exported }) => exported && realPlace(exported.to) === realPlace(root)))
      throw new Refusal("invalid", `${root} is a public folder, and nothing flows back from there.`);
    if (!readSource(root, source)) throw new Refusal("not-found", `There is no ${join(root, source, SKILL_FILE)}.`);
    const taken = this.manifest.read()?.find((other) => other.target === target && other.source !== source);
    if (taken)
      throw new Refusal("conflict", `${taken.source} is already listed as ${target}. Choose another name with --as.`);
    this.change(() => this.manifest.put(listing, (other) => other.target === target));
    return listing;
  }

  rootOf(listing: SkillListing): string {
    return this.#override ?? listing.root;
  }

  /** Undefined if it is missing. */
  source(listing: SkillListing): Tree | undefined {
    return readSource(this.rootOf(listing), listing.source);
  }

  /** A skill's place in the staging area. `candidates` holds what `sanitize` made of it. */
  place(area: "staging" | "candidates", { target }: SkillListing): string {
    return join(this.folder, area, target);
  }

  /** Keeps git and npm away from a staging folder, in case the store lies inside a repository or a package. */
  fence(area: "staging" | "candidates"): void {
    for (const name of [".gitignore", ".npmignore"]) replaceFile(join(this.folder, area, name), "*\n");
  }

  review({ target }: SkillListing): SkillReview {
    return this.#reviews.read()?.find(({ name }) => name === target) ?? { name: target, waivers: [] };
  }

  saveReview(review: SkillReview): void {
    this.#reviews.put(review, ({ name }) => name === review.name);
  }
}

function checked(listing: z.input<typeof listingSchema>): SkillListing {
  const { data, error } = listingSchema.safeParse(listing);
  if (data) return data;
  const [issue] = error.issues;
  throw new Refusal(
    "invalid",
    `Refused: ${issue?.message}.${issue?.path[0] === "target" ? " Give one with --as." : ""}`,
  );
}

function readSource(root: string, name: string): Tree | undefined {
  const folder = join(root, name);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  if (!isWithin(realpathSync(root), realpathSync(folder)))
    throw new Refusal("invalid", `${folder} is a symbolic link that leaves the source.`);
  const tree = readTree(folder);
  return existsSync(join(folder, SKILL_FILE)) ? tree : undefined;
}
