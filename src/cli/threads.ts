import type { Command } from "commander";
import { unbroken } from "../prompt/words.ts";
import { closeThreads } from "../runtime/threads.ts";
import { type Context, subcommand } from "./context.ts";

export function addCloseCommand(memory: Command, context: Context): void {
  subcommand(
    memory,
    "close <key...>",
    "close open threads, which `memory recall` lists",
    "memory close t3f9a1c07b",
  ).action((keys: string[]) => {
    using store = context.openAsPerson();
    const closed = closeThreads(store, keys);
    context.print({ closed }, () => closed.map(({ key, text }) => `Closed ${key}: ${unbroken(text)}`));
  });
}
