import type { Failure } from "../../read/index.ts";
import { sitesOf } from "../../shell/sites.ts";

/** One reusable difference between the call that failed and the one that worked. Each word is quoted as it was typed. */
export type Change =
  /** Words in front of the command: a variable, a wrapper, or commands that set up the same shell. */
  | { kind: "prefix"; text: string }
  /** `loose` is set if the rest of the command had to be adapted as well. */
  | { kind: "drop"; text: string; wrapper?: boolean | undefined; loose?: boolean | undefined }
  | { kind: "replace"; text: string; instead: string; loose?: boolean | undefined }
  | { kind: "quote"; text: string; instead: string }
  | { kind: "flag" | "directory" | "edit"; text: string }
  /** A separate command to run first. `atRoot` is set if it ran at the project's root and the failing one did not. */
  | { kind: "first"; text: string; formats?: boolean | undefined; atRoot?: boolean | undefined }
  /** What the call asks of the host. The text of a timeout is its seconds. */
  | { kind: "option"; name: "timeout" | "unsandboxed"; text: string }
  /** A shell command that does the job of a host's tool. */
  | { kind: "shell"; text: string };

/** The call that failed, as a lesson keeps it after the log has expired. */
export interface FailedSample extends Pick<Failure, "message" | "excerpt" | "fault"> {
  /** Set when it was not a shell command; `command` is then its path. */
  tool?: string | undefined;
  command: string;
  /** The program and subcommand, by which the advice calls the command. */
  head?: string | undefined;
  dir: string;
  /** How long it took to fail. */
  ms?: number | undefined;
  /** The lesson is about every formatting failure of a tool. */
  formatting?: boolean | undefined;
}

/** A failure and what got past it. It is never stored: it only serves to make a lesson. */
export interface Fix extends FailedSample {
  changes: Change[];
  /** The command that worked. */
  worked?: string | undefined;
}

/** A failure that takes this long costs more than a refusal and a second try. */
const SLOW_MS = 30_000;

export const isSlow = ({ ms = 0, message }: Pick<FailedSample, "ms" | "message">): boolean =>
  ms >= SLOW_MS || message.endsWith(" timed out");

/** The text that a change takes out of a command. */
export const takenBy = (change: Change): string =>
  change.kind === "drop" ? change.text : "instead" in change ? change.instead : "";

/** The words of a text, each as it is typed. */
export const wordsOfText = (text: string): string[] =>
  (sitesOf(`: ${text}`)?.[0]?.words ?? []).slice(1).map((word) => word.text);
