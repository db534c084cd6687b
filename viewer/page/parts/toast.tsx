import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

export interface Notice {
  text: string;
  /** The operation that it reports. Without one, it reports a refusal, and stays until it is closed. */
  op?: string;
}

const SHOWN_MS = 12_000;

export function Toast({
  notice,
  onUndo,
  onClose,
}: {
  notice: Notice | undefined;
  onUndo(op: string): void;
  onClose(): void;
}): JSX.Element {
  useEffect(() => {
    const timer = notice?.op ? setTimeout(onClose, SHOWN_MS) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  const op = notice?.op;
  return (
    <div class="toasts" role="status">
      {notice && (
        <div class={op ? "toast" : "toast refused"}>
          <span>{notice.text}</span>
          {op && (
            <button type="button" onClick={() => onUndo(op)}>
              {notice.text === "Undone" ? "Redo" : "Undo"}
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
