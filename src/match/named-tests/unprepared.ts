import type { Command } from "../../shell/command.ts";
import { isWork } from "../../shell/steps.ts";
import { isAssignment } from "../../shell/words.ts";
import { changesEnvironment } from "../unsettled.ts";
import { hasFallback, type NamedTest } from "./named-test.ts";

/** An agent that prepares a command in its own way has chosen how it is to run. */
export const unprepared: NamedTest = {
  says: "nothing in the line has prepared for it, given it a variable or a fallback",
  run({ call, step, front }) {
    if (!("sites" in call) || hasFallback(call, step) || front.some(({ value }) => isAssignment(value))) return false;
    const commands = call.sites.map(({ command }) => command);
    const earlier = commands.slice(0, commands.indexOf(step as Command));
    return !earlier.some((command) => changesEnvironment(command) || (isWork(command) && !command.filter));
  },
};

export const LINE_TESTS: Record<string, NamedTest> = {
  /** Behind a fallback, both commands could run if the first now got further. */
  "no-fallback": {
    says: "the line has no fallback for it",
    run: ({ call, step }) => !hasFallback(call, step),
  },
  unprepared: unprepared,
};
