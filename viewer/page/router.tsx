import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

export type Query = Record<string, string | number | boolean | undefined>;

/** An address: `/page/id?query`. */
export interface Route {
  page: string;
  id: string | undefined;
  query: Record<string, string>;
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    // An address that was cut short or mistyped names nothing, which its page then says.
    return part;
  }
}

export function currentRoute(): Route {
  const [page, id] = location.pathname.slice(1).split("/");
  const query = new URLSearchParams(location.search);
  if (!/^[1-9]\d{0,5}$/.test(query.get("page") ?? "")) query.delete("page");
  return { page: page || "review", id: id ? decoded(id) : undefined, query: Object.fromEntries(query) };
}

export function queryString(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return given.length > 0 ? `?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}` : "";
}

/** An address in the present project. */
export const address = (page: string, id?: string, query: Query = {}): string =>
  `/${page}${id ? `/${encodeURIComponent(id)}` : ""}${queryString({ project: currentRoute().query.project, ...query })}`;

/** The present address with some of its query changed. */
export function withQuery(query: Query): string {
  const { page, id, query: present } = currentRoute();
  return address(page, id, { ...present, ...query });
}

export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", to);
  dispatchEvent(new PopStateEvent("popstate"));
  if (!replace) scrollTo(0, 0);
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = (): void => setRoute(currentRoute());
    addEventListener("popstate", update);
    return () => removeEventListener("popstate", update);
  }, []);
  return route;
}

export function Link(props: {
  to: string;
  class?: string;
  current?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const follow = (event: MouseEvent): void => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    navigate(props.to);
  };
  return (
    <a href={props.to} class={props.class} aria-current={props.current ? "page" : undefined} onClick={follow}>
      {props.children}
    </a>
  );
}
