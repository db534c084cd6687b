import type * as Bash from "unbash";
import type { Flow, Leaf } from "./flow.ts";
import type { View } from "./view.ts";

/** A simple command as its command line gives it, before anything is known of how it ended. */
export interface ParsedStep {
  /** As typed, with its assignments and wrappers, without redirections. */
  text: string;
  /** Leading `NAME=value` assignments, those given to `env` included. */
  env: string[];
  /** The words in front of the real program: `timeout 60`, `npx`, `uv run`, an unknown prefix. */
  wrapper: string[];
  /** How many of those words belong to each wrapper, if there are several. */
  layers?: number[] | undefined;
  /** The program as typed and its arguments, unquoted. Empty for a bare assignment. */
  argv: string[];
  /** The words that were typed with quotes or escapes. */
  quoted?: [word: string, typed: string][] | undefined;
  /** The part of its pipeline that feeds it, as typed. */
  fedBy?: string | undefined;
  /** Where it runs: relative to the root (`.` for the root itself), absolute when outside it. */
  dir: string;
  /** The directory that its own options point it at, as in `git -C DIR`, spelled as `dir` is. */
  aim?: string | undefined;
  /** Its output is redirected into a file, as in `cat > notes.md`. */
  writes?: boolean;
}

/** A simple command, with what the rest of its command line does to its output and status. */
export interface Command extends ParsedStep, Leaf {
  /** `argv[0]` without its folder. */
  program: string;
  /** The absolute directory that it runs in. */
  cwd: string;
  view: View;
  /** It only filters a pipe, so it is not a step. */
  filter: boolean;
  /** The file that holds all of its output. */
  log?: string | undefined;
  /** The later command that shows its `log`. */
  shownBy?: Command;
  /** It shows another command's `log`. */
  showsLog?: boolean;
  /** Its error messages are thrown away. */
  muted: boolean;
  /** A `||` gives a real alternative for its failure, which `|| true` is not. */
  handled?: boolean;
  /** The text that it prints, for an `echo` without expansions. */
  marker?: string | undefined;
  /** For `echo "exit $?"`: whose status it prints, and the text around it. */
  reports?: { flow: Flow; before: string; after: string } | undefined;
}

export interface CommandLine {
  source: string;
  cwd: string;
  root: string;
  commands: Command[];
  flow: Flow;
  /** False when the shell's grammar does not allow it, or it is too long to follow. */
  parsed: boolean;
  /** The tree of a line that was parsed, and the command that each of its simple commands was read as. */
  syntax?: { script: Bash.Script; nodes: ReadonlyMap<Bash.Command, Command>; functions: ReadonlySet<string> };
}
