import { join } from "node:path";
import type { Facts } from "../match/facts.ts";
import { withoutInvisible } from "../prompt/invisible.ts";
import { shorten, unbroken } from "../prompt/words.ts";
import { redact } from "../redact/secrets.ts";
import { JsonFolder } from "../store/json-folder.ts";
import type { Notice } from "./events.ts";
import type { ProjectStore } from "./project-store.ts";

/** The first time that a facet of a lesson failed. Adding the lesson again makes another memory, which has none. */
interface FacetFault {
  memory: string;
  name: string;
  reason: string;
  isTold?: true;
}

const MAX_REASON = 200;

const faultsIn = ({ project }: ProjectStore) => new JsonFolder<FacetFault>(join(project.folder, "facets"));

export const notingFaults =
  (store: ProjectStore, look: Facts): Facts =>
  (question) => {
    const [answer, memory] = [look(question), question.run?.memory];
    if (memory && answer instanceof Object && "fault" in answer && !faultsIn(store).read(memory)) {
      const reason = shorten(unbroken(withoutInvisible(redact(answer.fault))), MAX_REASON);
      faultsIn(store).write(memory, { memory, name: question.name, reason });
    }
    return answer;
  };

export const facetFaults = (store: ProjectStore): FacetFault[] =>
  faultsIn(store)
    .all()
    .filter(({ memory }) => store.memories.find(memory)?.state === "active");

export const facetProblem = ({ memory, name, reason }: FacetFault): string =>
  `The facet ${name} of ${memory} failed, so its lesson did not act: ${reason}. Mend it, and add the lesson again.`;

/** Each fault is told once. */
export function facetNotices(store: ProjectStore): Notice[] {
  return facetFaults(store)
    .filter(({ isTold }) => !isTold)
    .map((fault) => {
      faultsIn(store).write(fault.memory, { ...fault, isTold: true });
      return { topic: `facet ${fault.memory}`, text: facetProblem(fault), level: "warning" };
    });
}
