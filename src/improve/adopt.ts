import { PROMPT_FILES } from "../hosts/find-headless.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import { parseSkill } from "../skills/front-matter.ts";
import { isoTime } from "../store/clock.ts";
import { FORMAT_VERSION } from "../store/log.ts";
import { Refusal } from "../store/refusal.ts";
import { Library, type LibraryEntry } from "./library.ts";
import type { RunCandidate, RunLedger } from "./run-ledger.ts";
import type { Runs } from "./runs.ts";
import type { Lab } from "./supervisor.ts";
import {
  changedPaths,
  isScript,
  readFiles,
  readModes,
  type Surface,
  SurfaceRules,
  surfaceDiff,
  writeFiles,
} from "./surface.ts";
import { dirtyFiles } from "./workspace.ts";

/** All that a person is shown before they decide. */
export interface Offer {
  run: RunLedger;
  candidate: RunCandidate;
  before: Surface;
  after: Surface;
  diff: string;
  /** The whole text of each script that it adds or changes. */
  scripts: Surface;
  /** The characters that go with every request. */
  alwaysOn: { before: number; after: number };
}

export function checkClean({ project, settings }: ProjectStore, force: boolean): void {
  const dirty = force || !settings.improve.requireClean ? [] : dirtyFiles(project.root);
  if (dirty.length === 0) return;
  throw new Refusal(
    "conflict",
    `The working tree is dirty (${dirty.slice(0, 3).join(", ")}${dirty.length > 3 ? ", …" : ""}). Commit or stash that, or add --force.`,
  );
}

/** Of a skill, only the description is always sent; a script or a prompt template, never. */
function alwaysOn(surface: Surface): number {
  const sizes = Object.entries(surface).map(([path, text]) => {
    const skill = path.endsWith("/SKILL.md") ? parseSkill(text) : undefined;
    if (skill) return typeof skill === "string" ? 0 : skill.description.length;
    return isScript(path) || path.includes("/prompts/") ? 0 : text.length;
  });
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** The selected candidate of a finished run, or another one by its label. */
export function offerOf(runs: Runs, run: RunLedger, label = run.selection?.label): Offer {
  if (!["pending", "declined", "unchanged", "reverted"].includes(run.outcome)) {
    throw new Refusal("conflict", `Run ${run.id} is ${run.outcome}, so there is nothing to adopt from it.`);
  }
  const candidate = run.candidates.find((one) => one.label === label);
  const [before, after] = ["surface.json", `candidates/${candidate?.label}.json`].map((name) =>
    runs.read<Surface>(run.id, name),
  );
  if (!candidate || !before || !after) {
    throw new Refusal(
      "not-found",
      `Run ${run.id} has no candidate ${label}. It has ${run.candidates.map((one) => one.label).join(", ")}.`,
    );
  }
  const paths = changedPaths(before, after);
  if (paths.length === 0) throw new Refusal("invalid", `${label} changes nothing.`);
  const scripts = Object.fromEntries(Object.entries(after).filter(([path]) => isScript(path) && paths.includes(path)));
  const diff = paths.map((path) => surfaceDiff(before, after, path)).join("");
  return {
    run,
    candidate,
    before,
    after,
    diff,
    scripts,
    alwaysOn: { before: alwaysOn(before), after: alwaysOn(after) },
  };
}

/** Checks that some paths can be replaced without losing anything, and gives what they hold now. */
function replaceable(store: ProjectStore, paths: string[], expected: Surface, force: boolean): Surface {
  const { root } = store.project;
  checkClean(store, force);
  // Checked again here, since a library can come with a clone.
  const rules = new SurfaceRules(PROMPT_FILES, store.settings.improve.forbiddenGlobs);
  const problem = paths.map((path) => rules.problemWith(root, path)).find(Boolean);
  if (problem) throw new Refusal("invalid", `Nothing was changed: ${problem}.`);
  const present = readFiles(root, paths);
  const moved = paths.find((path) => present[path] !== expected[path]);
  if (moved && !force)
    throw new Refusal(
      "conflict",
      `${moved} has changed since then. With --force it is replaced, and its present text is kept in the library.`,
    );
  return present;
}

/** Applies a candidate, all or nothing, and keeps what it replaces in the library. */
export function adopt({ store, runs }: Lab, { run, candidate, before, after }: Offer, force: boolean): LibraryEntry {
  const { root } = store.project;
  const library = new Library(root);
  const paths = changedPaths(before, after);
  const previous = replaceable(store, paths, before, force);
  const { id, task, domain } = run;
  const place = { domain, slug: library.freeSlug(domain, task) };
  const entry = {
    ...place,
    v: FORMAT_VERSION,
    run: id,
    task,
    label: candidate.label,
    adopted: isoTime(store.clock.now()),
    paths,
    replaced: readModes(root, paths),
  };
  library.keep(entry, "previous", previous);
  try {
    library.keep(entry, "adopted", Object.fromEntries(Object.entries(after).filter(([path]) => paths.includes(path))));
    library.save(entry);
    writeFiles(root, paths, after);
  } catch (error) {
    library.remove(entry);
    throw error;
  }
  runs.save(
    Object.assign(run, {
      outcome: "adopted",
      stage: "adopt",
      adoption: { label: candidate.label, entry: `${domain}/${entry.slug}` },
    } as const),
  );
  return entry;
}

/** Puts back what an adoption replaced and removes what it added, all or nothing. */
export function revert({ store, runs }: Lab, name: string, force: boolean): LibraryEntry {
  const library = new Library(store.project.root);
  const entry = library.get(name);
  if (entry.reverted) throw new Refusal("conflict", `${name} was already reverted, on ${entry.reverted.slice(0, 10)}.`);
  const previous = library.files(entry, "previous");
  const lost = Object.keys(entry.replaced).find((path) => previous[path] === undefined);
  if (lost)
    throw new Refusal(
      "not-found",
      `Nothing was changed: the library's ${name} has lost previous/${lost}. Put it back first.`,
    );
  library.keep(entry, "before-revert", replaceable(store, entry.paths, library.files(entry, "adopted"), force));
  writeFiles(store.project.root, entry.paths, previous, entry.replaced);
  const reverted = { ...entry, reverted: isoTime(store.clock.now()) };
  library.save(reverted);
  const run = runs.list().find(({ id }) => id === entry.run);
  if (run) runs.save({ ...run, outcome: "reverted" });
  return reverted;
}
