import { existsSync } from "node:fs";
import { spelledOut } from "../../prompt/invisible.ts";
import { actedLine, waitingLine } from "../../prompt/status-lines.ts";
import { ProjectStore, type StoreOptions, withStore } from "../../runtime/project-store.ts";
import { type Dialogs, review } from "../../runtime/review/flow.ts";
import { loadSettings } from "../../runtime/settings.ts";
import { waitingCount } from "../../runtime/upkeep.ts";
import { systemClock } from "../../store/clock.ts";
import { endOfEvidence, type Offsets, tailEvidence } from "../../store/evidence-tail.ts";
import { sizeOf } from "../../store/files.ts";
import { aliasTable, storeHome } from "../../store/home.ts";
import { type Project, Projects } from "../../store/projects.ts";
import { messageOf } from "../../store/refusal.ts";

const ACTED = new Map<string, Parameters<typeof actedLine>[0]>([
  ["hint_shown", "hint"],
  ["call_rewritten", "rewrite"],
  ["call_stopped", "stop"],
  ["finish_held", "hold"],
]);
/** More new evidence than this is the work of `learn`, and only its end is read. */
const TAIL_BYTES = 128 * 1024;

export const FOOTER_MS = 3000;

/** Works now and at intervals, since only the store knows what other processes did. Gives the function that stops it. */
export function poll(ms: number, work: () => void): () => void {
  function tick(): void {
    timer = setTimeout(tick, ms).unref();
    try {
      work();
    } catch {
      // What a timer throws would end the host. The plugin's hooks report a store that fails.
    }
  }
  let timer = setTimeout(tick).unref();
  return () => clearTimeout(timer);
}

/** What a host's terminal UI does with one directory's store. It holds no file open, and indexes a slice at a time. */
export class Desk {
  readonly directory: string;
  readonly #home = storeHome(process.env);
  #known: { project: Project; aliases: number; read: Offsets } | undefined;

  constructor(directory: string) {
    this.directory = directory;
  }

  /** The footer's text, which is empty if nothing waits. A store that fails is for `status` to report. */
  footer(): string {
    try {
      return withStore(this.#options(), ({ memories }) => waitingLine(waitingCount(memories)));
    } catch {
      return "";
    }
  }

  /** A line for each hint, rewrite, stop, refusal and hold in some sessions since the last call, whichever process made it. */
  acted(isShown: (session: string) => boolean): string[] {
    const { project, read } = this.#find();
    for (const [name, end] of endOfEvidence(project.folder))
      read.set(name, Math.max(read.get(name) ?? 0, end - TAIL_BYTES));
    return [...tailEvidence(project.folder, read)()].flatMap(({ ev, sid, memory, refused }) => {
      const how = ev === "call_stopped" && refused ? "refuse" : ACTED.get(ev);
      if (!how || !isShown(sid)) return [];
      return actedLine(how, withStore(this.#options(), ({ memories }) => memories.find(String(memory))?.content) ?? "");
    });
  }

  /** Gives false if nothing waits. It never throws. */
  async review(dialogs: Dialogs): Promise<boolean> {
    try {
      const store = new ProjectStore(this.#options());
      store.newSlice();
      return await review(store, dialogs).finally(() => store.close());
    } catch (error) {
      dialogs.say(spelledOut(messageOf(error)), "warning");
      return true;
    }
  }

  #options(): StoreOptions {
    const { project } = this.#find();
    const { settings } = loadSettings(process.env, project.root);
    return { home: this.#home, project, settings, clock: systemClock, hosted: true };
  }

  /** Finding a project may run git. One that the store does not know yet is looked for again when the store learns of any. */
  #find(): { project: Project; read: Offsets } {
    const [known, aliases] = [this.#known, sizeOf(aliasTable(this.#home))];
    if (known && (known.aliases === aliases || existsSync(known.project.folder))) return known;
    const project = new Projects(this.#home).open(this.directory, { create: false });
    this.#known = { project, aliases, read: known ? new Map() : endOfEvidence(project.folder) };
    return this.#known;
  }
}
