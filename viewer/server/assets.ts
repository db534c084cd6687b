import { join } from "node:path";

const PAGE = join(import.meta.dirname, "..", "page");

/**
 * The page's files, by address. Bun bundles the script in memory at start. Its HTML routes would do the same, but they
 * take no headers and no guard, so the page would have no content security policy.
 */
export async function loadAssets(): Promise<{ page: Blob; files: Map<string, Blob> }> {
  const { outputs } = await Bun.build({
    entrypoints: [join(PAGE, "main.tsx"), join(PAGE, "style.css")],
    jsx: { runtime: "automatic", importSource: "preact", development: false },
    minify: true,
  });
  const files = new Map<string, Blob>(outputs.map((output) => [output.path.replace(/^\./, ""), output]));
  return { page: Bun.file(join(PAGE, "index.html")), files: files.set("/icon.svg", Bun.file(join(PAGE, "icon.svg"))) };
}
