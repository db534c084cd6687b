import { oneLine, shorten } from "../prompt/words.ts";
import { clean, clip } from "../read/index.ts";
import { redact } from "../redact/secrets.ts";
import { parseJson } from "../store/files.ts";
import type { Headless, HeadlessEvent } from "./headless.ts";

const MAX_QUOTED = 300;
const KEPT_STDERR_LINES = 40;

/** A host's words, fit for a message or a log. */
export const quotable = (text: string): string => shorten(oneLine(redact(clean(clip(text)))), MAX_QUOTED);

/** From the first line that speaks of a failure, or else the last line, which is often only the end of a trace. */
function causeIn(stderr: string[]): string {
  return stderr.slice(stderr.findIndex((line) => /error|fail/i.test(line))).join("\n");
}

/** What one headless run has printed so far. */
export class HeadlessOutput {
  /** The last thing that the model said. */
  answer = "";
  usd: number | undefined;
  session: string | undefined;
  spoke = false;
  #error: string | undefined;
  #stderr: string[] = [];
  readonly #host: Headless;
  readonly #read: ReturnType<Headless["reader"]>;

  constructor(host: Headless, cwd: string) {
    this.#host = host;
    this.#read = host.reader(cwd);
  }

  /** Takes in one line, and gives what it told. */
  take(line: string, stream: string): HeadlessEvent[] {
    if (stream === "stdout") this.spoke = true;
    else if (line.trim()) this.#stderr = [...this.#stderr, clip(line)].slice(-KEPT_STDERR_LINES);
    const events = stream === "stdout" ? this.#read(parseJson(line)) : (this.#host.logged?.(line) ?? []);
    for (const event of events) {
      if (event.type === "cost") this.usd = (this.usd ?? 0) + event.usd;
      else if (event.type === "session") this.session ??= event.id;
      else if (event.type === "error" && event.text.trim()) this.#error = event.text;
      else if (event.type === "text" && event.text.trim()) [this.answer, this.#error] = [event.text, undefined];
    }
    return events;
  }

  /** Why the run failed, if it did. */
  failure(exit: number | null): string | undefined {
    const error = this.#error ?? (exit === 0 ? undefined : `exit ${exit}: ${causeIn(this.#stderr)}`);
    return error && quotable(error);
  }
}
