import { z } from "zod";
import type { FacetCall, FactAnswer } from "../../match/facts.ts";
import { fitsGlobs } from "../../match/text.ts";
import { messageOf } from "../../store/refusal.ts";
import { filesAt, statedFiles } from "./facet-files.ts";
import { runInQuickJs } from "./quickjs.ts";

/** One run of a facet. `within` is the project's root, or the files that an example states. */
export interface FacetJob {
  source: string;
  entry: "test" | "read";
  call: FacetCall;
  within: string | Record<string, string>;
}

const MAX_READS = 200;
const MAX_ERROR = 4000;

/** Runs in QuickJS beside the facet, which could tamper with it, so every bound is kept outside. */
const SCRIPT = `(host) => {
  const ask = (...asked) => JSON.parse(host(JSON.stringify(asked))) ?? undefined;
  delete Math.random;
  import("facet").then((facet) => {
    const { entry, call } = ask("start", facet.reads ?? []);
    const files = { list: (glob) => ask("list", glob), read: (path) => ask("read", path) };
    if (!facet.test && !facet.read) throw "it exports neither test nor read";
    return facet[entry] ? facet[entry](call, files) : entry === "test" ? true : null;
  }).then((value) => ask("done", value), (error) => ask("threw", String(error)));
}`;

function parsed<T>(schema: z.ZodType<T>, value: unknown, problem: string): T {
  const result = schema.safeParse(value);
  if (!result.success) throw new Error(problem);
  return result.data;
}

function pathOf(value: unknown): string {
  const path = parsed(z.string().max(1000), value, "a path or a glob must be a text").replace(/^\.\//, "");
  if (/^(?:[/~!]|\w:)|(?:^|\/)\.{1,2}(?:\/|$)|\\/.test(path))
    throw new Error(`${path} is no plain path in the project`);
  return path;
}

function resultOf(entry: FacetJob["entry"], value: unknown): FactAnswer {
  if (entry === "test") return parsed(z.boolean(), value, "test must return true or false");
  const shape = z.object({ verdict: z.enum(["pass", "fail"]), error: z.string().optional() }).nullable();
  const read = parsed(shape, value, 'read must return { verdict: "pass" or "fail", error }, or nothing');
  return read ? { verdict: read.verdict, error: read.error?.slice(0, MAX_ERROR) } : undefined;
}

/** Runs a facet in this process, and never throws. */
export function runJob({ source, entry, call, within }: FacetJob): FactAnswer {
  let result: FactAnswer = { fault: "it ran out of memory, or its promise never settled" };
  let declared: string[] | undefined;
  let reads = 0;
  const isDeclared = (path: string): boolean => Boolean(declared?.some((glob) => fitsGlobs([glob], path)));
  try {
    const files = typeof within === "string" ? filesAt(within) : statedFiles(within);
    const answer = ([what, value]: unknown[]): unknown => {
      if (what === "threw") throw new Error(String(value));
      if (what === "start") {
        declared ??= parsed(z.array(z.string()).max(20), value, "reads must be a list of up to 20 globs").map(pathOf);
        return { entry, call };
      }
      if (what === "done") {
        result = resultOf(entry, value);
        return null;
      }
      if (++reads > MAX_READS) throw new Error(`it asked for files more than ${MAX_READS} times`);
      const path = pathOf(value);
      if (!isDeclared(path)) throw new Error(`${path} is not among its reads`);
      return what === "list" ? files.list(path).filter(isDeclared).sort() : files.read(path);
    };
    runInQuickJs(SCRIPT, source, (asked) => JSON.stringify(answer(JSON.parse(asked)) ?? null));
    return result;
  } catch (error) {
    return { fault: messageOf(error).slice(0, MAX_ERROR) };
  }
}
