import { type NamedTest, ofFailure } from "./named-test.ts";

const READS_SCHEMA = /\.(?:schema|tables)\b|\btable_info\b|\\d[t+]?\s|\binformation_schema\b/i;

export const noSchemaRead: NamedTest = {
  says: "the line does not read the schema, and the error suggests no name",
  run: ofFailure(({ subject }, output) => !READS_SCHEMA.test(subject) && !output.includes("Perhaps you meant")),
};
