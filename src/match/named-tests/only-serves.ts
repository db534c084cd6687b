import { isInspection } from "../../shell/roles.ts";
import { type NamedTest, ofFailure } from "./named-test.ts";

const IN_BACKGROUND = /[^&>|]&(?:[\s)]|$)/;

export const onlyServes: NamedTest = {
  says: "what hung is no gate and shows no log, and the line puts nothing in the background",
  run: ofFailure(({ subject, steps, gates, failure }) => {
    const hung = steps[failure.step ?? -1];
    if (!hung || isInspection(hung) || hung.argv.includes("logs")) return false;
    return !gates.some(({ step }) => step === failure.step) && !IN_BACKGROUND.test(subject);
  }),
};
