import { useLayoutEffect } from "preact/hooks";

const isField = (target: EventTarget | null): boolean =>
  target instanceof Element && target.matches("textarea, select, input:not([type=checkbox], [type=radio])");

const isOnButton = ({ target }: Event): boolean => target instanceof Element && target.closest("button") !== null;

/** Where the user last put the focus. If that was a field which has gone since, they may well be typing still. */
let focused: EventTarget | null = null;
/** The key that last acted, while it is held. */
let held: string | undefined;

const MOVES = ["j", "k"];

/** Makes one gesture one action on every page: what a second click or a held key meets is not what the first one did. */
export function guardGestures(): void {
  addEventListener("focusin", ({ target }) => {
    focused = target;
  });
  addEventListener("pointerdown", () => {
    focused = document.activeElement === document.body ? null : focused;
  });
  addEventListener("focusout", ({ target }) => {
    // Leaving a field that is still there is the user's own doing. Chromium also says this of one that is being removed.
    queueMicrotask(() => {
      if (focused === target && target instanceof Element && target.isConnected) focused = null;
    });
  });
  const swallow = (event: Event): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  document.addEventListener("click", (event) => event.detail > 1 && isOnButton(event) && swallow(event), true);
  const press = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && event.target === document.body) focused = null;
    if (!event.repeat) held = undefined;
    else if (
      event.key === held ||
      (event.key === "Enter" && (event.ctrlKey || event.metaKey || !(event.target instanceof HTMLTextAreaElement)))
    )
      swallow(event);
  };
  addEventListener("keydown", press, true);
}

/** For when the user's own action took away what had the focus. */
export function catchFocus(): void {
  if (document.activeElement === document.body) document.querySelector("main")?.focus({ preventScroll: true });
}

/** Single-key shortcuts. They rest while the user types, or while a dialog is open. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  // Bound in the same tick as the render, so that a quick second key never meets the first one's state.
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const action = actions[event.key];
      if (!action || event.metaKey || event.ctrlKey || event.altKey || event.isComposing) return;
      if (isField(event.target) || isField(focused) || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      // A key that is held down may move through a list, but must not approve all of it.
      if (MOVES.includes(event.key)) action();
      else if (!event.repeat) {
        held = event.key;
        action();
      }
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}
