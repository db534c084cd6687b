import { toSlashes } from "../shell/paths.ts";

/** What a directory's path says of the worktree that it lies in. Git can no longer tell once a worktree is deleted. */
export interface Worktree {
  /** The worktree itself or, where a branch's slashes make folders, the highest folder that it can be. */
  root: string;
  /** Shared by all worktrees of one repository: its main checkout, or the folder that gathers them. */
  repository: string;
  /** Set when `repository` only gathers them: the repository's name. */
  name?: string | undefined;
  /** `root` may be only the first part of a branch's name. */
  mayNest: boolean;
}

const LAYOUTS = [
  // Conductor, Cursor, and the habit of `~/worktrees/REPOSITORY/BRANCH`.
  { mayNest: false, path: /^(?<repository>.*\/(?:conductor\/workspaces|\.cursor\/worktrees)\/(?<name>[^/]+))\/[^/]+/ },
  {
    mayNest: true,
    path: /^(?<repository>(?:(?:[A-Za-z]:)?\/(?:home|Users)\/[^/]+|\/root)\/\.?worktrees\/(?<name>[^/]+))\/[^/]+/,
  },
  { mayNest: false, path: /^(?<folder>.*\/\.codex\/worktrees)\/[^/]+\/(?<name>[^/]+)/ },
  // Inside the main checkout.
  { mayNest: false, path: /^(?<repository>.+?)\/(?:\.claude\/worktrees|\.conductor)\/[^/]+/ },
  { mayNest: true, path: /^(?<repository>.+?)\/\.worktrees\/[^/]+/ },
];

export function worktreeOf(directory: string): Worktree | undefined {
  const found = LAYOUTS.flatMap(({ path, mayNest }) => {
    const match = path.exec(toSlashes(directory));
    if (!match) return [];
    const { repository, folder, name } = match.groups ?? {};
    // Cut from the directory, to keep the way that its slashes lean.
    const shared = repository ? directory.slice(0, repository.length) : `${folder}/${name}`;
    return { root: directory.slice(0, match[0].length), repository: shared, name, mayNest };
  });
  // Of a worktree inside a workspace, the inner one.
  return found.sort((a, b) => b.root.length - a.root.length)[0];
}
