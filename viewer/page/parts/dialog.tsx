import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { HttpError } from "../../http-error.ts";
import { catchFocus } from "../keys.ts";

interface DialogProps {
  title: string;
  /** The button that sends the form. Without one, the dialog only informs. */
  confirm?: string | undefined;
  /** If it rejects, the dialog stays open with all that the user typed. */
  onSubmit?(form: Record<string, string>): Promise<unknown>;
  /** Shown under the message of a conflict, or of a memory that is no longer there. */
  onConflict?: ComponentChildren;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, confirm, onSubmit, onConflict, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [error, setError] = useState<Error>();
  const [busy, setBusy] = useState(false);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closed rather than only removed, so that the browser returns the focus to where it was.
    return () => {
      element?.close();
      queueMicrotask(catchFocus);
    };
  }, []);
  useLayoutEffect(() => {
    if (error) dialog.current?.querySelector("form > [role=alert]")?.scrollIntoView({ block: "center" });
  }, [error]);

  const send = (event: SubmitEvent & { currentTarget: HTMLFormElement }): void => {
    event.preventDefault();
    if (busy || !confirm) return;
    setBusy(true);
    const fields = [...new FormData(event.currentTarget)].map(([name, value]) => [
      name,
      String(value).replaceAll("\r\n", "\n"),
    ]);
    onSubmit?.(Object.fromEntries(fields))
      .then(onClose, setError)
      .finally(() => setBusy(false));
  };
  const sendOnControlEnter = (event: KeyboardEvent & { currentTarget: HTMLFormElement }): void => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
  };

  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form onSubmit={send} onKeyDown={sendOnControlEnter}>
        <h2>{title}</h2>
        {children}
        {error && (
          <p class="banner bad" role="alert">
            {error.message}
          </p>
        )}
        {error instanceof HttpError && [404, 409].includes(error.status) && onConflict}
        <footer>
          <button type="button" onClick={onClose}>
            {confirm ? "Cancel" : "Close"}
          </button>
          {confirm && (
            <button type="submit" class="primary" disabled={busy}>
              {confirm}
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}
