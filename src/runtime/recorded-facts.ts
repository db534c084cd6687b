import { commandsOf, hasFailed } from "../match/call.ts";
import {
  demandsOf,
  endsIn,
  type Facts,
  firstOf,
  inPackage,
  LISTINGS,
  type Listing,
  type Question,
  stated,
} from "../match/facts.ts";
import type { Needs } from "../match/form.ts";
import { foldersUp } from "../match/named-tests/project/places.ts";
import { shownBy } from "../match/shown.ts";
import { changesEnvironment, factsAt, isElsewhere } from "../match/unsettled.ts";
import { blamedStep } from "../read/blamed.ts";
import { isPowerShell, type ToolResult } from "../read/call.ts";
import type { Step } from "../read/index.ts";
import type { Reading } from "../read/reading.ts";
import { RAN_NOTHING } from "../read/verdict/testimony.ts";
import { isRooted, resolvePath } from "../shell/paths.ts";
import { isFlag, isInterpreter, isMove, programOf, wordsOf, wrapperKind, wrappersOf } from "../shell/steps.ts";
import { findTask } from "../shell/tasks.ts";
import { packagesNamedBy } from "../shell/workspaces.ts";
import { Recent } from "../store/recent.ts";

const MAX_FACTS = 5000;
/** npm and pnpm head a script with its package, near the start of the output. */
const BANNER = /^> (@?[\w./-]+)@[\w.-]* ([\w:.-]+)/gm;
const MAX_HEAD = 2000;

/** A project's history can be that of several machines. Where a call ran tells the systems apart. */
function systemAt(cwd: string): string | undefined {
  if (/^(?:[A-Za-z]:[\\/]|\/[a-z]\/Users\/)/.test(cwd)) return "windows";
  return cwd.startsWith("/Users/") ? "macos" : cwd.startsWith("/home/") ? "linux" : undefined;
}

/** Where a call ran, and through which host's tool. Two hosts on one machine can use different shells. */
type Origin = Pick<ToolResult, "cwd" | "tool">;

const keyOf = ({ cwd, tool }: Origin, { kind, name, dir }: Question): string =>
  [systemAt(cwd), kind, kind === "shell" ? tool : name, /^(?:script|package)$/.test(kind) ? dir : ""].join("\0");

/** The words that the call's own shell looked up as programs. */
function startedBy(step: Step): string[] {
  const layers = [...wrappersOf(step), step.argv];
  const launcher = layers.findIndex((layer) => wrapperKind(layer) !== "plain");
  return layers.slice(0, launcher === -1 ? undefined : launcher + 1).map(([program = ""]) => program);
}

/** The words of a command that passed which must have been paths. */
function pathsShownBy(step: Step): string[] {
  const [[first = "", ...rest], program] = [step.argv, programOf(step)];
  const operands = rest.filter((word) => !isFlag(word));
  if (first.includes("/")) return [first];
  if (isMove(step) || /^(?:cat|ls|head|tail|wc|nl|source|\.)$/.test(program))
    return operands.filter((word) => !/^\+?\d+$/.test(word));
  if (program === "sed" && rest[0] === "-n") return operands.slice(1).filter((word) => /\.\w+$/.test(word));
  return isInterpreter(step) ? rest.slice(0, 1).filter((word) => /^[\w./-]+\.\w+$/.test(word)) : [];
}

/** What recorded calls show of a machine that cannot be asked, as in `learn`, `backtest` and `replay`. */
export class RecordedFacts {
  /** With each fact, the command whose error showed it. */
  readonly #known = new Recent<{ holds: boolean; name: string; command?: string | undefined }>(MAX_FACTS);

  /** For each such command, the keys of those facts. */
  readonly #shownBy = new Recent<string[]>(MAX_FACTS);
  readonly #stated: Needs[] = [];

  /** What a scenario says of the machine comes before what its calls show, and the latest before the rest. */
  state(facts: Needs): void {
    this.#stated.unshift(facts);
  }

  at(origin: Origin): Facts {
    return firstOf(stated(...this.#stated), (question) => {
      const { kind, name } = question;
      if (kind === "os") return systemAt(origin.cwd) ? systemAt(origin.cwd) === name : undefined;
      if (kind === "shell" && isPowerShell(origin)) return name === "powershell";
      if (kind in LISTINGS) return this.#listed(origin, question);
      const known = this.#known.get(keyOf(origin, question));
      return known && (kind === "shell" ? known.name === name : known.holds);
    });
  }

  /** Only what has been seen, which is seldom all that there is. */
  #listed(origin: Origin, { kind, name, dir }: Question): string[] | undefined {
    const own = LISTINGS[kind as Listing];
    const names = [...this.#known].flatMap(([key, known]) => {
      const isListed = known.holds && (own !== "file" || endsIn(known.name, name));
      return isListed && key === keyOf(origin, { kind: own, name: known.name, dir }) ? known.name : [];
    });
    return names.length > 0 ? names : undefined;
  }

  observe(result: Reading, origin: Origin & Pick<ToolResult, "output">): void {
    const { steps, kind, subject, verdict, edit } = result;
    const files = verdict !== "PASS" ? [] : kind === "read" ? [subject] : (edit?.files ?? []);
    for (const name of [...files, result.dir ?? "."]) this.#notePath(origin, name);
    this.#notePackages(result, origin, origin.output.slice(0, MAX_HEAD));
    for (const step of commandsOf(result)) {
      const earlier = steps.slice(0, Math.max(steps.indexOf(step), 0));
      const isBare = (question: Question): boolean => factsAt(step, earlier, () => true)(question) === true;
      if (step.verdict === "PASS" || (step.heard && !result.failure && result.complaints))
        this.#passed(step, origin, isBare, earlier.some(changesEnvironment));
      if (!hasFailed(result) || step !== blamedStep(result)) continue;
      for (const {
        kind,
        names: [name = ""],
        wanted,
      } of demandsOf(shownBy(result))) {
        const question = { kind, name, dir: step.dir };
        // A program that a script did not find is missing from that script's PATH, and a port may open at any time.
        const isOwn = kind === "program" ? startedBy(step).includes(name) : kind !== "port";
        if (isOwn && isBare(question)) this.#note(origin, question, wanted, wordsOf(step).join(" "));
      }
    }
  }

  /** A call that passed as typed shows that the facts on which a lesson acted against it no longer hold. */
  forget(needs: Needs | undefined, origin: Origin, dir = "."): void {
    for (const { kind, names } of demandsOf(needs))
      for (const name of names) this.#known.delete(keyOf(origin, { kind, name, dir }));
  }

  /** Only the bare command passing as typed undoes what its error showed. */
  #passed(step: Step, origin: Origin, isBare: (question: Question) => boolean, isPrepared: boolean): void {
    const { dir, argv, env } = step;
    for (const name of startedBy(step)) {
      const question = { kind: "program", name, dir } as const;
      if (isBare(question) && !name.includes("/")) this.#note(origin, question, true);
    }
    if (!isElsewhere(dir) && !wrappersOf(step).some((layer) => wrapperKind(layer) === "confines")) {
      for (const path of pathsShownBy(step).filter((word) => !/^-|[*?${`]/.test(word)))
        this.#notePath(origin, resolvePath(dir, path));
      if (/^(?:rm|mv|git (?:rm|mv)) /.test(argv.join(" ")))
        for (const path of argv.slice(1).filter((word) => !isFlag(word)))
          this.#known.delete(keyOf(origin, { kind: "file", name: resolvePath(dir, path), dir }));
    }
    const task = findTask(argv);
    for (const name of task?.launcher && task.options.every((word) => word === "run") ? task.names : [])
      this.#note(origin, { kind: "script", name, dir }, true);
    const command = wordsOf(step).join(" ");
    if (env.length > 0 || isPrepared) return;
    for (const key of this.#shownBy.get(command) ?? [])
      if (this.#known.get(key)?.command === command) this.#known.delete(key);
  }

  /** A filter that selected something shows a package, and a script's banner both the package and the script. */
  #notePackages({ steps, failure }: Reading, origin: Origin, head: string): void {
    const note = (name: string, script?: string): void => {
      this.#note(origin, { kind: "package", name, dir: "." }, true);
      if (script) this.#note(origin, { kind: "script", name: script, dir: inPackage(name) }, true);
    };
    if (steps.some(({ argv }) => findTask(argv)?.space === "script"))
      for (const [, name = "", script] of head.matchAll(BANNER)) note(name, script);
    for (const step of steps.filter(({ verdict, heard }) => verdict === "PASS" || (heard && !failure)))
      for (const name of packagesNamedBy(step).filter((one) => /^@|^[^/]+$/.test(one)))
        if (!head.split("\n").some((line) => RAN_NOTHING.test(line)))
          note(
            name,
            findTask(step.argv)?.names.find((one) => one !== "exec"),
          );
  }

  /** A path shows the folders that it lies in. */
  #notePath(origin: Origin, path: string): void {
    for (const name of isRooted(path) ? [path] : foldersUp(path).slice(0, -1))
      this.#note(origin, { kind: "file", name, dir: "." }, true);
  }

  #note(origin: Origin, question: Question, holds: boolean, command?: string): void {
    const key = keyOf(origin, question);
    this.#known.set(key, { holds, name: question.name, command });
    if (command && question.kind !== "shell")
      this.#shownBy.set(command, [...new Set([...(this.#shownBy.get(command) ?? []), key])]);
  }
}
