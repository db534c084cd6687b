import { commandsOf } from "../call.ts";
import type { NamedTest } from "./named-test.ts";

export const pathConverted: NamedTest = {
  says: "an argument starts with <typed>",
  run: ({ call, names: { typed = "" } }) =>
    "failure" in call &&
    commandsOf(call).some(({ argv }) =>
      argv.slice(1).some((word) => word.startsWith(typed) || word.includes(`=${typed}`)),
    ),
};
