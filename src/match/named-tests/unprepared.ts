import type { Command } from "../../shell/command.ts";
import { isWork } from "../../shell/steps.ts";
import { isAssignment } from "../../shell/words.ts";
import { changesEnvironment } from "../unsettled.ts";
import type { NamedTest, Tested } from "./named-test.ts";

const hasFallback = ({ call, step }: Tested): boolean =>
  Boolean((step as Command | undefined)?.handled) ||
  ("sites" in call && call.sites.some(({ command, isAsked }) => isAsked && command === step));

/** With `|| other` or an `if`, the agent has planned for the failure, and both commands could run if the first now got further. */
export const noFallback: NamedTest = {
  says: "the line has no fallback for it",
  run: (tested) => !hasFallback(tested),
};

/** An agent that prepares a command in its own way has chosen how it is to run. */
export const unprepared: NamedTest = {
  says: "nothing in the line has prepared for it, given it a variable or a fallback",
  run(tested) {
    const { call, step, front } = tested;
    if (!("sites" in call) || hasFallback(tested) || front.some(({ value }) => isAssignment(value))) return false;
    const commands = call.sites.map(({ command }) => command);
    const earlier = commands.slice(0, commands.indexOf(step as Command));
    return !earlier.some((command) => changesEnvironment(command) || (isWork(command) && !command.filter));
  },
};
