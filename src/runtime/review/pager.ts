import { wrapAnsi } from "fast-wrap-ansi";
import { spelledOut } from "../../prompt/invisible.ts";
import { type Card, type CardAnswer, type CardLine, KEYS } from "./card.ts";
import { SteadyKeys } from "./steady-keys.ts";

interface Screen {
  redraw(): void;
  done(answer: CardAnswer): void;
}

const TOO_SOON = "Nothing was decided. Read, then press one key.";
const UNREAD = "Nothing was decided: there was more to read.";
const LEAST_COLUMNS = 10;

function wrapped(lines: CardLine[], columns: number): CardLine[] {
  return lines.flatMap(({ text, tone }) => {
    const indent = text.startsWith("  ") ? "  " : "";
    const safe = spelledOut(text.slice(indent.length)).replaceAll("\t", "    ");
    return wrapAnsi(safe, Math.max(columns, LEAST_COLUMNS) - indent.length, { hard: true, trim: false })
      .split("\n")
      .map((row) => ({ text: indent + row, tone }));
  });
}

/** A card on a screen of any size, and the keys that answer it. A terminal only draws its rows and passes keys on. */
export class Pager {
  readonly #card: Card;
  readonly #screen: Screen;
  readonly #keys = new SteadyKeys();
  #columns = 0;
  #top = 0;
  #page = 1;
  /** How many rows from the top have been on screen, and whether the whole proposal is among them. */
  #seen = 0;
  #isSeen = false;
  #remark = "";

  constructor(card: Card, screen: Screen) {
    this.#card = card;
    this.#screen = screen;
  }

  /** The rows to draw, with control and invisible characters spelled out. */
  rows(columns: number, height: number): CardLine[] {
    const { title, proposal, evidence, answers } = this.#card;
    const keys = answers.map((answer) => `[${KEYS[answer]}] ${answer}`).join("  ");
    const head = wrapped([{ text: title, tone: "bold" }], columns);
    const foot = wrapped([{ text: keys, tone: "bold" }], columns);
    const needed = wrapped(proposal, columns);
    const all = [...needed, ...wrapped(evidence, columns)];
    // Rows are counted anew at another width.
    if (columns !== this.#columns && !this.#isSeen) [this.#top, this.#seen] = [0, 0];
    this.#columns = columns;
    this.#page = Math.max(1, height - head.length - foot.length - 1);
    this.#top = Math.max(0, Math.min(this.#top, all.length - this.#page, this.#isSeen ? this.#top : this.#seen));
    const end = Math.min(this.#top + this.#page, all.length);
    if (!this.#isSeen && end > this.#seen) {
      this.#seen = end;
      this.#isSeen = end >= needed.length;
      this.#keys.startReading();
    }
    const more =
      all.length > this.#page ? `Lines ${this.#top + 1}-${end} of ${all.length}. Space, ↑ and ↓ scroll.` : "";
    const status = wrapped([{ text: this.#remark || more, tone: this.#remark ? "warning" : "dim" }], columns);
    return [...head, ...all.slice(this.#top, end), ...status.slice(0, 1), ...foot];
  }

  /** Takes a letter, a key's name, or anything else for other input, such as a paste. */
  press(key: string): void {
    const moves: Record<string, number> = { up: -1, k: -1, down: 1, j: 1, pageup: -this.#page };
    const move = key === "space" || key === "pagedown" ? this.#page : Object.hasOwn(moves, key) && moves[key];
    const answer = this.#card.answers.find((one) => KEYS[one] === key);
    const decides = answer !== "skip" && answer !== "undo" && answer !== "quit";
    this.#remark = "";
    if (move) {
      this.#keys.note();
      this.#top += move;
    } else if (!answer) {
      this.#keys.note();
      this.#keys.startReading();
    } else if (decides && !this.#isSeen) {
      this.#keys.note();
      this.#top += this.#page;
      this.#remark = UNREAD;
    } else if (!this.#keys.press(decides, () => this.#screen.done(answer))) this.#remark = TOO_SOON;
    this.#screen.redraw();
  }

  close(): void {
    this.#keys.close();
  }
}
