import type { Card, CardAnswer, CardLine } from "../../runtime/review/card.ts";
import { Pager } from "../../runtime/review/pager.ts";
import { Desk, FOOTER_MS, poll } from "../terminal/desk.ts";
import type { PiContext, PiTui, Theme } from "./api.ts";

/** pi's own footer, and what was said about the draft before. */
const SPARE_ROWS = 8;

function painted({ text, tone }: CardLine, theme: Theme): string {
  if (tone === "bold") return theme.bold(text);
  return tone === "plain" ? text : theme.fg(tone === "dim" ? "muted" : tone, text);
}

function ask({ ui }: PiContext, { parseKey, wrapTextWithAnsi }: PiTui, card: Card): Promise<CardAnswer | undefined> {
  return ui.custom<CardAnswer>((tui, theme, _keys, done) => {
    const pager = new Pager(card, { redraw: () => tui.requestRender(), done });
    return {
      render: (width) =>
        pager
          .rows(width - 2, tui.terminal.rows - SPARE_ROWS)
          // pi ends at a row that is too wide by its own measure.
          .flatMap((row) => wrapTextWithAnsi(` ${painted(row, theme)}`, width)),
      handleInput(data) {
        const key = parseKey(data) ?? "";
        if (key === "escape" || key === "ctrl+c") done("quit");
        else pager.press(key.startsWith("page") ? key.toLowerCase() : key);
      },
      invalidate() {},
      dispose: () => pager.close(),
    };
  });
}

/** Gives false if nothing waits. */
export const review = (context: PiContext, tui: PiTui): Promise<boolean> =>
  new Desk(context.cwd).review({
    ask: async (card) => (await ask(context, tui, card)) ?? "quit",
    edit: (text) => context.ui.editor("Reword the draft", text),
    say: (line, level) => context.ui.notify(line, level),
  });

/** Keeps the count of drafts in the footer. Gives the function that stops it. */
export function keepFooter({ cwd, ui }: PiContext): () => void {
  const desk = new Desk(cwd);
  let shown = "";
  return poll(FOOTER_MS, () => {
    const text = desk.footer();
    if (text !== shown) ui.setStatus("hardwon", text || undefined);
    shown = text;
  });
}
