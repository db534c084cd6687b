import { systemClock } from "../store/clock.ts";
import { EvidenceLog, KEPT_OUTPUTS, type Level } from "../store/evidence.ts";
import { storeHome } from "../store/home.ts";
import { type Project, Projects } from "../store/projects.ts";
import { Recent } from "../store/recent.ts";
import { type LogMessage, reportLine } from "./log.ts";

type Log = (component: string, messageOrError: unknown, context?: Record<string, unknown>) => void;

/** Writes to a project's redacted log. No method throws. */
export interface Harden {
  info: Log;
  warn: Log;
  /** Also counts towards an error class, as `hardwon errors` lists them. */
  error: Log;
  /** Runs `work` and gives its result. What it throws or rejects with is logged, and the result is then `undefined`. */
  guard<T>(component: string, work: () => Promise<T>): Promise<T | undefined>;
  guard<T>(component: string, work: () => T): T | undefined;
  /** The same for another project than the current directory's, as a plugin in a host's server needs. */
  in(directory: string): Harden;
}

type Reporter = (project: Project, report: LogMessage) => void;

/** Gives a function that writes reports, and throws if it cannot. */
export function reporter(): Reporter {
  const counts = new Recent<number>();
  return ({ root, folder }, report) => {
    const line = reportLine(report, root);
    const key = `${folder} ${line.fingerprint}`;
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    const log = new EvidenceLog(folder, systemClock);
    log.add(
      systemClock.now(),
      line.fingerprint && count > KEPT_OUTPUTS ? { ...line, excerpt: undefined, context: undefined } : line,
    );
    log.flush();
  };
}

/** `in` passes `write` on, so that an error is counted across all the loggers made from one. */
export function createHarden(directory?: string, write: Reporter = reporter()): Harden {
  const log =
    (level: Level): Log =>
    (component, what, context) => {
      try {
        write(new Projects(storeHome(process.env)).open(directory ?? process.cwd(), { create: true }), {
          level,
          component,
          what,
          context,
        });
      } catch {
        // A logger that throws takes down the program that it was meant to watch. `hardwon status` names the cause.
      }
    };
  const error = log("error");

  function guard(component: string, work: () => unknown): unknown {
    try {
      const result = work();
      const isThenable = typeof (result as PromiseLike<unknown> | undefined)?.then === "function";
      return isThenable ? Promise.resolve(result).catch((thrown) => error(component, thrown)) : result;
    } catch (thrown) {
      return error(component, thrown);
    }
  }

  return {
    info: log("info"),
    warn: log("warn"),
    error,
    guard: guard as Harden["guard"],
    in: (other) => createHarden(other, write),
  };
}
