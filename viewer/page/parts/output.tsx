import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Evidence } from "../../../src/store/evidence.ts";
import { useView } from "../project.ts";

/** A failure's excerpt, and on request all that was kept of its output. */
export function Output({ line: { excerpt, spill } }: { line: Evidence }): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  const { data } = useView(isWhole ? "output" : undefined, { name: spill });
  return (
    <div class="stack tight output">
      <pre>{data?.text ?? excerpt}</pre>
      {spill && !isWhole && (
        <button type="button" class="quiet" onClick={() => setWhole(true)}>
          Show the whole output
        </button>
      )}
    </div>
  );
}
