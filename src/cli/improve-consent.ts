import { join } from "node:path";
import { createInterface } from "node:readline/promises";
import type { ProjectStore } from "../runtime/project-store.ts";
import { shortHash } from "../store/hash.ts";
import { JsonFolder } from "../store/json-folder.ts";
import { Refusal } from "../store/refusal.ts";
import type { Context } from "./context.ts";
import { harmless, warn, write } from "./print.ts";

const TYPE_AHEAD_MS = 100;

export const canAsk = (context: Context): boolean =>
  Boolean(process.stdin.isTTY && process.stdout.isTTY) && !context.json && !context.inAgentShell;

/** The person's answer, or `undefined` if they give none or there is nobody to ask. */
export async function confirm(context: Context, question: string): Promise<boolean | undefined> {
  if (!canAsk(context)) return undefined;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl-C and Ctrl-D close the prompt, and decide nothing.
  const closed = new Promise<undefined>((resolve) => terminal.once("close", () => resolve(undefined)));
  // A line that was typed during a long run is no answer to a diff that has only now been shown.
  const asked = Bun.sleep(TYPE_AHEAD_MS).then(() => terminal.question(`${question} [y/N] `));
  const answer = await Promise.race([asked.catch(() => undefined), closed]);
  terminal.close();
  if (answer === undefined) write("\n");
  return answer === undefined ? undefined : /^y(?:es)?$/i.test(answer.trim());
}

export interface VerifierOptions {
  verifier?: string;
  trust?: boolean;
  yes?: boolean;
}

/** The command that judges a probe. One that comes with the repository is confirmed first, and again when it changes. */
export async function chooseVerifier(
  context: Context,
  { settings, project }: ProjectStore,
  { verifier, trust, yes }: VerifierOptions,
): Promise<string> {
  const offered = settings.repositoryVerifier;
  const own = verifier ?? (offered === undefined ? settings.improve.verifier : undefined);
  if (own) return own;
  if (!offered)
    throw new Refusal(
      "invalid",
      'There is no verifier. Give --verifier "npm test", or set improve.verifier in the settings.',
    );
  const trusted = new JsonFolder<string>(join(project.folder, "upkeep"));
  if (trusted.read("verifier") === shortHash(offered)) return offered;
  const said = `.hardwon/config.json names the verifier ${JSON.stringify(offered)}`;
  if (trust || yes) {
    context.requirePerson();
    warn(`${said}, which is now trusted`);
  } else if (!(await confirm(context, `${harmless(said)}. It will run on this machine. Trust it?`))) {
    throw new Refusal("invalid", `${said}, which you have not confirmed. Read it, then add --trust.`);
  }
  trusted.write("verifier", shortHash(offered));
  return offered;
}
