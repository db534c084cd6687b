import type { JSX } from "preact";
import { count } from "../../../src/prompt/words.ts";
import { Card, Empty, Filter, Loaded } from "../parts/basics.tsx";
import { Wording } from "../parts/text.tsx";
import { useView } from "../project.ts";
import { address, Link, type Route } from "../router.tsx";

export function ContextPage({ query: { subagent } }: Route): JSX.Element {
  return (
    <div class="stack narrow">
      <div class="toolbar">
        <h1 class="grow">What a new session is told</h1>
        <Filter name="subagent" checked={Boolean(subagent)}>
          As a subagent
        </Filter>
      </div>
      <Loaded from={useView("context", { subagent })}>
        {({ text, budget, dropped, more }) => (
          <>
            {text ? (
              <Card
                title="Digest"
                aside={
                  <label class="check muted">
                    {text.length.toLocaleString("en")} of {budget.toLocaleString("en")} characters{" "}
                    <progress value={text.length} max={budget} />
                  </label>
                }
              >
                <pre>{text}</pre>
              </Card>
            ) : (
              <Empty title="The digest is empty">The model is told nothing until you approve or add a memory.</Empty>
            )}
            {more > 0 && (
              <Card
                title="Left out"
                aside={<span class="muted">{count(more, "active memory", "active memories")}</span>}
              >
                <p class="note">
                  The agent can still recall these, and a lesson still answers its error. For more room, raise{" "}
                  <code>budgets.digest</code>.
                </p>
                <ul class="rows">
                  {dropped.map(({ id, content }) => (
                    <li key={id} class="split">
                      <Link to={address("memories", id)} class="row">
                        <Wording text={content} />
                      </Link>
                      <span class="facts">{content.length} characters</span>
                    </li>
                  ))}
                </ul>
              </Card>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
