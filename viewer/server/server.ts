import type { BunRequest, Server } from "bun";
import type { ProjectStore } from "../../src/runtime/project-store.ts";
import { closeThreads } from "../../src/runtime/threads.ts";
import { waitingCount } from "../../src/runtime/upkeep.ts";
import { type Project, Projects } from "../../src/store/projects.ts";
import { hasCode } from "../../src/store/refusal.ts";
import { HttpError } from "../http-error.ts";
import { loadAssets } from "./assets.ts";
import { changeStream } from "./changes.ts";
import { errorResponse } from "./error-response.ts";
import { checkOrigin, checkToken, isToken, MAX_BODY_BYTES, newToken, readJson, SECURITY_HEADERS } from "./guards.ts";
import { carryOut, requestSchema, threadsSchema } from "./requests.ts";
import { VIEWS, type ViewName } from "./views.ts";

interface ViewerOptions {
  home: string;
  /** The project that the page opens on. */
  project: Project;
  /** The page that the addresses lead to, in place of Review. */
  page?: string | undefined;
  openStore(project: Project): ProjectStore;
  /** If it is taken, the system picks another. */
  port: number;
  /** The store is a throw-away one, filled from the bundled scenarios. */
  demo?: boolean | undefined;
}

interface Viewer {
  /** Holds the token. */
  url: string;
  /** Leads to `url` once. A browser's command line can be read by other users, so the token must not stand there. */
  launchUrl: string;
  port: number;
  stop(): Promise<void>;
}

export type ProjectList = {
  first: string;
  demo: boolean;
  projects: (Pick<Project, "id" | "name" | "root"> & { waiting: number })[];
};

type Handler<Path extends string> = (
  request: BunRequest<Path>,
  server: Server<undefined>,
) => Response | Promise<Response>;

export async function startViewer(options: ViewerOptions): Promise<Viewer> {
  const { home, project: first, openStore, port, demo = false, page = "" } = options;
  const assets = await loadAssets();
  const token = newToken();
  const entrance = `/${page}?token=${token}`;
  const launchCode = newToken();
  let launched = false;
  const stores = new Map<string, ProjectStore>();
  const allProjects = (): Project[] => [first, ...new Projects(home).all().filter(({ id }) => id !== first.id)];

  function storeOf(id: string): ProjectStore {
    const project = stores.get(id)?.project ?? allProjects().find((one) => one.id === id);
    if (!project) throw new HttpError(404, "There is no such project in this store.");
    const store = stores.get(id) ?? openStore(project);
    stores.set(id, store);
    return store;
  }

  function projectList(): ProjectList {
    const waiting = (id: string): number => {
      try {
        return waitingCount(storeOf(id).memories);
      } catch {
        // One project that cannot be opened must not hide the others. Choosing it shows why.
        return 0;
      }
    };
    return {
      first: first.id,
      demo,
      projects: allProjects().map(({ id, name, root }) => ({ id, name, root, waiting: waiting(id) })),
    };
  }

  function answer({ id, name }: Record<"id" | "name", string>, query: unknown): Response {
    if (!Object.hasOwn(VIEWS, name)) throw new HttpError(404, `There is no view ${name}.`);
    return Response.json(VIEWS[name as ViewName](storeOf(id), query));
  }

  /** Every route passes here: the guards, the headers, and the one place that catches errors. */
  function route<Path extends string>(access: "page" | "api", handle: Handler<Path>): Handler<Path> {
    return async (request, server) => {
      const response = await (async () => {
        checkOrigin(request);
        if (access === "api") checkToken(request, token);
        return handle(request, server);
      })().catch(errorResponse);
      for (const [name, value] of Object.entries(SECURITY_HEADERS)) response.headers.set(name, value);
      return response;
    };
  }

  const routes = {
    "/api/projects": { GET: route("api", () => Response.json(projectList())) },
    "/api/projects/:id/changes": {
      GET: route<"/:id">("api", (request, server) => {
        server.timeout(request, 0);
        return changeStream(storeOf(request.params.id), request.signal);
      }),
    },
    "/api/projects/:id/operations": {
      POST: route<"/:id">("api", async (request) => {
        const asked = requestSchema.parse(await readJson(request));
        return Response.json(carryOut(storeOf(request.params.id), asked));
      }),
    },
    "/api/projects/:id/threads": {
      POST: route<"/:id">("api", async (request) => {
        const { close } = threadsSchema.parse(await readJson(request));
        return Response.json({ closed: closeThreads(storeOf(request.params.id), close) });
      }),
    },
    "/api/projects/:id/views/:name": {
      GET: route<"/:id/:name">("api", ({ params, url }) =>
        answer(params, Object.fromEntries(new URL(url).searchParams)),
      ),
      // For a question that is too long for an address.
      POST: route<"/:id/:name">("api", async (request) => answer(request.params, await readJson(request))),
    },
    "/api/*": route("api", () => errorResponse(new HttpError(404, "There is no such route."))),
    "/launch/:code": route<"/:code">("page", ({ params }) => {
      const isFirst = !launched && isToken(params.code, launchCode);
      launched ||= isFirst;
      return new Response(null, { status: 303, headers: { location: isFirst ? entrance : "/" } });
    }),
    "/*": route("page", ({ url, method }) => {
      if (method !== "GET" && method !== "HEAD") throw new HttpError(405, "Only the API takes a body.");
      return new Response(assets.files.get(new URL(url).pathname) ?? assets.page);
    }),
  };

  // Bun's own limit stands above ours, so that a body that is merely too large is refused by name.
  const serve = (on: number): Server<undefined> =>
    Bun.serve({
      hostname: "127.0.0.1",
      port: on,
      reusePort: false,
      development: false,
      idleTimeout: 120,
      maxRequestBodySize: 16 * MAX_BODY_BYTES,
      routes,
    });
  let server: Server<undefined>;
  try {
    server = serve(port);
  } catch (error) {
    if (!hasCode(error, "EADDRINUSE")) throw error;
    server = serve(0);
  }
  const origin = `http://127.0.0.1:${server.port}`;
  return {
    url: origin + entrance,
    launchUrl: `${origin}/launch/${launchCode}`,
    port: server.port ?? port,
    async stop() {
      await server.stop(true);
      for (const store of stores.values()) store.close();
    },
  };
}
