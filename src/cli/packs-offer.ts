import { join } from "node:path";
import { lookFromHere } from "../hosts/look/here.ts";
import { listPacks } from "../lessons/packs/list.ts";
import { arePacksChosen } from "../lessons/packs/switches.ts";
import { tryPacks, withTrial } from "../lessons/packs/trial.ts";
import { packNames } from "../match/packs/index.ts";
import { JsonFolder } from "../store/json-folder.ts";
import type { Project } from "../store/projects.ts";
import { messageOf } from "../store/refusal.ts";
import { canAsk, confirm } from "./asking.ts";
import type { Context } from "./context.ts";
import { switchAndTell } from "./packs.ts";
import { historyLine, packTable } from "./packs-text.ts";
import { bold, warn } from "./print.ts";

const ABOUT = "Packs of built-in lessons answer common errors the first time that they strike.";

async function offer(context: Context, project: Project, only?: string[]): Promise<boolean> {
  // A "no" is no switch: disabling would also silence the built-in lessons that were approved as drafts.
  const declined = new JsonFolder<boolean>(join(context.home, "declined"));
  using store = context.storeOf(project);
  if (arePacksChosen(store) || declined.read("packs")) return false;
  const say = (...lines: string[]): void => context.print(undefined, () => lines);
  const command = bold(context.suggest("lessons enable --all"));
  if (!canAsk(context)) {
    say(`${ABOUT} To switch them on: ${command}`);
    return false;
  }
  if (!only) {
    const trial = tryPacks(store, lookFromHere(project.root));
    const packs = withTrial(listPacks(store), trial);
    say("", ABOUT, ...packTable(packs), ...(trial.failures > 0 ? [historyLine(packs, trial.failures)] : []));
  }
  const answer = await confirm(context, "Enable them for this machine? They only give hints.");
  if (answer === false) declined.write("packs", true);
  if (answer) switchAndTell(context, only ?? packNames(), "enabled");
  else if (!only) say(`To switch them on later: ${command}`);
  return Boolean(answer);
}

/** Offers the packs, or `only` some that have just been named, until a person has decided. True if they were enabled. It never throws. */
export async function offerPacks(context: Context, project?: Project, only?: string[]): Promise<boolean> {
  try {
    return !context.json && (await offer(context, project ?? context.project("read"), only));
  } catch (error) {
    warn(`the packs stay as they are: ${messageOf(error)}`);
    return false;
  }
}
