import { createPrompt, ExitPromptError, useEffect, useKeypress, useMemo, useState } from "@inquirer/core";
import type { Command } from "commander";
import { count } from "../prompt/words.ts";
import type { Card, CardAnswer, CardTone } from "../runtime/review/card.ts";
import { type Dialogs, review } from "../runtime/review/flow.ts";
import { Pager } from "../runtime/review/pager.ts";
import { waitingCount } from "../runtime/upkeep.ts";
import { Refusal } from "../store/refusal.ts";
import { canAsk } from "./asking.ts";
import { type Context, subcommand } from "./context.ts";
import { inEditor } from "./editor.ts";
import { bold, dim, markPastes, terminalSafe, write, yellow } from "./print.ts";

const PAINT: Record<CardTone, (text: string) => string> = { plain: String, bold, dim, warning: yellow };
/** Rows left for what was said about the draft before. */
const SPARE_ROWS = 3;

const cardPrompt = createPrompt<CardAnswer, { card: Card }>(({ card }, done) => {
  const [, setFrame] = useState({});
  const redraw = (): void => setFrame({});
  const pager = useMemo(() => new Pager(card, { redraw, done }), []);
  useEffect(() => {
    markPastes(true);
    process.stdout.on("resize", redraw);
    return () => {
      markPastes(false);
      process.stdout.off("resize", redraw);
      pager.close();
    };
  }, []);
  useKeypress((key, line) => {
    const { name = "", ctrl, shift, meta } = key as typeof key & { meta?: boolean };
    line.clearLine(0);
    if (name === "escape") done("quit");
    else pager.press(ctrl || shift || meta ? "" : name);
  });
  const rows = pager.rows((process.stdout.columns || 80) - 1, (process.stdout.rows || 24) - SPARE_ROWS);
  return terminalSafe(rows.map(({ text, tone }) => PAINT[tone](text)).join("\n"));
});

const dialogs: Dialogs = {
  ask: (card) =>
    cardPrompt({ card }, { clearPromptOnDone: true }).catch((error) => {
      // Ctrl-C and Ctrl-D.
      if (error instanceof ExitPromptError) return "quit";
      throw error;
    }),
  edit: async (text, extension) => inEditor(text, extension),
  say: (line, level) => write(`${level === "warning" ? yellow(line) : line}\n`),
};

export function addReviewCommand(program: Command, context: Context): void {
  subcommand(program, "review", "approve, edit or reject the drafts, one key each", "review").action(async () => {
    context.requirePerson();
    if (!canAsk(context)) {
      const instead = context.suggest("memory list --state proposed");
      throw new Refusal("invalid", `Review needs a terminal, and gives no JSON. In a script, start from: ${instead}`);
    }
    using store = context.open();
    // Ends the line on which the terminal has echoed what was typed ahead.
    write("\n");
    await review(store, dialogs, (...words) => context.suggest(words));
    const left = waitingCount(store.memories);
    write(left > 0 ? `${count(left, "draft")} still waiting.\n` : "Nothing waits for review.\n");
  });
}
