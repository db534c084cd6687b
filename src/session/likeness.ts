import { posix } from "node:path";
import { isTypo } from "../match/typo.ts";
import { termsOf } from "../memory/terms.ts";

/** Two names for a script, a subcommand or a program that could be meant as the same thing. */
export function namesAlike(a: string, b: string): boolean {
  const [ours, theirs] = [termsOf(a), termsOf(b)];
  const [short = "", long = ""] = [ours.join(""), theirs.join("")].sort((x, y) => x.length - y.length);
  const isShortFor = short.length >= 3 && long.startsWith(short) && long.length - short.length <= 4;
  return isTypo(a, b) || isShortFor || ours.toSorted().join() === theirs.toSorted().join();
}

const COMMON_NAME = /^(?:index|main|mod|lib|readme|package|types?|utils?|page|route|layout|__init__)$/i;

/** Extensions that are taken for one another count as one. */
const kindOf = (extension: string): string => extension.replace(/^\.[cm]?[jt]sx?$/, ".js").replace(".yml", ".yaml");

/** The second path could be what the first one meant: the same file elsewhere, or nearly the same name beside it. */
export function pathsAlike(wrong: string, right: string): boolean {
  const [a, b] = [posix.parse(wrong), posix.parse(right)];
  if (a.dir === b.dir) return a.name === b.name || isTypo(a.base, b.base);
  if (a.name !== b.name) return right.startsWith(`${a.dir}/${a.name}/`) && COMMON_NAME.test(b.name);
  if (a.ext && b.ext && kindOf(a.ext) !== kindOf(b.ext)) return false;
  return !COMMON_NAME.test(a.name) || posix.basename(a.dir) === posix.basename(b.dir) || isTypo(a.dir, b.dir);
}

/** Words that any two searches might share: keywords, file types and the usual folders. */
const NOISE = new Set(
  `function class const let var def func async await export import from return interface type struct new the
   src lib app packages test tests spec index json yaml yml tsx jsx mjs toml txt`.split(/\s+/),
);

function telling(pattern: string): string[] {
  const terms = termsOf(pattern.replace(/\\[a-zA-Z]/g, " "));
  return [...new Set(terms.filter((term) => term.length >= 3 && !NOISE.has(term)))];
}

/** The second search looks for what the first one did: most of the shorter one's words are in the other. */
export function searchesAlike(missed: string, hit: string): boolean {
  if (missed === hit) return true;
  const [few = [], many = []] = [telling(missed), telling(hit)].sort((a, b) => a.length - b.length);
  // Among many words, one that is nearly the same is chance.
  const isRespelled = (term: string): boolean => few.length === many.length && many.some((one) => isTypo(term, one));
  const shared = few.filter((term) => many.includes(term) || isRespelled(term));
  return shared.length * 2 > few.length;
}
