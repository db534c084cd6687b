import type { JSX } from "preact";
import type { Memory } from "../../../src/memory/memory.ts";
import type { MemoryWithYaml } from "../../server/lessons.ts";
import type { Case } from "../../server/views.ts";
import { address, Link } from "../router.tsx";
import { Card } from "./basics.tsx";
import { Diff, Wording } from "./text.tsx";

const labelsOf = ({ type, scope, tags, lesson, granted }: Memory): Record<string, string> => ({
  Type: type,
  Scope: scope,
  Tags: tags.join(", "),
  Delivery: granted ?? (lesson ? "hint" : ""),
});

/** All that differs between two versions, and not only their text. */
export function Difference({ before, after }: { before: MemoryWithYaml; after: MemoryWithYaml }): JSX.Element {
  const [was, is] = [labelsOf(before), labelsOf(after)];
  const changed = Object.keys(is).filter((name) => was[name] !== is[name]);
  // A lesson without a name of its own goes by its version's id, which is no change to it.
  const earlier = before.yaml?.replace(before.id, after.id) ?? before.content;
  return (
    <>
      <Diff before={earlier} after={after.yaml ?? after.content} />
      {changed.length > 0 && (
        <p class="facts labels">
          {changed.map((name) => (
            <span key={name}>{`${name}: ${was[name] || "none"} → ${is[name] || "none"}`}</span>
          ))}
        </p>
      )}
    </>
  );
}

export function Replaced({ title, memories }: { title: string; memories: Memory[] }): JSX.Element | null {
  if (memories.length === 0) return null;
  return (
    <Card title={title}>
      <ul class="rows">
        {memories.map(({ id, content }) => (
          <li key={id}>
            <Wording text={content} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

function outdatedWords({ forgets, displaced }: Case): string {
  const what = `The memory that it would ${forgets ? "forget" : "change"}`;
  if (displaced.length === 0)
    return `${what} has been withdrawn since. ${forgets ? "There is nothing left to forget." : "You can approve it as a new memory."}`;
  return `${what} has been changed since. ${forgets ? "To delete the newer version, open it below." : "It is shown against the newer version, which you can let it replace."}`;
}

/** What approving a proposal would take away. */
export function Displaced({ memory, reason }: { memory: Case; reason: string | undefined }): JSX.Element {
  const { displaced, outdated, obstacle, forgets, content } = memory;
  const [first, ...others] = displaced;
  return (
    <>
      {obstacle && <p class="banner warn">{outdated ? `This is outdated. ${outdatedWords(memory)}` : obstacle}</p>}
      {(forgets || first) && (
        <Card title={forgets ? "The agent asks to forget this" : "Proposed change"}>
          {first && !forgets ? (
            <Difference before={first} after={memory} />
          ) : (
            <Diff before={memory.target?.content ?? content} after="" />
          )}
          {reason && <p class="note">Reason: {reason}</p>}
        </Card>
      )}
      {!forgets && <Replaced title="It also replaces" memories={others} />}
      {forgets && outdated && first && (
        <Card title="The newer version">
          <p class="padded">
            <Link to={address("memories", first.id)}>
              <Wording text={first.content} />
            </Link>
          </p>
        </Card>
      )}
    </>
  );
}
