import type { Hint } from "../lessons/deliver/hints.ts";
import type { Facts } from "../match/facts.ts";
import type { Action, SessionInfo, ToolResult } from "../read/call.ts";

/** A line for the user, which no model sees. */
export interface Notice {
  /** A session is told of each topic at most once a day. */
  topic: "drafts" | "settings" | "fault" | "indexes" | `facet ${string}` | `team ${string}`;
  text: string;
  level: "info" | "warning";
}

export type Happening =
  /**
   * A call is about to run. Its result takes its start time from here, and its batch if it names none.
   * `permits` says whether the host's rules let a lesson stop it or, given a line, run that line in its place.
   */
  | {
      type: "start";
      call: string;
      batch?: string | undefined;
      tool: string;
      action: Action;
      cwd: string;
      permits?: ((rewritten: string | undefined) => boolean) | undefined;
    }
  /**
   * With `ifStarted`, only the first result after the call's start counts: for a host that reports calls again.
   * `recordedAs` is the call's id in the host's history, where that is another. With `unheard`, no hint could reach the model.
   * Of a command that ran `inBackground`, that history holds only the launch.
   */
  | {
      type: "result";
      result: ToolResult;
      ifStarted?: boolean;
      recordedAs?: string | undefined;
      unheard?: boolean;
      inBackground?: boolean;
    }
  /** The model starts a reply, whose calls are siblings. For a host that gives its replies no ids. */
  | { type: "batch" }
  /** The user starts a turn, the turn ends, or the host compacts the conversation. */
  | { type: "turn" | "idle" | "compaction" }
  /** The agent is about to end its turn. A `stop` in the reply holds it back, and `idle` follows only once it has ended. */
  | { type: "finish"; mayHold?: boolean }
  /** A request to the model is being put together. `reads` is for a host that reads no AGENTS.md of its own accord. */
  | { type: "digest"; reads?: "CLAUDE.md" }
  /** The agent calls one of our tools. */
  | { type: "tool"; name: string; input: unknown }
  /** Any event may name its session's parent, and the log keeps it. This one tells nothing else. */
  | { type: "parent" }
  /** The host's side has something to tell the user, unless another process has. */
  | { type: "notice"; notice: Notice };

/** All that a host, a history or a scenario can tell the runtime. */
export type HostEvent = Happening & {
  session: SessionInfo;
  at: number;
  /** Looks at the machine. Without it, recorded calls stand in. */
  look?: Facts | undefined;
};

export type EventOf<Type extends HostEvent["type"]> = Extract<HostEvent, { type: Type }>;

export interface Reply {
  /** For the model: a result's hint or notice, a compaction's handoff, the digest or a tool's answer. */
  text?: string | undefined;
  /** The lesson behind a hint, a rewrite or a stop. */
  hint?: Hint | undefined;
  /** To a call's start: the command line to run in its place. The reply to its result then tells the model. */
  rewrite?: string | undefined;
  /** To a call's start: refuse the call, with this text for the model. To `finish`: go on, with this text. */
  stop?: string | undefined;
  /** The call would be refused again. */
  isRefusal?: boolean;
  /** To a result: the text only tells of the rewrite that its start brought. */
  isEcho?: boolean;
  notices?: Notice[];
}
