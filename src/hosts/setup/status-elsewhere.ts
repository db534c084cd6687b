import { ProjectStore, type StoreOptions } from "../../runtime/project-store.ts";
import { type Project, Projects } from "../../store/projects.ts";

export type DraftsElsewhere = Pick<Project, "id" | "name" | "root"> & { drafts: number };

export function draftsIn(options: StoreOptions): number {
  const store = new ProjectStore(options);
  try {
    return store.memories.project.index.total("proposed");
  } catch {
    // A project that cannot be read is no problem of this one. Its own status says why.
    return 0;
  } finally {
    store.close();
  }
}

/** The other projects that have drafts, those with the most first. */
export function draftsElsewhere(here: StoreOptions): DraftsElsewhere[] {
  return new Projects(here.home)
    .all()
    .filter(({ id }) => id !== here.project.id)
    .map((project) => ({
      id: project.id,
      name: project.name,
      root: project.root,
      drafts: draftsIn({ ...here, project }),
    }))
    .filter(({ drafts }) => drafts > 0)
    .sort((a, b) => b.drafts - a.drafts);
}
