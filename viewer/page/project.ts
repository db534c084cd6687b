import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Done } from "../../src/memory/memories.ts";
import type { OperationRequest } from "../server/requests.ts";
import type { ViewData, ViewName } from "../server/views.ts";
import { get, listen, post } from "./api.ts";
import { navigate, type Query, queryString, withQuery } from "./router.tsx";

/** What every page has: its project, how often that has changed, and the way to change it. */
export interface ProjectState {
  id: string;
  /** Counts changes to the memories, and to anything at all. A view is asked for again when its count moves. */
  revisions: Record<"memories" | "evidence", number>;
  /** Carries out an operation and offers to undo it. Rejects if it was refused. */
  submit(request: OperationRequest, done?: string, aside?: string): Promise<Done>;
  /** The same, for a button: a refusal is shown as a toast, and gives false. */
  act(request: OperationRequest, done?: string, aside?: string): Promise<boolean>;
  /** Says why something was not done. */
  refuse(text: string): void;
}

export const ProjectContext = createContext<ProjectState | undefined>(undefined);

export function useProject(): ProjectState {
  const project = useContext(ProjectContext);
  if (!project) throw new Error("A page was rendered outside a project.");
  return project;
}

export interface Loading<T> {
  /** The latest answer, which stays while a newer one is on its way. */
  data: T | undefined;
  error: string | undefined;
}

/** The page to go to, if the one that was asked for lies past the end of its list. */
function lastPageBefore(asked: Query[string], answer: object): number | undefined {
  if (!("total" in answer && "size" in answer)) return undefined;
  const last = Math.max(Math.ceil(Number(answer.total) / Number(answer.size)), 1);
  return Number(asked) > last ? last : undefined;
}

/** A server takes only so long an address, and a lesson's YAML can be longer. */
const MAX_QUERY = 4000;

/** Asks the server a question, and again whenever the answer may have changed. Without a name it asks nothing. */
export function useView<Name extends ViewName>(
  name: Name | undefined,
  query: Query,
  follows: keyof ProjectState["revisions"] = "memories",
): Loading<ViewData<Name>> {
  const { id, revisions } = useProject();
  const [state, setState] = useState<Loading<ViewData<Name>>>({ data: undefined, error: undefined });
  const [path, search] = [`projects/${id}/views/${name}`, queryString(query)];
  // Its clean-up runs with the render, so that an answer to an older question can never move the address.
  useLayoutEffect(() => {
    if (!name) return;
    let wanted = true;
    const asked =
      search.length > MAX_QUERY
        ? post<ViewData<Name>>(path, Object.fromEntries(new URLSearchParams(search)))
        : get<ViewData<Name>>(path + search);
    asked.then(
      (data) => {
        if (!wanted) return;
        const last = lastPageBefore(query.page, data);
        if (last) navigate(withQuery({ page: last > 1 ? last : undefined }), { replace: true });
        else setState({ data, error: undefined });
      },
      (error: Error) => wanted && setState(({ data }) => ({ data, error: error.message })),
    );
    return () => {
      wanted = false;
    };
  }, [path, search, revisions[follows]]);
  return state;
}

const RECONNECT_MS = 2000;

function useIsHidden(): boolean {
  const [isHidden, setIsHidden] = useState(document.hidden);
  useEffect(() => {
    const update = (): void => setIsHidden(document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return isHidden;
}

interface Live {
  revisions: ProjectState["revisions"];
  /** By project, as last heard. */
  waiting: Record<string, number>;
  connected: boolean;
}

/** Follows a project's changes as the server sends them. */
export function useChanges(id: string): Live & { refresh(): void } {
  const isHidden = useIsHidden();
  const [live, setLive] = useState<Live>({ revisions: { memories: 0, evidence: 0 }, waiting: {}, connected: true });
  const bump = (memories: boolean, waiting?: number): void =>
    setLive(({ revisions, ...before }) => ({
      ...before,
      ...(waiting !== undefined && { waiting: { ...before.waiting, [id]: waiting }, connected: true }),
      revisions: { memories: revisions.memories + Number(memories), evidence: revisions.evidence + 1 },
    }));
  useEffect(() => {
    // A browser allows six connections to a server. Were each tab to hold one, the sixth would stall them all.
    if (isHidden) return;
    const leaving = new AbortController();
    (async () => {
      while (!leaving.signal.aborted) {
        await listen(`projects/${id}/changes`, leaving.signal, ({ memories, waiting }) =>
          bump(memories, waiting),
        ).catch(() => {});
        if (!leaving.signal.aborted) setLive((before) => ({ ...before, connected: false }));
        await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
      }
    })();
    return () => leaving.abort();
  }, [id, isHidden]);
  return { ...live, refresh: () => bump(true) };
}
