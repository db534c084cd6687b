import { existsSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";

const MAX_CITED = 12;
/** A relative or absolute path that ends in a file extension, with an optional `:line`. */
const FILE = /^((?:[A-Za-z]:)?[\p{L}\p{N}_@.\-/\\[\]]{0,300}[\p{L}\p{N}_\]]\.[A-Za-z][A-Za-z0-9]{0,9})(?::\d+){0,2}$/u;
const HOST_NAME = /^[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|io|dev|sh|ai|co|app|local|internal)\//;
/** `Node.js/Deno.js` and `package.json/tsconfig.json` are alternatives, not paths. */
const ALTERNATIVES = /^[^./][^/]*\.[a-z]{1,5}\//;

/** The paths inside the project that a text names. Names without a folder may as well be `Node.js`. */
export function citedFiles(content: string, root: string): { path: string; certain: boolean }[] {
  const paths = content.split(/[\s`"'(),;]+/).flatMap((word) => {
    const written = FILE.exec(word.replace(/[.:!?]$/, ""))?.[1];
    if (!written || /^[A-Za-z]:/.test(written) !== /^[A-Za-z]:/.test(isAbsolute(written) ? root : "")) return [];
    const path = (isAbsolute(written) ? relative(root, written) : written).replaceAll("\\", "/").replace(/^\.\//, "");
    return path.startsWith("../") || path.startsWith("@") || HOST_NAME.test(path) ? [] : [path];
  });
  return [...new Set(paths)]
    .slice(0, MAX_CITED)
    .map((path) => ({ path, certain: path.includes("/") && !ALTERNATIVES.test(path) }));
}

export const missingFiles = (files: string[], root: string): string[] =>
  files.filter((file) => !existsSync(join(root, file)));

/** The cited files that exist now. Only those can later go missing. */
export function presentFiles(content: string, root: string): string[] {
  return citedFiles(content, root)
    .map(({ path }) => path)
    .filter((path) => existsSync(join(root, path)));
}
