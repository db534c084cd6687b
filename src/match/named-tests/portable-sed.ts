import type { NamedTest } from "./named-test.ts";

/** What BSD sed would read otherwise than GNU sed, and silently: `\s`, `\+`, `\n`, the address `0,`, or a script in a variable. */
const MAY_DIFFER = /\\[A-Za-z+?|<>`']|^0,|\$[\w{(]{2}/;

export const portableSed: NamedTest = {
  says: "BSD sed reads the script as GNU sed does",
  run: ({ step }) => step?.argv.every((word) => !MAY_DIFFER.test(word)) ?? false,
};
