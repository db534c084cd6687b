import { type NamedTest, ofFailure } from "./named-test.ts";

const IN_TEXT = /\b(?:gh|glab|git commit|rg|grep) [^`]{0,2000}"[^"`]{0,2000}`/;

export const backticksInText: NamedTest = {
  says: "a message or a search pattern has a backtick inside double quotes",
  run: ofFailure(({ subject }) => IN_TEXT.test(subject)),
};
