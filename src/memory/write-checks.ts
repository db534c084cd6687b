import { citedFiles, missingFiles } from "./cited-files.ts";
import type { Memories } from "./memories.ts";
import { type Body, isCurrent, type Memory } from "./memory.ts";

export interface Check {
  check: "files" | "refused" | "duplicate" | "grounded";
  /** `near` is stored, and shown to the reviewer beside its twin. `same` collapses into its twin. */
  outcome: "pass" | "fail" | "near" | "same";
  detail: string;
  memory?: string | undefined;
}

export interface Writer {
  root: string;
  /** The session has read, searched, edited or run something. */
  grounded: boolean;
}

/** Other memories, the project's and global ones, that say the same or nearly so. */
export function twinsOf(memories: Memories, content: string): { same: Memory[]; near: Memory[] } {
  const journals = memories.journals();
  const real = (memory: Memory): boolean => !memory.forgets;
  const same = journals.flatMap((journal) => journal.memories.same(content)).filter(real);
  const near = journals
    .flatMap((journal) => journal.memories.near(content, ["proposed", "active", "stale", "rejected", "blocked"]))
    .filter((memory) => real(memory) && !same.some(({ id }) => id === memory.id));
  return { same, near };
}

export const isRefused = ({ state }: Memory): boolean => state === "rejected" || state === "blocked";

function filesCheck({ content, files = [] }: Body, root: string): Check {
  const cited = citedFiles(content, root).flatMap(({ path, certain }) => (certain ? path : []));
  const missing = missingFiles([...new Set([...cited, ...files])], root);
  return missing.length > 0
    ? {
        check: "files",
        outcome: "fail",
        detail: `it cites ${missing.join(", ")}, which does not exist in this project`,
      }
    : { check: "files", outcome: "pass", detail: "its files exist" };
}

const CODE = /`[^`]+`|\b[a-z]+[A-Z]\w+|\w_\w|\w\(\)|\w\/\w+\.\w/;

/** A preference or a decision can come from the user's words alone, unless it names code. */
function groundedCheck({ type, content, files = [] }: Body, grounded: boolean): Check {
  const isAboutCode =
    type === "pattern" || type === "learning" || (type !== "preference" && (files.length > 0 || CODE.test(content)));
  return isAboutCode && !grounded
    ? {
        check: "grounded",
        outcome: "fail",
        detail: "it is a claim about the code, and this session has not read, searched, edited or run anything yet",
      }
    : {
        check: "grounded",
        outcome: "pass",
        detail: isAboutCode ? "this session has looked at the code" : "it is no claim about the code",
      };
}

/** The deterministic checks on what the agent writes. */
export function checkWrite(memories: Memories, body: Body, { root, grounded }: Writer): Check[] {
  const { same, near } = twinsOf(memories, body.content);
  const refused = [...same, ...near].find(isRefused);
  const twin = same.find(
    ({ id, state, scope, type }) =>
      isCurrent(state) && (id !== body.replaces || (scope === body.scope && type === body.type)),
  );
  const cousin = near.find(({ id, state }) => isCurrent(state) && id !== body.replaces);
  let duplicate: Check = { check: "duplicate", outcome: "pass", detail: "it is new" };
  if (cousin)
    duplicate = {
      ...duplicate,
      outcome: "near",
      memory: cousin.id,
      detail: `it is close to ${cousin.id}, so the reviewer sees both`,
    };
  if (twin)
    duplicate = {
      ...duplicate,
      outcome: "same",
      memory: twin.id,
      detail: `it is a duplicate of ${twin.id}, which is already ${twin.state}`,
    };
  return [
    filesCheck(body, root),
    refused
      ? {
          check: "refused",
          outcome: "fail",
          memory: refused.id,
          detail: `it repeats a memory that the user ${refused.state}`,
        }
      : { check: "refused", outcome: "pass", detail: "it was not turned down before" },
    duplicate,
    groundedCheck(body, grounded),
  ];
}
