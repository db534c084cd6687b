import type { Redirection } from "unbash";
import { has } from "./programs.ts";

/** How much of a command's output reaches the result. */
export type View =
  | { shows: "all" }
  | { shows: "start" | "end"; lines: number }
  /** Lines picked by a pattern that would let a failure through. */
  | { shows: "failures" }
  | { shows: "some" };

export const ALL: View = { shows: "all" };
export const SOME: View = { shows: "some" };

export const isFilter = (program: string): boolean => has(program, "filters");

/** What is left of `view` after a further command of the pipe. */
export function viewThrough(view: View, program: string, args: string[]): View {
  const next = viewOf(program, args);
  if (next.shows === "all") return view;
  if (view.shows === "all") return next;
  return view.shows === "failures" && next.shows === "end" ? view : SOME;
}

function viewOf(program: string, args: string[]): View {
  switch (program) {
    case "tee":
    case "cat":
    case "less":
    case "more":
      return ALL;
    case "head":
    case "tail": {
      const flags = args.join(" ");
      if (/(?:^| )(?:-c|--bytes|-n ?[+-]|\+)/.test(flags)) return SOME;
      const lines = Number(/(?:^| )(?:-n ?|--lines[= ]|-)(\d+)/.exec(flags)?.[1] ?? 10);
      return { shows: program === "head" ? "start" : "end", lines };
    }
    case "Select-Object": {
      const [, end, lines] = /^-(First|Last) (\d+)$/.exec(args.join(" ")) ?? [];
      return end ? { shows: end === "First" ? "start" : "end", lines: Number(lines) } : SOME;
    }
    case "grep":
    case "egrep":
    case "rg": {
      const pattern = args.filter((arg) => !arg.startsWith("-")).join(" ");
      if (args.some((arg) => /^-[A-Za-z]{0,8}[cqlom]/.test(arg))) return SOME;
      if (args.some((arg) => /^-[A-Za-z]{0,8}v/.test(arg))) return /^\^(?:\\s\*)?\$$/.test(pattern) ? ALL : SOME;
      return /fail|result|found/i.test(pattern) ? { shows: "failures" } : SOME;
    }
    default:
      return SOME;
  }
}

/** Where redirections send the two output streams: a file's name, or undefined for the result. */
export function destinations(redirects: readonly Redirection[]): {
  out?: string | undefined;
  err?: string | undefined;
} {
  const streams: Array<string | undefined> = [];
  for (const redirect of redirects) {
    if (redirect.type !== "Redirect" || !redirect.operator.includes(">")) continue;
    const stream = redirect.descriptor?.type === "FileDescriptor" ? redirect.descriptor.value : 1;
    const target = redirect.target?.value ?? "";
    if (stream > 2) continue;
    if (redirect.operator === ">&" && /^\d$/.test(target)) streams[stream] = streams[Number(target)];
    else if (redirect.operator.includes("&")) streams[1] = streams[2] = target;
    else streams[stream] = target;
  }
  return { out: streams[1], err: streams[2] };
}
