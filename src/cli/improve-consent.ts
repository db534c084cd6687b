import { join } from "node:path";
import type { ProjectStore } from "../runtime/project-store.ts";
import { shortHash } from "../store/hash.ts";
import { JsonFolder } from "../store/json-folder.ts";
import { Refusal } from "../store/refusal.ts";
import { confirm } from "./asking.ts";
import type { Context } from "./context.ts";
import { warn } from "./print.ts";

export interface VerifierOptions {
  verifier?: string;
  trust?: boolean;
  yes?: boolean;
}

/** The command that judges a probe, or "" if there is none. One that comes with the repository is confirmed first, and again when it changes. */
export async function chooseVerifier(
  context: Context,
  { settings, project }: ProjectStore,
  { verifier, trust, yes }: VerifierOptions,
): Promise<string> {
  const offered = settings.repositoryVerifier;
  const own = verifier ?? (offered === undefined ? settings.improve.verifier : undefined);
  if (own) return own;
  if (!offered) {
    warn('there is no verifier, so nothing checks that a probe did the task. To add one: --verifier "npm test"');
    return "";
  }
  const trusted = new JsonFolder<string>(join(project.folder, "upkeep"));
  if (trusted.read("verifier") === shortHash(offered)) return offered;
  const said = `.hardwon/config.json names the verifier ${JSON.stringify(offered)}`;
  if (trust || yes) {
    context.requirePerson();
    warn(`${said}, which is now trusted`);
  } else if (!(await confirm(context, `${said}. It will run on this machine. Trust it?`))) {
    throw new Refusal("invalid", `${said}, which you have not confirmed. Read it, then add --trust.`);
  }
  trusted.write("verifier", shortHash(offered));
  return offered;
}
