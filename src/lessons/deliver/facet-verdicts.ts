import { pendingCall } from "../../match/call.ts";
import { meets } from "../../match/conditions.ts";
import { cuesOfCall } from "../../match/cues.ts";
import { placeAt } from "../../match/examples.ts";
import { withFacets } from "../../match/facet.ts";
import type { Facts } from "../../match/facts.ts";
import { listOf } from "../../match/form.ts";
import type { DeclaredGate, Said, Step } from "../../read/index.ts";
import type { Reading } from "../../read/reading.ts";
import { redact } from "../../redact/secrets.ts";
import type { LessonStore } from "../store.ts";
import { approvedFacets, lookUp } from "./deliver.ts";

/** Asks the facets of the lessons whose `after` names a command, until one has a verdict. */
function saidOf(
  { memories }: LessonStore,
  { text, dir }: Step,
  { output = "", exit }: Reading,
  facts: Facts,
): Said | undefined {
  const call = pendingCall(text, placeAt(dir));
  const cues = cuesOfCall(call).map((cue) => cue.replace("before", "after"));
  for (const memory of lookUp(memories, cues, "", ["active"])) {
    const { after, if: needs } = memory.lesson.form;
    const isNamed = listOf(after).some((one) =>
      call.sites.some(({ command: step, words }) => one.command && meets(one, { call, step, words })),
    );
    if (!needs?.facet || !isNamed) continue;
    const ask = withFacets(facts, approvedFacets(memory), { command: text, output, exit, dir });
    const answer = ask({ kind: "verdict", name: needs.facet, dir });
    if (answer instanceof Object && "verdict" in answer) return { ...answer, error: redact(answer.error ?? "") };
  }
  return undefined;
}

/** The declared gates, with what a facet's `read` says of those that a call ran. Undefined if none says anything. */
export function withVerdicts(store: LessonStore, declared: DeclaredGate[], result: Reading, facts: Facts) {
  const gates = declared.map((gate): DeclaredGate => {
    const [run, again] = result.gates.filter(({ runner }) => runner === `declared:${gate.command}`);
    // Two runs in one line share their output.
    const step = run && !again && result.exit !== undefined ? result.steps[run.step] : undefined;
    return { ...gate, said: step && saidOf(store, step, result, facts) };
  });
  return gates.some(({ said }) => said) ? gates : undefined;
}
