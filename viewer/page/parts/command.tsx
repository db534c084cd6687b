import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { shorten } from "../../../src/prompt/words.ts";

const SHOWN_LINES = 3;
const SHOWN_CHARACTERS = 240;

/** As a line of evidence holds it. */
type Value = string | number | undefined;

/** A call's command or file. A long one is folded, and says so. */

export function Command({ tool, text }: { tool?: Value; text: Value }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const whole = String(text ?? "");
  const lines = whole.trimEnd().split("\n");
  const start = shorten(
    lines.slice(0, SHOWN_LINES).join("\n") + (lines.length > SHOWN_LINES ? " …" : ""),
    SHOWN_CHARACTERS,
  );
  const isLong = start !== whole.trimEnd();
  return (
    <span class="call">
      {tool && <span class="muted">{tool} </span>}
      {isOpen ? whole : start}
      {isLong && isOpen && whole.endsWith("…") && <span class="muted"> (the rest was not kept)</span>}
      {isLong && (
        <button type="button" class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Show less" : "Show more"}
        </button>
      )}
    </span>
  );
}
