import type { TrustStatus } from "../../lessons/team/trust.ts";
import type { Project } from "../../store/projects.ts";
import type { SignsOfLife } from "../signs-of-life.ts";

export type StatusCounts = Record<"active" | "proposed" | "stale" | "threads" | "sessions" | "calls", number>;

/** How hardwon stands for a directory, as `status --json` prints it. `read.ts` builds it, and `sentences.ts` words it. */
export interface Status {
  store: string;
  project: Pick<Project, "id" | "name" | "root"> | undefined;
  counts: StatusCounts;
  /** Looked for only when this project has no drafts. */
  elsewhere: (Pick<Project, "id" | "name" | "root"> & { drafts: number })[];
  /** The packs that are on, and their lessons whose rewrite or stop waits for a person. */
  packs: { enabled: string[]; waiting: string[] };
  /** Set while the repository governs. */
  trust?: TrustStatus | undefined;
  hosts: HostStatus[];
  damaged: { file: string; lines: number }[];
  /** Each names its cause. */
  problems: string[];
  /** The one command to type next. */
  next: string;
}

export interface HostStatus extends SignsOfLife {
  host: string;
  program: string;
  /** Where it is on the PATH. */
  path: string | undefined;
  /** The config file that names the plugin. */
  config?: string;
  /** Set if the config names a folder that is gone, with the command that mends it. */
  broken?: { spec: string; mend: string };
  /** Set if the config has the hooks of another version, to the command that renews them. */
  outdated?: string;
  /** Set if the host is too old, to the oldest version that works. */
  needs?: string | undefined;
  /** A session in the host's history in which the plugin should have loaded, and did not. */
  missed?: { started: string; directory: string; mend: string };
}
