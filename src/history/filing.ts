import { existsSync, realpathSync } from "node:fs";
import type { SessionHead } from "../hosts/recorded.ts";
import { baseName, isWithin, toSlashes } from "../shell/paths.ts";
import { findCheckout } from "../store/git.ts";
import type { Project, Projects } from "../store/projects.ts";
import { type Worktree, worktreeOf } from "./worktrees.ts";

interface Filed {
  project: Project;
  /** The checkout that the session worked in. */
  root: string;
}

/** A session in one of these says nothing about the projects below it. */
const TOO_HIGH = /^(?:[A-Za-z]:)?[\\/]?(?:(?:home|Users)(?:[\\/][^\\/]+)?|root|tmp|var|opt|mnt|srv)?[\\/]?$/;

const holds = (outer: string, inner: string): boolean => isWithin(toSlashes(outer), toSlashes(inner));

/** The checkout of one call. A session may move into a worktree of its repository, and out again. */
export function rootAt(cwd: string, root: string): string {
  if (cwd === root) return root;
  const [entered, own] = [worktreeOf(cwd), worktreeOf(root)];
  const repository = own?.repository ?? root;
  if (entered && !entered.name && entered.root !== own?.root && [root, repository].includes(entered.repository))
    return entered.root;
  return own && !own.name && !holds(root, cwd) && holds(repository, cwd) ? repository : root;
}

/** Decides which project each session belongs to. With `forced`, all go there. */
export function fileSessions(
  sessions: SessionHead[],
  projects: Projects,
  forced?: Project,
): (session: SessionHead) => Filed {
  const known = projects.paths();
  const directories = [...sessions.map(({ directory }) => directory), ...known];
  const mainCheckouts = directories.map(worktreeOf).flatMap((one) => (one && !one.name ? one.repository : []));
  const recorded = [...new Set([...directories, ...mainCheckouts])]
    .filter((directory) => !TOO_HIGH.test(directory))
    .sort((a, b) => a.length - b.length);
  const filed = new Map<string, Filed>();

  /** A deleted worktree may leave its folder behind, which git would take for a part of the main checkout. */
  function isPresent(directory: string): boolean {
    if (!existsSync(directory)) return false;
    const worktree = worktreeOf(directory);
    if (!worktree) return true;
    const checkout = findCheckout(directory);
    return checkout !== undefined && (worktree.name !== undefined || worktreeOf(checkout.root) !== undefined);
  }

  function rootOf(directory: string): string {
    const worktree = worktreeOf(directory);
    if (worktree && !worktree.mayNest) return worktree.root;
    return recorded.find((outer) => holds(outer, directory) && (!worktree || holds(worktree.root, outer))) ?? directory;
  }

  /** The directory that stands for a worktree's repository. */
  function homeOf({ repository, name }: Worktree): string {
    if (!name) {
      const outer = worktreeOf(repository);
      return outer ? homeOf(outer) : repository;
    }
    // An earlier `learn` filed its worktrees here.
    if (known.includes(repository)) return repository;
    const sibling = recorded.find((one) => worktreeOf(one)?.repository === repository && isPresent(one));
    const namesakes = recorded.filter((one) => baseName(one) === name && !worktreeOf(one) && rootOf(one) === one);
    return sibling ?? (namesakes.length === 1 ? namesakes[0] : undefined) ?? repository;
  }

  function file({ directory, project: host }: SessionHead): Filed {
    if (isPresent(directory)) {
      const real = realpathSync(directory);
      const root = findCheckout(directory)?.root ?? directory;
      return { root, project: forced ?? projects.open(real, { create: true, host }) };
    }
    const root = rootOf(directory);
    if (forced) return { root, project: forced };
    const worktree = worktreeOf(directory);
    const home = worktree ? homeOf(worktree) : root;
    // A folder that only gathers worktrees is no checkout, even while it exists.
    const canOpen = !host && existsSync(home) && !(worktree?.name && home === worktree.repository);
    return { root, project: canOpen ? projects.open(home, { create: true }) : projects.openGone(home, host) };
  }

  function cached(session: SessionHead): Filed {
    const key = `${session.project} ${session.directory}`;
    const one = filed.get(key) ?? file(session);
    filed.set(key, one);
    return one;
  }

  // Those that still exist go first, and then those with a host's id, so that the rest can find them.
  for (const session of sessions) if (existsSync(session.directory)) cached(session);
  for (const session of sessions) if (session.project) cached(session);
  return cached;
}
