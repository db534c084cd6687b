import { HttpError } from "../http-error.ts";
import type { Changes } from "../server/changes.ts";

const TOKEN_KEY = "hardwon-token";

/** Moves the token from the address to storage, so that the address can be bookmarked and shared. */
export function takeToken(): void {
  const url = new URL(location.href);
  const token = url.searchParams.get("token");
  if (!token) return;
  localStorage.setItem(TOKEN_KEY, token);
  url.searchParams.delete("token");
  history.replaceState(null, "", url);
}

async function send(path: string, init: RequestInit): Promise<Response> {
  const headers = { authorization: `Bearer ${localStorage.getItem(TOKEN_KEY)}`, "content-type": "application/json" };
  const response = await fetch(`/api/${path}`, { ...init, headers }).catch(() => {
    throw new HttpError(0, "The viewer is not running. Start it again with `hardwon viewer`.");
  });
  if (!response.ok) throw new HttpError(response.status, (await response.json()).error);
  return response;
}

export const get = async <T>(path: string): Promise<T> => (await send(path, {})).json();

export const post = async <T>(path: string, body: unknown): Promise<T> =>
  (await send(path, { method: "POST", body: JSON.stringify(body) })).json();

/** Reads server-sent events until the stream ends. `EventSource` cannot send the token as a header. */
export async function listen(path: string, signal: AbortSignal, onChanges: (changes: Changes) => void): Promise<void> {
  const reader = (await send(path, { signal })).body?.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const events = (unread + chunk.value).split("\n\n");
    unread = events.pop() ?? "";
    for (const event of events) onChanges(JSON.parse(event.slice(event.indexOf("data: ") + "data: ".length)));
  }
}
