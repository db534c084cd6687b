import type { Hooks } from "../hooks/hooks.ts";
import type { Desk } from "../terminal/desk.ts";
import type { Answer, Request } from "./module.ts";
import { CALL_ID } from "./payload.ts";

/** The host refuses a question of about 2,000 characters. */
const PAGE = /.{1,1800}(?:\n|$)|.{1,1800}/gs;

/** A short terminal shows the end of a question, so what approving does goes last. */
function pagesOf(card: string): string[] {
  const parts = card.split(/\n(?=The lesson\n)/).reverse();
  return card.match(PAGE)?.length === 1 ? [parts.join("\n")] : parts.flatMap((part) => part.match(PAGE) ?? []);
}

/** `/hardwon`, a step at a time: each gives the next question, or the end. */
class Review {
  readonly #said: string[] = [];
  #reply: (answer: Answer) => void = () => {};
  #choose: (label: string | undefined) => void = () => {};

  async start(desk: Desk): Promise<Answer> {
    const { choiceDialogs } = await import("../../runtime/review/choices.ts");
    const dialogs = choiceDialogs({
      say: (line) => this.#said.push(line),
      choose: async (text, labels) => {
        const pages = pagesOf(text);
        for (const page of pages.slice(0, -1)) {
          const chosen = await this.#ask(page, ["Read on", "Skip"]);
          if (chosen !== "Read on") return chosen === "Skip" ? chosen : undefined;
        }
        return this.#ask(pages.at(-1) ?? "", labels);
      },
    });
    return this.#step(async () => this.#end(await desk.review(dialogs)));
  }

  answer(label: string | undefined): Promise<Answer> {
    return this.#step(() => this.#choose(label));
  }

  #ask(text: string, labels: string[]): Promise<string | undefined> {
    return new Promise((resolve) => {
      this.#choose = resolve;
      this.#reply({ text, labels });
    });
  }

  #end(hadDrafts: boolean): void {
    this.#reply({ text: hadDrafts ? "" : "Nothing waits for review." });
  }

  #step(begin: () => unknown): Promise<Answer> {
    return new Promise((resolve) => {
      this.#reply = (answer) => resolve({ ...answer, systemMessage: this.#said.splice(0).join("\n") || undefined });
      begin();
    });
  }
}

/** Answers the hooks module, a line of JSON for each, until the pipe is closed and empty. */
export async function serveModule(hooks: Hooks): Promise<void> {
  let review: Review | undefined;
  let desk: Desk | undefined;

  async function deskAt(directory: string): Promise<Desk> {
    if (desk?.directory !== directory) desk = new (await import("../terminal/desk.ts")).Desk(directory);
    return desk;
  }

  async function answer(request: Request): Promise<Answer | undefined> {
    if ("version" in request) return void hooks.setVersion(request.version);
    if ("tool" in request) return { text: hooks.tool(request.tool, request.input, { [CALL_ID]: request.call }) };
    if ("footer" in request) return { text: (await deskAt(request.footer)).footer() };
    if ("hook" in request) {
      const output = await hooks.output(request.hook);
      return typeof output === "string" ? { text: output } : output;
    }
    if (!("review" in request)) return review?.answer(request.chosen);
    review = new Review();
    return review.start(await deskAt(request.review));
  }

  process.on("exit", () => hooks.close());
  // What the host has sent still counts when it is gone, or tells this process to go.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => setTimeout(process.exit, 200));
  let unsent = "";
  for await (const line of console) {
    if (!line) continue;
    const request: Request = JSON.parse(line);
    const given = await answer(request);
    if (request.id || given?.systemMessage) unsent += `${JSON.stringify({ ...given, id: request.id })}\n`;
    if (!request.id) continue;
    await Bun.write(Bun.stdout, unsent).catch(() => {});
    unsent = "";
  }
}
