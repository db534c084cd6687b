import { assemble, type Part } from "./budget.ts";
import { code, count, withoutTags } from "./words.ts";

interface TypedCommand {
  command: string;
  dir: string;
}

const line = (label: string, { command, dir }: TypedCommand): Part => ({
  text: withoutTags(`- ${label}: ${code(command)}${dir === "." ? "" : ` in ${code(`${dir}/`)}`}`),
  optional: true,
});

/** What a summariser must not lose. It holds the session's own commands, and never their output. */
export function handoffText(failing: TypedCommand[], working: TypedCommand[], limit: number): string {
  if (failing.length + working.length === 0) return "";
  const parts = [
    { text: "Keep these commands from this session in the summary, exactly as written:" },
    ...failing.map((command) => line("still failing", command)),
    ...working.map((command) => line("known to work", command)),
  ];
  const notice = (dropped: number): string =>
    dropped ? `(${count(dropped, "more command")} left out for length)` : "";
  return assemble(parts, { what: "handoff", limit, notice }).text;
}
