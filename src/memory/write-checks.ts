import { citedFiles, missingFiles } from "./cited-files.ts";
import type { Memories } from "./memories.ts";
import { type Body, isCurrent, type Memory } from "./memory.ts";
import { contradicts } from "./terms.ts";

export interface Check {
  check: "files" | "refused" | "duplicate" | "grounded";
  /** `near` is stored, and shown to the reviewer beside its twin. `same` collapses into its twin. */
  outcome: "pass" | "fail" | "near" | "same";
  detail: string;
  memory?: string | undefined;
}

interface Writer {
  root: string;
  /** The session has read, searched, edited or run something. */
  grounded: boolean;
}

interface Twins {
  same: Memory[];
  near: Memory[];
}

const TOLD_TWINS = 3;

/** Other memories, the project's and global ones, that say the same or nearly so. */
export function twinsOf(memories: Memories, content: string): Twins {
  const journals = memories.journals();
  const real = (memory: Memory): boolean => !memory.forgets;
  const same = journals.flatMap((journal) => journal.index.same(content)).filter(real);
  const near = journals
    .flatMap((journal) => journal.index.near(content, ["proposed", "active", "stale", "rejected", "blocked"]))
    .filter((memory) => real(memory) && !same.some(({ id }) => id === memory.id));
  return { same, near };
}

/** What a person is told about a memory that they have just added: a sentence for each twin. */
export function twinNotes(memories: Memories, id: string | undefined): string[] {
  const added = id && memories.find(id);
  if (!added) return [];
  const { same, near } = twinsOf(memories, added.content);
  const notes = (twins: Memory[], likeness: string): string[] =>
    twins
      .filter((twin) => twin.id !== id && (isCurrent(twin.state) || isRefused(twin)))
      .map((twin) => `It ${likeness} ${twin.id}, which is ${twin.state}${twin.global ? " for every project" : ""}.`);
  return [...notes(same, "says the same as"), ...notes(near, "is close to")].slice(0, TOLD_TWINS);
}

export const isRefused = ({ state }: Memory): boolean => state === "rejected" || state === "blocked";

function filesCheck({ content }: Body, root: string): Check {
  const cited = citedFiles(content, root).flatMap(({ path, certain }) => (certain ? path : []));
  const missing = missingFiles(cited, root).join(", ");
  if (!missing) return { check: "files", outcome: "pass", detail: "its files exist" };
  return { check: "files", outcome: "fail", detail: `it cites ${missing}, which does not exist in this project` };
}

function refusedCheck({ content }: Body, { same, near }: Twins): Check {
  const refused = [...same, ...near].find((twin) => isRefused(twin) && !contradicts(content, twin.content));
  if (!refused) return { check: "refused", outcome: "pass", detail: "it was not turned down before" };
  const detail = `it repeats a memory that the user ${refused.state}`;
  return { check: "refused", outcome: "fail", memory: refused.id, detail };
}

function duplicateCheck({ content, replaces }: Body, { same, near }: Twins): Check {
  // New wording for a memory may differ from it in as little as the case of a flag.
  const twin = same.find((one) => isCurrent(one.state) && (one.id !== replaces || one.content === content));
  if (twin) {
    const detail = `it is a duplicate of ${twin.id}, which is already ${twin.state}`;
    return { check: "duplicate", outcome: "same", memory: twin.id, detail };
  }
  const cousin = near.find(({ id, state }) => isCurrent(state) && id !== replaces);
  if (!cousin) return { check: "duplicate", outcome: "pass", detail: "it is new" };
  const detail = `it is close to ${cousin.id}, so the reviewer sees both`;
  return { check: "duplicate", outcome: "near", memory: cousin.id, detail };
}

const CODE = /`[^`]+`|\b[a-z]+[A-Z]\w+|\w_\w|\w\(\)|\w\/\w+\.\w/;

/** A preference can come from the user's words alone, and so can a decision that names no code. */
function groundedCheck({ type, content, files = [] }: Body, grounded: boolean): Check {
  const namesCode = files.length > 0 || CODE.test(content);
  const isAboutCode = type === "pattern" || type === "learning" || (type !== "preference" && namesCode);
  if (!isAboutCode) return { check: "grounded", outcome: "pass", detail: "it is no claim about the code" };
  if (grounded) return { check: "grounded", outcome: "pass", detail: "this session has looked at the code" };
  const detail = "it is a claim about the code, and this session has not read, searched, edited or run anything yet";
  return { check: "grounded", outcome: "fail", detail };
}

/** The deterministic checks on what the agent writes. */
export function checkWrite(memories: Memories, body: Body, { root, grounded }: Writer): Check[] {
  const twins = twinsOf(memories, body.content);
  return [
    filesCheck(body, root),
    refusedCheck(body, twins),
    duplicateCheck(body, twins),
    groundedCheck(body, grounded),
  ];
}
