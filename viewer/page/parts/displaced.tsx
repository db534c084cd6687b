import type { JSX } from "preact";
import type { Memory } from "../../../src/memory/memory.ts";
import type { Case } from "../../server/views.ts";
import { address, Link } from "../router.tsx";
import { Card } from "./basics.tsx";
import { Diff, Wording } from "./text.tsx";

const labelsOf = ({ type, scope, tags, lesson, prevents }: Memory): Record<string, string> => ({
  Type: type,
  Scope: scope,
  Tags: tags.join(", "),
  Program: lesson?.when?.program ?? "",
  Words: lesson?.when?.words?.join(" ") ?? "",
  Delivery: prevents?.how ?? (lesson ? "hint" : ""),
});

/** All that differs between two versions, and not only their text. */
export function Difference({ before, after }: { before: Memory; after: Memory }): JSX.Element {
  const [was, is] = [labelsOf(before), labelsOf(after)];
  const changed = Object.keys(is).filter((name) => was[name] !== is[name]);
  return (
    <>
      <Diff before={before.content} after={after.content} />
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

export function Replaced({
  title,
  memories,
  linked,
}: {
  title: string;
  memories: Memory[];
  linked?: boolean;
}): JSX.Element | null {
  if (memories.length === 0) return null;
  return (
    <Card title={title}>
      <ul class="rows">
        {memories.map(({ id, content }) => (
          <li key={id}>
            {linked ? (
              <Link to={address("memories", id)}>
                <Wording text={content} />
              </Link>
            ) : (
              <Wording text={content} />
            )}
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
      {forgets ? (
        outdated && <Replaced title="The newer version" memories={displaced} linked />
      ) : (
        <Replaced title="It also replaces" memories={others} />
      )}
    </>
  );
}
