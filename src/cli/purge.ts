import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { count } from "../prompt/words.ts";
import { purge } from "../store/purge.ts";
import { decodeMarkingDamage, undamaged } from "../store/text.ts";
import { type Context, subcommand, UsageError } from "./context.ts";

const typedOnStdin = (): string => undamaged(decodeMarkingDamage(readFileSync(0)), "The input").replace(/\r?\n$/, "");

export function addPurgeCommand(program: Command, context: Context): void {
  subcommand(
    program,
    "purge <text>",
    "erase a leaked secret from every file in the store; - reads it from stdin",
    "purge hunter2-prod --yes",
  )
    .option("--yes", "do it; this cannot be undone")
    .action((text: string, { yes = false }: { yes?: boolean }) => {
      context.requirePerson();
      const secret = text === "-" ? typedOnStdin() : text;
      const purged = purge(context.home, secret, { apply: yes });
      const found = `${count(purged.occurrences, "occurrence")} in ${count(purged.files, "file")}`;
      if (!yes) throw new UsageError(`Nothing was changed. Add --yes to erase ${found}; it cannot be undone.`);
      context.print(
        purged,
        () => `Erased ${found}. The host's own history may still hold the secret, so replace it too.`,
      );
    });
}
