import { useLayoutEffect } from "preact/hooks";

const isTyping = (target: EventTarget | null): boolean =>
  target instanceof Element && target.matches("textarea, select, input:not([type=checkbox], [type=radio])");

/** Single-key shortcuts. They rest while the user types, or while a dialog is open. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  // Bound in the same tick as the render, so that a quick second key never meets the first one's state.
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const action = actions[event.key];
      if (!action || event.metaKey || event.ctrlKey || event.altKey) return;
      if (isTyping(event.target) || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      // A key that is held down may move through a list, but must not approve all of it.
      if (!event.repeat || event.key === "j" || event.key === "k") action();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}
