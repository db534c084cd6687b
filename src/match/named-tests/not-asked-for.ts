import type { NamedTest } from "./named-test.ts";

export const notAskedFor: NamedTest = {
  says: "it was typed without `-i`",
  run: ({ step }) => step?.argv.every((word) => !/^(?:-[a-zA-Z]*i|--interactive)/.test(word)) ?? false,
};
