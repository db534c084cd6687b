import { isInspection } from "../../shell/roles.ts";
import { type NamedTest, ofFailure } from "./named-test.ts";

const IN_BACKGROUND = /[^&>|]&(?:[\s)]|$)/;

const READS_SCHEMA = /\.(?:schema|tables)\b|\btable_info\b|\\d[t+]?\s|\binformation_schema\b/i;

export const PROGRAM_TESTS: Record<string, NamedTest> = {
  "listens-now": {
    says: "<port> is open on loopback, and 127.0.0.1 was not tried",
    run: ({ call, names: { port = "" } }) =>
      "failure" in call &&
      !call.output?.includes(`127.0.0.1:${port}`) &&
      call.facts?.({ kind: "port", name: port, dir: call.dir ?? "." }) === true,
  },
  "only-serves": {
    says: "what hung is no gate and shows no log, and the line puts nothing in the background",
    run: ofFailure(({ subject, steps, gates, failure }) => {
      const hung = steps[failure.step ?? -1];
      if (!hung || isInspection(hung) || hung.argv.includes("logs")) return false;
      return !gates.some(({ step }) => step === failure.step) && !IN_BACKGROUND.test(subject);
    }),
  },
  "no-schema-read": {
    says: "the line does not read the schema, and the error suggests no name",
    run: ofFailure(({ subject }, output) => !READS_SCHEMA.test(subject) && !output.includes("Perhaps you meant")),
  },
  "not-asked-for": {
    says: "it was typed without `-i`",
    run: ({ step }) => step?.argv.every((word) => !/^(?:-[a-zA-Z]*i|--interactive)/.test(word)) ?? false,
  },
};
