import { type NamedTest, ofFailure } from "./named-test.ts";

const WINDOWS_PATH = /(?<=^|\s)[A-Za-z]:\\[\w.\\-]{3,}/g;

export const backslashesLost: NamedTest = {
  says: "the output shows a Windows path of the line without its backslashes",
  run: ofFailure(({ subject }, output) =>
    [...subject.matchAll(WINDOWS_PATH)].some(([path]) => output.includes(path.replaceAll("\\", ""))),
  ),
};
