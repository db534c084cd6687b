import { chromium } from "playwright-core";
import { quickCli } from "./quick-cli.ts";

/** Starts the real command, and waits for the address that it prints. */
export async function serveViewer(
  { project, env },
  args = ["viewer", "--port", "0"],
  command = [process.execPath, quickCli()],
) {
  const child = Bun.spawn([...command, ...args, "--no-open", "--json"], {
    cwd: project,
    env,
    stdout: "pipe",
    stderr: "pipe",
  });
  const { value } = await child.stdout.getReader().read();
  const { url, error } = JSON.parse(new TextDecoder().decode(value));
  if (!url) throw new Error(error);
  const { origin, searchParams } = new URL(url);
  const headers = { authorization: `Bearer ${searchParams.get("token")}`, "content-type": "application/json" };
  const api = (path, init = {}) =>
    fetch(`${origin}/api/${path}`, { ...init, headers: { ...headers, ...init.headers } });
  const stop = async () => {
    child.kill();
    await child.exited;
    return new Response(child.stderr).text();
  };
  return { url, origin, api, stop, [Symbol.asyncDispose]: () => (child.killed ? undefined : stop()) };
}

/** Chromium reads only the last `--disable-features`, so this repeats those of Playwright's that matter here. */
const FEATURES_OFF = [
  // Every window would render two pages for its address bar, which doubles the cost of a test.
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,SpareRendererForSitePerProcess",
  // Playwright's, which would use the network.
  "AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch",
  // Playwright's, which would disturb its control of a page.
  "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding",
];

export const launchBrowser = () =>
  chromium.launch({
    // The shell is the same engine, without a window to draw around each page.
    executablePath: Bun.which("chromium-headless-shell") ?? Bun.which("chromium"),
    args: [
      "--disable-gpu",
      // These two save a process each, and its messages. The second feature is Playwright's.
      "--in-process-gpu",
      "--enable-features=NetworkServiceInProcess2,CDPScreenshotNewSurface",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      `--disable-features=${FEATURES_OFF.join(",")}`,
    ],
  });

/** A page in a fresh profile. `problems` collects console errors, and requests that leave the viewer. */
export async function openPage(browser, url, options = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith(new URL(url).origin) || problems.push(request.url()));
  page.setDefaultTimeout(20_000);
  await page.goto(url);
  return { page, problems, [Symbol.asyncDispose]: () => context.close() };
}

/** Runs `start` of an installed command and approves the first draft in a browser. Gives the page's problems. */
export async function approveInViewer(box, command) {
  await using viewer = await serveViewer(box, ["start", "--port", "0"], [command]);
  await using browser = await launchBrowser();
  await using tab = await openPage(browser, viewer.url);
  await tab.page.getByRole("button", { name: "Approve" }).click();
  await tab.page.getByText("Approved 1 proposal").waitFor();
  return [...tab.problems];
}

/** The WCAG contrast of a text against the box that it stands in, with the opacity of all that is around it. */
export const contrastOf = (text) =>
  text.evaluate((element) => {
    const channels = (color) => color.match(/\d+/g).slice(0, 3).map(Number);
    const linear = (value) => ((value / 255 + 0.055) / 1.055) ** 2.4;
    const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    let opacity = 1;
    for (let at = element; at; at = at.parentElement) opacity *= getComputedStyle(at).opacity;
    const ground = channels(getComputedStyle(element.closest(".boxed, .card")).backgroundColor);
    const ink = channels(getComputedStyle(element).color).map(
      (value, n) => value * opacity + ground[n] * (1 - opacity),
    );
    return Math.max(luminance(ink), luminance(ground)) / Math.min(luminance(ink), luminance(ground));
  });

/** Waits until the proposal under the cursor can be decided. */
export const rested = (page) => page.locator("[aria-keyshortcuts=a][aria-disabled=false]").waitFor();
