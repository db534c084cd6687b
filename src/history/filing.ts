import { existsSync, realpathSync } from "node:fs";
import type { SessionHead } from "../hosts/recorded.ts";
import { isWithin, toSlashes } from "../read/paths.ts";
import { findCheckout } from "../store/git.ts";
import type { Project, Projects } from "../store/projects.ts";

export interface Filed {
  project: Project;
  /** The checkout that the session worked in. */
  root: string;
}

/** A session in one of these says nothing about the projects below it. */
const TOO_HIGH = /^(?:[A-Za-z]:)?[\\/]?(?:(?:home|Users)(?:[\\/][^\\/]+)?|root|tmp|var|opt|mnt|srv)?[\\/]?$/;

/** Decides which project each session belongs to. With `forced`, all go there. */
export function fileSessions(
  sessions: SessionHead[],
  projects: Projects,
  forced?: Project,
): (session: SessionHead) => Filed {
  const recorded = [...new Set([...sessions.map(({ directory }) => directory), ...projects.paths()])]
    .filter((directory) => !TOO_HIGH.test(directory))
    .sort((a, b) => a.length - b.length);
  const filed = new Map<string, Filed>();

  function file({ directory, project: host }: SessionHead): Filed {
    if (existsSync(directory)) {
      const real = realpathSync(directory);
      const root = findCheckout(directory)?.root ?? directory;
      return { root, project: forced ?? projects.open(real, { create: true, host }) };
    }
    const root = recorded.find((outer) => isWithin(toSlashes(outer), toSlashes(directory))) ?? directory;
    if (forced) return { root, project: forced };
    const isPresent = !host && existsSync(root);
    return { root, project: isPresent ? projects.open(root, { create: true }) : projects.openGone(root, host) };
  }

  function cached(session: SessionHead): Filed {
    const key = `${session.project} ${session.directory}`;
    const known = filed.get(key) ?? file(session);
    filed.set(key, known);
    return known;
  }

  // Those that still exist go first, and then those with a host's id, so that the rest can find them.
  for (const session of sessions) if (existsSync(session.directory)) cached(session);
  for (const session of sessions) if (session.project) cached(session);
  return cached;
}
