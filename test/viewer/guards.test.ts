import { afterAll, beforeAll, expect, test } from "bun:test";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { sandbox } from "../support/sandbox.ts";
import { serveViewer } from "../support/viewer.ts";

const box = sandbox();
const add = (content = "Use pnpm") => ({
  operation: { action: "add", body: { type: "preference", scope: "tools", content, tags: [] } },
});
let viewer: Awaited<ReturnType<typeof serveViewer>>;
let project = "";

beforeAll(async () => {
  viewer = await serveViewer(box);
  project = `projects/${(await (await viewer.api("projects")).json()).first}`;
});
afterAll(() => viewer.stop());

test.each([
  ["no token", { headers: { authorization: "" } }, 401],
  ["a wrong token", { headers: { authorization: `Bearer ${"0".repeat(48)}` } }, 401],
  ["a foreign Host", { headers: { host: "rebound.example" } }, 403],
  ["a Host that only starts like ours", { headers: { host: "localhost.rebound.example:4747" } }, 403],
  ["the Origin of another local port", { headers: { origin: "http://127.0.0.1:1" } }, 403],
  ["a foreign Origin", { headers: { origin: "https://page.example" } }, 403],
  ["the Origin of a sandboxed page", { headers: { origin: "null" } }, 403],
  ["a form's content type", { headers: { "content-type": "text/plain" } }, 415],
  ["a body that is not JSON", { body: "{" }, 400],
  ["an unknown operation", { body: JSON.stringify({ operation: { action: "propose" } }) }, 400],
  ["a field that is not the caller's to set", { body: JSON.stringify({ ...add(), actor: "trigger" }) }, 400],
  ["a memory over the limit", { body: JSON.stringify(add("x".repeat(4001))) }, 400],
  ["a body over the limit", { body: JSON.stringify({ ...add(), reason: "x".repeat(1 << 20) }) }, 413],
])("a request with %s is refused and changes nothing", async (_, change, status) => {
  const response = await viewer.api(`${project}/operations`, {
    method: "POST",
    body: JSON.stringify(add()),
    ...change,
  });
  expect(response.status).toBe(status);
  expect((await response.json()).error).toBeString();
  expect(await (await viewer.api(`${project}/views/history`)).json()).toMatchObject({ total: 0 });
});

test("every API route needs the token", async () => {
  for (const path of ["projects", `${project}/changes`, `${project}/views/review`, "unknown"]) {
    expect((await fetch(`${viewer.origin}/api/${path}`)).status).toBe(401);
  }
});

test("the page has a strict content security policy, holds no token, and answers no foreign Host", async () => {
  const response = await fetch(viewer.origin);
  expect(response.headers.get("content-security-policy")).toStartWith("default-src 'none'; script-src 'self';");
  expect(await response.text()).not.toContain(new URL(viewer.url).searchParams.get("token"));
  expect((await fetch(viewer.origin, { headers: { host: "rebound.example" } })).status).toBe(403);
});

test("through a tunnel on another local port the page's requests work, and the guards hold", async () => {
  const tunnel = createServer((near) => {
    const far = connect(Number(new URL(viewer.origin).port), "127.0.0.1");
    for (const end of [near, far]) end.on("error", () => end.destroy());
    near.pipe(far).pipe(near);
  }).listen(0, "127.0.0.1");
  await once(tunnel, "listening");
  const origin = `http://127.0.0.1:${tunnel.address().port}`;
  const authorization = `Bearer ${new URL(viewer.url).searchParams.get("token")}`;
  const post = async (headers) => {
    const all = { origin, authorization, "content-type": "application/json", ...headers };
    const init = { method: "POST", body: JSON.stringify(add()), headers: all };
    return (await fetch(`${origin}/api/${project}/operations`, init)).status;
  };
  try {
    expect((await fetch(origin)).status).toBe(200);
    expect(await post({ authorization: "" })).toBe(401);
    expect(await post({ origin: viewer.origin })).toBe(403);
    expect(await post({ host: "rebound.example", origin: "http://rebound.example" })).toBe(403);
    expect(await post({})).toBe(200);
  } finally {
    tunnel.close();
  }
});

test("a spill name cannot lead to another file", async () => {
  expect(await (await viewer.api(`${project}/views/output?name=../../../projects.logfmt`)).json()).toEqual({});
});

test("a taken port is handled, and each start has a token of its own", async () => {
  const { port, searchParams } = new URL(viewer.url);
  const second = await serveViewer(box, ["viewer", "--port", port]);
  const picked = new URL(second.url);
  expect(await second.stop()).toContain(`port ${port} is taken, so the viewer is on port ${picked.port}`);
  expect(picked.hostname).toBe("127.0.0.1");
  expect(picked.searchParams.get("token")).not.toBe(searchParams.get("token"));
});

test("the viewer does not start in an agent's shell", () => {
  const { status, stderr } = box.run(["viewer", "--no-open"], { env: { HARDWON_AGENT: "1" } });
  expect([status, stderr]).toEqual([1, expect.stringContaining("agent's shell")]);
});
