import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Wording } from "./text.tsx";

export interface ToastMessage {
  text: string;
  /** The operation that it reports. Without one, it reports a refusal, and stays until it is closed. */
  op?: string;
  /** Of an undo or a redo: what kind of operation it reversed. */
  action?: string;
  isUndone?: boolean;
  /** The text of the memory that it changed, and how many more were named. */
  about?: string | undefined;
  others?: number;
  /** What was left undone, or came of it unasked. */
  aside?: string | undefined;
}

const SHOWN_MS = 12_000;

export function Toast({
  notice,
  onUndo,
  onClose,
}: {
  notice: ToastMessage | undefined;
  onUndo(op: string): void;
  onClose(): void;
}): JSX.Element {
  useEffect(() => {
    const timer = notice?.op && !notice.aside ? setTimeout(onClose, SHOWN_MS) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  const op = notice?.op;
  return (
    <div class="toasts" role="status">
      {notice && (
        <div class={op ? "toast" : "toast refused"}>
          <div class="said">
            <p>
              <span>{notice.text}</span>
              {notice.action && `: ${notice.action}`}
            </p>
            {notice.about && (
              <p class="about">
                <q>{notice.about}</q>
                {Boolean(notice.others) && <span>and {notice.others} more</span>}
              </p>
            )}
            {notice.aside && (
              <p class="aside">
                <Wording text={notice.aside} />
              </p>
            )}
          </div>
          {op && (
            <button type="button" onClick={() => onUndo(op)}>
              {notice.isUndone ? "Redo" : "Undo"}
            </button>
          )}
          <button type="button" aria-label="Dismiss" onClick={onClose}>
            ×
          </button>
        </div>
      )}
    </div>
  );
}
