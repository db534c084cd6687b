import { posix } from "node:path";

const slashed = (path: string): string => (path.includes("\\") ? path.replaceAll("\\", "/") : path);

/** Resolves a path as its own system would, since history may come from another one. */
export function resolvePath(base: string, path: string): string {
  const target = slashed(path);
  return posix.normalize(/^(?:[A-Za-z]:)?\//.test(target) ? target : `${slashed(base)}/${target}`);
}

/** Relative to the root if it is inside it, else absolute. */
export function projectPath(path: string, cwd: string, root: string): string {
  const full = resolvePath(cwd, path);
  const top = slashed(root).replace(/\/$/, "");
  if (full === top || full === `${top}/`) return ".";
  return full.startsWith(`${top}/`) ? full.slice(top.length + 1) : full;
}

/** Takes the root out of the paths in a text, so that it reads the same in every checkout. */
export function withoutRoot(text: string, root: string): string {
  if (root.length < 2 || !text.includes(root)) return text;
  const [first = "", ...rest] = text.split(root);
  return rest.reduce((done, after) => {
    if (/[\w./-]$/.test(done) || /^[\w.-]*\w/.test(after)) return done + root + after;
    return /^[\\/][\w.@]/.test(after) ? done + after.slice(1) : `${done}.${after}`;
  }, first);
}
