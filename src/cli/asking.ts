import { createInterface } from "node:readline/promises";
import type { Context } from "./context.ts";
import { terminalSafe, write } from "./print.ts";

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
  const asked = Bun.sleep(TYPE_AHEAD_MS).then(() => terminal.question(terminalSafe(`${question} [y/N] `)));
  const answer = await Promise.race([asked.catch(() => undefined), closed]);
  terminal.close();
  if (answer === undefined) write("\n");
  return answer === undefined ? undefined : /^y(?:es)?$/i.test(answer.trim());
}
