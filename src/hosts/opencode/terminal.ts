import type * as OpenTui from "@opentui/solid";
import type { createSignal } from "solid-js";
import { spelledOut } from "../../prompt/invisible.ts";
import type { Card, CardAnswer, CardLine, CardTone } from "../../runtime/review/card.ts";
import type { Dialogs } from "../../runtime/review/flow.ts";
import { Pager } from "../../runtime/review/pager.ts";
import { messageOf } from "../../store/refusal.ts";
import { AGENT_MARKER } from "../signs-of-life.ts";
import { Desk, FOOTER_MS, poll } from "../terminal/desk.ts";

export type Solid = typeof OpenTui & { createSignal: typeof createSignal };

type Key = { name?: string; ctrl?: boolean; meta?: boolean; shift?: boolean };
type Emitter<Event> = Record<"on" | "off", (name: string, listener: (event: Event) => void) => unknown>;
export type Renderer = Emitter<unknown> & { width: number; height: number; keyInput: Emitter<Key> };

/** Where the terminal UIs of the two opencodes differ. */
interface TerminalHost extends Pick<Dialogs, "say"> {
  renderer: Renderer;
  directory(): string;
  colour(tone: CardTone): unknown;
  /** Opens a dialog of the size that the host calls large. */
  show(render: () => object, onClose: () => void): void;
  hide(): void;
  alert(title: string, message: string): void;
  /** Given if the server's plugin cannot say that a lesson acted. Tells whether a session is on screen. */
  isShown?(session: string): boolean;
}

export const COMMAND_TITLE = "Review hardwon's drafts, or show its status";
const EDIT_TITLE = "Reword the draft. Enter saves, Ctrl+J starts a line, and Escape cancels.";

/** A large dialog is this wide at most, and starts a quarter of the way down. */
const DIALOG_COLUMNS = 88;
const PADDING = 2;
const BOLD = 1;
const ACTED_MS = 1000;

/** `/hardwon` and the footer's count, in either opencode. */
export class Terminal {
  readonly #host: TerminalHost;
  readonly #solid: Solid;
  readonly #footer: [() => string, (text: string) => void];
  readonly #stops: (() => void)[];
  #latest: Desk | undefined;
  #isReviewing = false;

  constructor(host: TerminalHost, solid: Solid) {
    this.#host = host;
    this.#solid = solid;
    this.#footer = solid.createSignal("");
    this.#stops = [poll(FOOTER_MS, () => this.#count())];
    const { isShown, say } = host;
    if (!isShown) return;
    const tell = (): void => {
      const lines = this.#desk().acted(isShown);
      if (lines.length > 0) say(lines.slice(-3).join("\n"), "info");
    };
    this.#stops.push(poll(ACTED_MS, tell));
  }

  /** The element for a slot in the footer. */
  footer(): object {
    const element = this.#text("dim", this.#footer[0]);
    this.#solid.setProp(element, "flexShrink", 0);
    return element;
  }

  /** Reviews what waits. With nothing, or with the argument `status`, it shows the status. */
  async run(argument = ""): Promise<void> {
    const { say, alert } = this.#host;
    try {
      if (argument.trim() !== "status" && (await this.#review())) return;
      const { statusInHost } = await import("../status/read.ts");
      alert("hardwon", statusInHost(this.#desk().directory).text);
    } catch (error) {
      say(spelledOut(messageOf(error)), "warning");
    }
  }

  close(): void {
    for (const stop of this.#stops) stop();
  }

  async #review(): Promise<boolean> {
    const { say, hide } = this.#host;
    if (process.env[AGENT_MARKER]) throw new Error("An agent started this terminal, and only a person may approve.");
    if (this.#isReviewing) return true;
    this.#isReviewing = true;
    const hadDrafts = await this.#desk().review({
      ask: (card) => this.#ask(card),
      edit: (text) => this.#edit(text),
      say,
    });
    this.#isReviewing = false;
    hide();
    this.#count();
    return hadDrafts;
  }

  #desk(): Desk {
    const directory = this.#host.directory() || process.cwd();
    if (this.#latest?.directory !== directory) this.#latest = new Desk(directory);
    return this.#latest;
  }

  #count(): void {
    this.#footer[1](this.#desk().footer());
  }

  #text(tone: CardTone, content: () => string): object {
    const { createElement, setProp, insert } = this.#solid;
    const element = createElement("text");
    setProp(element, "fg", this.#host.colour(tone));
    if (tone === "bold") setProp(element, "attributes", BOLD);
    insert(element, content);
    return element;
  }

  /** How many rows a large dialog has room for. */
  #height(): number {
    return Math.floor(this.#host.renderer.height * 0.75) - 3;
  }

  #box(children: () => object[]): object {
    const { createElement, setProp, insert } = this.#solid;
    const box = createElement("box");
    for (const side of ["paddingLeft", "paddingRight"]) setProp(box, side, PADDING);
    setProp(box, "paddingBottom", 1);
    insert(box, children);
    return box;
  }

  /** The hosts' own prompts are too low for a lesson's YAML: opencode 2's shows one line. */
  #edit(initialValue: string): Promise<string | undefined> {
    const { createElement, setProp } = this.#solid;
    const { promise, resolve } = Promise.withResolvers<string | undefined>();
    const render = (): object => {
      const area = createElement("textarea") as { plainText: string; isDestroyed: boolean; focus(): void };
      const [colour, onSubmit] = [this.#host.colour("plain"), (): void => resolve(area.plainText)];
      const props = { initialValue, onSubmit, height: this.#height() - 1, textColor: colour, focusedTextColor: colour };
      for (const [name, value] of Object.entries(props)) setProp(area, name, value);
      // A dialog takes the focus away as it opens.
      setTimeout(() => area.isDestroyed || area.focus(), 1);
      const children = [this.#text("bold", () => EDIT_TITLE), area];
      return this.#box(() => children);
    };
    this.#host.show(render, () => resolve(undefined));
    return promise;
  }

  #ask(card: Card): Promise<CardAnswer> {
    const { renderer, show } = this.#host;
    const { createSignal } = this.#solid;
    const { promise, resolve } = Promise.withResolvers<CardAnswer>();
    const [rows, setRows] = createSignal<CardLine[]>([]);
    const redraw = (): void => {
      const columns = Math.min(DIALOG_COLUMNS, renderer.width - 2) - 2 * PADDING;
      setRows(pager.rows(columns, this.#height()));
    };
    const pager = new Pager(card, { redraw, done: resolve });
    const onKey = ({ name = "", ctrl, meta, shift }: Key): void => pager.press(ctrl || meta || shift ? "" : name);
    const onPaste = (): void => pager.press("");
    const listen = (turn: "on" | "off"): void => {
      renderer.keyInput[turn]("keypress", onKey);
      renderer.keyInput[turn]("paste", onPaste);
      renderer[turn]("resize", redraw);
    };
    const render = (): object => this.#box(() => rows().map(({ text, tone }) => this.#text(tone, () => text || " ")));
    // Escape closes it, and so does any other dialog that takes its place.
    show(render, () => resolve("quit"));
    redraw();
    listen("on");
    return promise.finally(() => {
      listen("off");
      pager.close();
    });
  }
}
