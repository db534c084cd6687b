import type { JSX } from "preact";
import { Dialog } from "./dialog.tsx";

export function Shortcuts({ tabs, onClose }: { tabs: number; onClose(): void }): JSX.Element {
  const keys = [
    ["j k", "Next and previous proposal"],
    ["a", "Approve"],
    ["e", "Edit, then approve"],
    ["r", "Reject"],
    ["x", "Select, to act on several at once"],
    ["X", "Select all, or none"],
    ["m", "Merge the selected, or the near-duplicates"],
    ["u", "Undo your last change; again for the one before"],
    ["Ctrl Enter", "Send a form"],
    ["/", "Search memories or sessions"],
    [`1–${tabs}`, "Go to a page"],
  ] as const;
  return (
    <Dialog title="Shortcuts" onClose={onClose}>
      <dl class="keys">
        {keys.map(([combination, meaning]) => (
          <div key={meaning}>
            <dt>
              {combination.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
