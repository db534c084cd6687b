import type { Command } from "../../shell/command.ts";
import { isWork } from "../../shell/steps.ts";
import { isAssignment } from "../../shell/words.ts";
import { changesEnvironment } from "../unsettled.ts";
import type { NamedTest } from "./named-test.ts";

/** An agent that prepares a command in its own way has chosen how it is to run. */
export const unprepared: NamedTest = {
  says: "nothing in the line has prepared for it or given it a variable",
  run({ call, step, front }) {
    if (!("sites" in call) || front.some(({ value }) => isAssignment(value))) return false;
    const commands = call.sites.map(({ command }) => command);
    const earlier = commands.slice(0, commands.indexOf(step as Command));
    return !earlier.some((command) => changesEnvironment(command) || (isWork(command) && !command.filter));
  },
};
