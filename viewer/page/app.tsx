import type { ComponentChildren, JSX } from "preact";
import { useEffect, useErrorBoundary, useLayoutEffect, useState } from "preact/hooks";
import type { ProjectList } from "../server/server.ts";
import { get } from "./api.ts";
import { catchFocus, useKeys } from "./keys.ts";
import { useOperations } from "./operations.ts";
import { ContextPage } from "./pages/context.tsx";
import { ErrorPage, ErrorsPage } from "./pages/errors.tsx";
import { HistoryPage } from "./pages/history.tsx";
import { MemoriesPage } from "./pages/memories.tsx";
import { MemoryPage } from "./pages/memory.tsx";
import { PackPage, PacksPage } from "./pages/packs.tsx";
import { ReportPage } from "./pages/report.tsx";
import { ReviewPage } from "./pages/review.tsx";
import { SessionPage } from "./pages/session.tsx";
import { SessionsPage } from "./pages/sessions.tsx";
import { Empty } from "./parts/basics.tsx";

import { Shortcuts } from "./parts/shortcuts.tsx";
import { Toast } from "./parts/toast.tsx";
import { ProjectContext, useChanges } from "./project.ts";
import { address, Link, navigate, type Route, useRoute, withQuery } from "./router.tsx";

type Page = (route: Route) => JSX.Element;

/** Each tab's page, and the page for one of its items. */
const TABS: { name: string; title: string; list: Page; item?: Page }[] = [
  { name: "review", title: "Review", list: ReviewPage },
  { name: "memories", title: "Memories", list: MemoriesPage, item: MemoryPage },
  { name: "errors", title: "Errors", list: ErrorsPage, item: ErrorPage },
  { name: "history", title: "History", list: HistoryPage },
  { name: "sessions", title: "Sessions", list: SessionsPage, item: SessionPage },
  { name: "context", title: "Context", list: ContextPage },
  { name: "report", title: "Report", list: ReportPage },
  { name: "packs", title: "Packs", list: PacksPage, item: PackPage },
];

interface WorkspaceProps extends Pick<ProjectList, "projects"> {
  id: string;
  route: Route;
}

function Switcher({ id, projects, waiting, route }: WorkspaceProps & { waiting: Record<string, number> }): JSX.Element {
  const label = (project: ProjectList["projects"][number]): string => {
    const isAmbiguous = projects.some((other) => other !== project && other.name === project.name);
    const drafts = project.id === id ? (waiting[id] ?? project.waiting) : project.waiting;
    return `${isAmbiguous ? project.root : project.name}${drafts > 0 ? ` (${drafts})` : ""}`;
  };
  return (
    <select
      aria-label="Project"
      value={id}
      onChange={({ currentTarget }) => navigate(address(route.page, undefined, { project: currentTarget.value }))}
    >
      {projects.map((project) => (
        <option key={project.id} value={project.id}>
          {label(project)}
        </option>
      ))}
    </select>
  );
}

/** A page that cannot be drawn says so, and leaves the way to the others. */
function Contained({ children }: { children: ComponentChildren }): ComponentChildren {
  const [error] = useErrorBoundary();
  return error ? <Empty title="This page cannot be shown">{String(error)}</Empty> : children;
}

/** It stays while the project changes, or the switcher would lose the focus under the user's fingers. */
function Workspace({ id, projects, route }: WorkspaceProps): JSX.Element {
  const { revisions, waiting: heard, connected, refresh } = useChanges(id);
  const waiting = heard[id] ?? 0;
  const { submit, act, refuse, notice, dismiss, undoLast } = useOperations(id, refresh);
  const [helping, setHelping] = useState(false);

  const jumps = TABS.map(({ name }, index) => [index + 1, () => navigate(address(name))]);
  useKeys({ ...Object.fromEntries(jumps), u: undoLast, "?": () => setHelping(true) });
  const tab = TABS.find(({ name }) => name === route.page);
  const Shown = (route.id && tab?.item) || tab?.list;
  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) ` : ""}${tab?.title ?? "Not found"} · hardwon`;
  }, [waiting, tab]);
  // A link that led here has gone with its page, and would leave a keyboard user nowhere.
  useLayoutEffect(() => queueMicrotask(catchFocus), [route.page, route.id]);

  return (
    <ProjectContext.Provider value={{ id, revisions, submit, act, refuse }}>
      <header class="top">
        <span class="brand">
          <img src="/icon.svg" alt="" width="20" height="20" /> hardwon
        </span>
        <Switcher id={id} projects={projects} waiting={heard} route={route} />
        <nav aria-label="Pages">
          {TABS.map(({ name, title }) => (
            <Link key={name} to={address(name)} current={name === route.page}>
              {title}
              {name === "review" && waiting > 0 && <span class="count">{waiting}</span>}
            </Link>
          ))}
        </nav>
        <button type="button" class="quiet wide-only" onClick={() => setHelping(true)}>
          Shortcuts <kbd>?</kbd>
        </button>
      </header>
      {!connected && (
        <p class="banner warn" role="alert">
          Not connected. If the viewer was restarted, open the new address that it printed.
        </p>
      )}
      <main tabIndex={-1}>
        {Shown ? (
          <Contained key={`${id}/${route.page}/${route.id}`}>
            <Shown {...route} />
          </Contained>
        ) : (
          <Empty title="There is no such page">Choose one above.</Empty>
        )}
      </main>
      <Toast notice={notice} onUndo={(target) => act({ operation: { action: "undo", target } })} onClose={dismiss} />
      {helping && <Shortcuts tabs={TABS.length} onClose={() => setHelping(false)} />}
    </ProjectContext.Provider>
  );
}

export function App(): JSX.Element | null {
  const route = useRoute();
  const [list, setList] = useState<ProjectList | Error>();
  const id = route.query.project;
  useEffect(() => {
    get<ProjectList>("projects").then((found) => {
      setList(found);
      // The project goes into the address, so that a bookmark means the same wherever the viewer is started.
      if (!found.projects.some((project) => project.id === id))
        navigate(withQuery({ project: found.first }), { replace: true });
    }, setList);
  }, [id]);
  if (list instanceof Error) {
    return (
      <main>
        <Empty title="The viewer cannot be opened">{list.message}</Empty>
      </main>
    );
  }
  const isKnown = id && list?.projects.some((project) => project.id === id);
  if (!list || !isKnown) return null;
  return (
    <>
      {list.demo && (
        <p class="banner info demo" role="note">
          <strong>This is a demo.</strong> Its sessions are made up, and nothing that you do here is kept. For your own,
          run <code>hardwon install</code> and work as usual.
        </p>
      )}
      <Workspace id={id} projects={list.projects} route={route} />
    </>
  );
}
