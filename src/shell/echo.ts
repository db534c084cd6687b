import type { Command } from "./command.ts";
import type { Flow } from "./flow.ts";
import { has } from "./programs.ts";

/** What `$?`, `PIPESTATUS` and the variables that copied them stand for. */
export type StatusNames = Map<string, Flow>;

/** `$?`, `$name`, and the first entry of Bash's `PIPESTATUS` or zsh's `pipestatus`. */
const EXPANSION = /\$\{?(PIPESTATUS(?=\[0\])|pipestatus(?=\[1\])|\?|\w+)(?:\[[01*@]\])?\}?/;

function statusIn(text: string, names: StatusNames): Command["reports"] {
  const found = EXPANSION.exec(text);
  const flow = names.get(found?.[1]?.replace("pipestatus", "PIPESTATUS") ?? "");
  if (!found || !flow || /^\$\{PIPESTATUS\[1/.test(found[0])) return undefined;
  return { flow, before: text.slice(0, found.index), after: text.slice(found.index + found[0].length) };
}

/** Notes what a builtin gives away about the commands before it, by printing, copying or exiting with a status. */
export function noteEcho(command: Command, names: StatusNames): void {
  const { program, argv, env } = command;
  if (has(program, "infallible") || argv.length === 0) command.always = "ok";
  if (program === "false") command.always = "fail";
  if (program === "exit" && /^\d+$/.test(argv[1] ?? "")) command.always = argv[1] === "0" ? "ok" : "fail";

  if (argv.length === 0) {
    for (const assignment of env) {
      const status = statusIn(assignment, names);
      if (status) names.set(assignment.slice(0, assignment.indexOf("=")), status.flow);
    }
  } else if (program === "exit") {
    command.reports = statusIn(argv[1] ?? "$?", names);
  } else if (program === "echo" || program === "printf") {
    const args = argv.slice(1).filter((arg) => !/^-[ne]+$/.test(arg));
    const typed = program === "echo" ? args.join(" ") : (args[0] ?? "").replace(/%[ds]/, () => args[1] ?? "");
    const text = typed.replaceAll("\\n", " ").trim();
    if (/[$`%\\\n]/.test(text)) command.reports = statusIn(text, names);
    else if (text !== "") command.marker = text;
  }
}
