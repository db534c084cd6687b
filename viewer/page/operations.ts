import { useRef, useState } from "preact/hooks";
import type { Memory } from "../../src/memory/memory.ts";
import type { OperationRequest, OperationResult } from "../server/requests.ts";
import { post } from "./api.ts";
import type { ToastMessage } from "./parts/toast.tsx";
import type { ProjectState } from "./project.ts";

/** Holds a request to the versions that were on screen. */
export const seen = (memories: Memory[]): Record<string, string> =>
  Object.fromEntries(memories.map(({ id, updated }) => [id, updated]));

function noticeOf(
  { operation }: OperationRequest,
  { op, action, subject }: OperationResult,
  text: string,
): ToastMessage {
  if (action === "undo")
    return {
      op,
      text: subject.stands ? "Redone" : "Undone",
      action: subject.action,
      about: subject.about,
      isUndone: !subject.stands,
    };
  const named = "names" in operation ? operation.names : "ids" in operation ? operation.ids : [];
  const others = operation.action === "merge" ? 0 : Math.max(named.length - 1, 0);
  return { op, text, about: subject.about, others };
}

interface Operations extends Pick<ProjectState, "submit" | "act" | "refuse"> {
  notice: ToastMessage | undefined;
  dismiss(): void;
  /** Undoes the latest of this page's operations that still stands. */
  undoLast(): void;
}

/** Sends a project's operations one at a time, in the order that they were asked for, and reports each. */
export function useOperations(project: string, refresh: () => void): Operations {
  const [said, setSaid] = useState<{ project: string; notice: ToastMessage }>();
  /** What was done or redone on this page in each project, the latest last. */
  const made = useRef<Record<string, string[]>>({}).current;
  const line = useRef({ last: Promise.resolve() as Promise<unknown>, refusals: 0 }).current;
  const refuse = (text: string): void => setSaid({ project, notice: { text } });

  async function send(request: OperationRequest, text = "", aside?: string): Promise<OperationResult> {
    try {
      const outcome = await post<OperationResult>(`projects/${project}/operations`, request);
      const { op, stands } = outcome.subject;
      if (stands) made[project] = [...(made[project] ?? []).filter((one) => one !== op), op];
      setSaid({ project, notice: { ...noticeOf(request, outcome, text), aside: aside ?? outcome.aside } });
      return outcome;
    } catch (error) {
      line.refusals++;
      throw error;
    } finally {
      refresh();
    }
  }
  function inTurn<T>(step: () => Promise<T>): Promise<T> {
    const result = line.last.then(step);
    line.last = result.catch(() => {});
    return result;
  }
  const reported = (result: Promise<unknown>): Promise<boolean> =>
    result.then(
      () => true,
      (error: Error) => {
        refuse(error.message);
        return false;
      },
    );
  const submit: Operations["submit"] = (...asked) => inTurn(() => send(...asked));

  return {
    submit,
    act: (...asked) => reported(submit(...asked)),
    refuse,
    notice: said?.project === project ? said.notice : undefined,
    dismiss: () => setSaid(undefined),
    undoLast() {
      const { refusals } = line;
      // If what this key was meant to undo is then refused, it must not fall on the decision before.
      const step = async () =>
        line.refusals === refusals && send({ operation: { action: "undo-last", among: made[project] ?? [] } });
      reported(inTurn(step));
    },
  };
}
