import { pinned, type Setup } from "./driver.ts";

const OUTBOUND = ["AUTOUPDATE", "MODELS_FETCH", "FREE_MODELS", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE"];

/** What the drivers of both opencodes share. */
export const opencode = {
  binName: "opencode",
  // Without ripgrep on PATH, opencode downloads one.
  needs: ["rg"],
  env: Object.fromEntries(OUTBOUND.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
  serveArgs: ["serve", "--hostname", "127.0.0.1", "--port", "0"],
  sessionId: /"sessionID":"([^"]+)"/,
};

/** The binary in the package for this platform. On x64, the baseline build runs on every processor. */
export function binary(packagePrefix: string): string | undefined {
  const build = process.arch === "x64" ? "x64-baseline" : process.arch;
  return pinned(`${packagePrefix}-${process.platform}-${build}/bin/opencode`);
}

/** The `plugin` key as a user writes it, which both opencodes read. */
export function pluginList({ plugin }: Setup): unknown[] {
  if (!plugin) return [];
  return [plugin.options ? [plugin.spec, plugin.options] : plugin.spec];
}
