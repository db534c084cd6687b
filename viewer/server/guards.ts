import { randomBytes, timingSafeEqual } from "node:crypto";
import { HttpError } from "../http-error.ts";

export const MAX_BODY_BYTES = 1024 * 1024;

export const SECURITY_HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
};

export const newToken = (): string => randomBytes(24).toString("hex");

export function isToken(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** On any port: through a tunnel such as `ssh -L`, the browser names the tunnel's. It is the name that another site cannot have. */
const LOOPBACK = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/;

/** Keeps out other web pages, also those that point their own name at this address. */
export function checkOrigin({ headers }: Request): void {
  const host = headers.get("host") ?? "";
  if (!LOOPBACK.test(host))
    throw new HttpError(403, "The viewer answers only as 127.0.0.1 or localhost. From another machine, use `ssh -L`.");
  const origin = headers.get("origin");
  if (origin !== null && origin !== `http://${host}`) throw new HttpError(403, "The viewer answers only its own page.");
}

/** Keeps out other users of this machine, who can reach loopback too. */
export function checkToken({ headers }: Request, token: string): void {
  if (isToken(headers.get("authorization") ?? "", `Bearer ${token}`)) return;
  throw new HttpError(401, "This page has no valid token. Open the address that `hardwon viewer` printed.");
}

export async function readJson(request: Request): Promise<unknown> {
  if (!request.headers.get("content-type")?.startsWith("application/json"))
    throw new HttpError(415, "The body must be JSON.");
  const tooLarge = new HttpError(413, "The request body is over the limit of 1 MiB.");
  if (Number(request.headers.get("content-length")) > MAX_BODY_BYTES) throw tooLarge;
  const bytes = await request.bytes();
  if (bytes.length > MAX_BODY_BYTES) throw tooLarge;
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new HttpError(400, "The body is not valid JSON.");
  }
}
