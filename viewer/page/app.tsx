import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Done } from "../../src/memory/memories.ts";
import type { ProjectList } from "../server/server.ts";
import { get, post } from "./api.ts";
import { useKeys } from "./keys.ts";
import { ContextPage } from "./pages/context.tsx";
import { ErrorPage, ErrorsPage } from "./pages/errors.tsx";
import { HistoryPage } from "./pages/history.tsx";
import { MemoriesPage } from "./pages/memories.tsx";
import { MemoryPage } from "./pages/memory.tsx";
import { ReportPage } from "./pages/report.tsx";
import { ReviewPage } from "./pages/review.tsx";
import { SessionPage } from "./pages/session.tsx";
import { SessionsPage } from "./pages/sessions.tsx";
import { Empty } from "./parts/basics.tsx";
import { DemoBanner } from "./parts/demo-banner.tsx";
import { Shortcuts } from "./parts/shortcuts.tsx";
import { type Notice, Toast } from "./parts/toast.tsx";
import { ProjectContext, type ProjectState, useChanges } from "./project.ts";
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
];

function Switcher({
  id,
  projects,
  waiting,
  route,
}: Pick<ProjectList, "projects"> & { id: string; waiting: number; route: Route }): JSX.Element {
  const label = (project: ProjectList["projects"][number]): string => {
    const isAmbiguous = projects.some((other) => other !== project && other.name === project.name);
    const drafts = project.id === id ? waiting : project.waiting;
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

function Workspace({ id, projects, route }: Pick<ProjectList, "projects"> & { id: string; route: Route }): JSX.Element {
  const { revisions, waiting, connected, refresh } = useChanges(id);
  const [notice, setNotice] = useState<Notice>();
  /** The operations made on this page that `u` can undo, the latest last. */
  const [made, setMade] = useState<string[]>([]);
  const [helping, setHelping] = useState(false);

  const submit: ProjectState["submit"] = async (request, text) => {
    const done = await post<Done>(`projects/${id}/operations`, request).finally(refresh);
    const { operation } = request;
    setMade((ops) => (operation.action === "undo" ? ops.filter((op) => op !== operation.target) : [...ops, done.op]));
    setNotice({ text, op: done.op });
    return done;
  };
  const act: ProjectState["act"] = async (request, text) => {
    await submit(request, text).catch((error: Error) => setNotice({ text: error.message }));
  };
  const undo = (target: string | undefined): void =>
    void (target && act({ operation: { action: "undo", target } }, "Undone"));

  const jumps = TABS.map(({ name }, index) => [index + 1, () => navigate(address(name))]);
  useKeys({ ...Object.fromEntries(jumps), u: () => undo(made.at(-1)), "?": () => setHelping(true) });
  const tab = TABS.find(({ name }) => name === route.page);
  const Shown = (route.id && tab?.item) || tab?.list;
  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) ` : ""}${tab?.title ?? "Not found"} · hardwon`;
  }, [waiting, tab]);
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    // A link that led here has gone with its page, and would leave a keyboard user nowhere.
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  }, [route.page, route.id]);

  return (
    <ProjectContext.Provider value={{ id, revisions, submit, act }}>
      <header class="top">
        <span class="brand">
          <img src="/icon.svg" alt="" width="20" height="20" /> hardwon
        </span>
        <Switcher id={id} projects={projects} waiting={waiting} route={route} />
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
      <main ref={main} tabIndex={-1}>
        {Shown ? <Shown key={route.id} {...route} /> : <Empty title="There is no such page">Choose one above.</Empty>}
      </main>
      <Toast notice={notice} onUndo={undo} onClose={() => setNotice(undefined)} />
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
      {list.demo && <DemoBanner />}
      <Workspace key={id} id={id} projects={list.projects} route={route} />
    </>
  );
}
