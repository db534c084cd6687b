import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { MEMORY_TYPES, STATES } from "../../../src/memory/vocabulary.ts";
import { Badge, Empty, Loaded, Pager, Search } from "../parts/basics.tsx";
import { Facts } from "../parts/dossier.tsx";
import { AddDialog } from "../parts/editors.tsx";
import { RuleDialog } from "../parts/rule-dialog.tsx";
import { Wording } from "../parts/text.tsx";
import { Threads } from "../parts/threads.tsx";
import { useView } from "../project.ts";
import { address, Link, navigate, type Route, withQuery } from "../router.tsx";

export function MemoriesPage({ query: { q = "", state = "active", type = "", page } }: Route): JSX.Element {
  const answer = useView("memories", { q, state, type, page });
  const [adding, setAdding] = useState<"memory" | "rule">();
  const filter = (name: string) => (event: Event & { currentTarget: { value: string } }) =>
    navigate(withQuery({ [name]: event.currentTarget.value, page: undefined }), { replace: true });
  const isFiltered = q !== "" || type !== "" || state !== "active";

  return (
    <div class="stack narrow">
      <h1 class="unseen">Memories</h1>
      <div class="toolbar">
        <Search of="memories" by="word or id" q={q} />
        <select aria-label="State" value={state} onChange={filter("state")}>
          {STATES.map((one) => (
            <option key={one}>{one}</option>
          ))}
          <option value="all">any state</option>
        </select>
        <select aria-label="Type" value={type} onChange={filter("type")}>
          <option value="">any type</option>
          {MEMORY_TYPES.map((one) => (
            <option key={one}>{one}</option>
          ))}
        </select>
        <button type="button" onClick={() => setAdding("rule")}>
          House rule
        </button>
        <button type="button" class="primary" onClick={() => setAdding("memory")}>
          Add memory
        </button>
      </div>
      <Loaded from={answer}>
        {(found) => (
          <>
            {found.packed && (
              <Link to={address("packs", found.packed.id)}>
                {found.packed.id} is a lesson of the pack {found.packed.pack}
              </Link>
            )}
            {found.items.length > 0 ? (
              <ul class="rows boxed" aria-label="Memories">
                {found.items.map((memory) => (
                  <li key={memory.id} class="split">
                    <Link to={address("memories", memory.id)} class="row">
                      <Wording text={memory.content} />
                      <Facts memory={memory} />
                    </Link>
                    {state !== memory.state && <Badge>{memory.state}</Badge>}
                  </li>
                ))}
              </ul>
            ) : (
              !found.packed && (
                <Empty title={isFiltered ? "Nothing matches" : "No active memories yet"}>
                  {isFiltered
                    ? "Try other words, or any state."
                    : "Approve a proposal under Review, or add a memory of your own."}
                </Empty>
              )
            )}
            <Pager of={found} />
            <Threads open={found.threads} />
          </>
        )}
      </Loaded>
      {adding === "memory" && <AddDialog onClose={() => setAdding(undefined)} />}
      {adding === "rule" && <RuleDialog onClose={() => setAdding(undefined)} />}
    </div>
  );
}
