import { join } from "node:path";
import type { FoundHost } from "../hosts/find-headless.ts";
import type { HeadlessOptions } from "../hosts/headless.ts";
import { HeadlessOutput } from "../hosts/headless-output.ts";
import { runProcess } from "../hosts/processes.ts";
import { AGENT_MARKER } from "../hosts/signs-of-life.ts";
import { BudgetError } from "../prompt/budget.ts";
import { oneLine, shorten } from "../prompt/words.ts";
import type { ToolResult } from "../read/call.ts";
import { isAbout } from "../read/errors/about.ts";
import { clean, clip, isSetup } from "../read/index.ts";
import { type Reading, readResult } from "../read/reading.ts";
import { redact } from "../redact/secrets.ts";
import type { Settings } from "../runtime/settings.ts";
import { appendLines } from "../store/log.ts";
import { Refusal } from "../store/refusal.ts";
import { dollars, type ProbeSummary } from "./probe-summary.ts";
import type { RunLedger } from "./run-ledger.ts";
import type { Runs } from "./runs.ts";

/** Why a run ends early. */
export class Halt extends Error {
  override readonly name = "Halt";
  readonly outcome: "stopped" | "capped";

  constructor(outcome: Halt["outcome"], reason: string) {
    super(reason);
    this.outcome = outcome;
  }
}

interface HostRun {
  calls: Reading[];
  /** The last thing that the model said. */
  answer: string;
  error: string | undefined;
  usd: number;
  spoke: boolean;
}

interface ChildrenOptions {
  ledger: RunLedger;
  runs: Runs;
  host: FoundHost;
  settings: Settings;
  controller: AbortController;
}

const CENT = 0.01;
const MAX_LOGGED = 300;
const KEPT_OUTPUT = 64 * 1024;

/** Starts a run's children, counts what they spend, and keeps a log of each for `watch`. */
export class Children {
  /** How many run at once in the present stage. */
  together = 1;
  readonly #options: ChildrenOptions;
  /** What each running child may still spend unseen. */
  readonly #shares = new Map<string, number>();

  constructor(options: ChildrenOptions) {
    this.#options = options;
  }

  /** A host that dies before its first word is started once more: two that set up one new database at once collide. */
  async runHost(name: string, cwd: string, prompt: string, headless: HeadlessOptions): Promise<HostRun> {
    const first = await this.#startHost(name, cwd, prompt, headless);
    if (first.spoke || !first.error) return first;
    this.#log(name, `starting again after ${first.error}`);
    return this.#startHost(name, cwd, prompt, headless);
  }

  async #startHost(name: string, cwd: string, prompt: string, headless: HeadlessOptions): Promise<HostRun> {
    const { host, settings, ledger, controller } = this.#options;
    const free = [...this.#shares.values()].reduce((rest, one) => rest - one, settings.improve.maxUsd - ledger.usd);
    const share = Math.max(free / Math.max(this.together - this.#shares.size, 1), CENT);
    this.#shares.set(name, share);
    const { args, env } = host.command({ ...headless, maxUsd: share }, process.env);
    const output = new HeadlessOutput(host, cwd);
    const calls: Reading[] = [];
    const exit = await this.#run(name, [host.path, ...args], { cwd, env, input: prompt }, (line, stream) => {
      for (const event of output.take(line, stream)) {
        if (event.type === "cost") this.#spend(event.usd);
        else if (event.type === "result") {
          const call = readResult(event.result, cwd, settings.gates);
          calls.push(call);
          this.#log(name, `${call.tool} ${call.subject}: ${call.summary}`);
        } else if (event.type !== "session" && event.text.trim()) this.#log(name, event.text);
      }
    });
    this.#shares.delete(name);
    const [{ answer, usd = 0, spoke }, error] = [output, output.failure(exit)];
    // A child that was cut short says nothing of its instructions.
    if (host.tellsCostLate && error && usd >= share)
      controller.abort(new Halt("capped", `${name} spent its share of improve.maxUsd, which is ${dollars(share)}`));
    return { calls, answer, error, usd, spoke };
  }

  async runVerifier(name: string, cwd: string, command: string): Promise<ProbeSummary["verifier"]> {
    if (!command) return { verdict: "UNKNOWN", exit: null, excerpt: "" };
    const { settings } = this.#options;
    let output = "";
    const exit = await this.#run(name, ["sh", "-c", command], { cwd, env: {}, input: "" }, (line) => {
      output = output.length > 2 * KEPT_OUTPUT ? `${clip(output)}\n${line}\n` : `${output}${line}\n`;
    });
    const result: ToolResult = {
      call: name,
      tool: "verifier",
      action: { kind: "shell", command, exit },
      status: "done",
      output,
      started: 0,
      ended: 0,
      cwd,
    };
    const { failure, verdict: read, steps } = readResult(result, cwd, settings.gates);
    // Its exit code is the user's own definition of failure, even where the command would be an answer in a session.
    const verdict = exit ? "FAIL" : read;
    this.#log(name, `verifier: ${verdict}`);
    const lacksOwnWord =
      failure?.fault === "environment" && steps.some(({ argv }) => argv.some((word) => word === failure.subject));
    const lacksSetup = failure && steps.some((step) => isSetup(step) && isAbout(failure, step.argv[1] ?? ""));
    const couldNotStart =
      exit === 126 || exit === 127 || failure?.cause === "runtime-version" || lacksOwnWord || lacksSetup;
    return {
      verdict,
      exit,
      excerpt: failure?.excerpt ?? "",
      ...(couldNotStart && { unstarted: failure?.message ?? `exit ${exit}` }),
    };
  }

  /** Asks a model that can only read. An invalid answer is retried once with the reason; then that reason is given. */
  async ask<T>(
    name: string,
    cwd: string,
    brief: (refusal?: string) => string,
    accept: (answer: string) => T,
  ): Promise<{ value: T } | { refusal: string }> {
    const { ledger, runs, settings } = this.#options;
    const { editorModel: model, editorTools: tools } = settings.improve;
    let refusal: string | undefined;
    for (const file of [name, `${name}.retry`]) {
      const prompt = brief(refusal);
      if (refusal) ledger.counts.retries++;
      runs.write(ledger.id, `briefs/${file}.md`, prompt);
      const { answer, error } = await this.runHost(name, cwd, prompt, { model, tools });
      runs.write(ledger.id, `answers/${file}.md`, redact(answer));
      try {
        if (error) throw new Refusal("invalid", `the host failed (${error})`);
        return { value: accept(answer) };
      } catch (problem) {
        if (!(problem instanceof Refusal || problem instanceof BudgetError)) throw problem;
        refusal = shorten(redact(problem.message).replace(/\.$/, ""), MAX_LOGGED);
        this.#log(name, `refused: ${refusal}`);
      }
    }
    return { refusal: refusal ?? "" };
  }

  async #run(
    name: string,
    command: string[],
    how: { cwd: string; env: object; input: string },
    onLine: (line: string, stream: string) => void,
  ): Promise<number | null> {
    const { ledger, runs, controller } = this.#options;
    // A store of its own, so that the plugin in a child neither reads the real one nor writes to it.
    const env = { ...process.env, ...how.env, HARDWON_HOME: join(ledger.scratch, "stores", name), [AGENT_MARKER]: "1" };
    const guarded = (line: string, stream: string): void => {
      try {
        onLine(line, stream);
      } catch (error) {
        // Thrown from an event, it would end this process and orphan the children.
        controller.abort(error);
      }
    };
    ledger.active.push(name);
    runs.save(ledger);
    try {
      return await runProcess(command, {
        ...how,
        env,
        mark: `${ledger.id}/${name}`,
        abort: controller.signal,
        onLine: guarded,
      });
    } finally {
      ledger.active = ledger.active.filter((other) => other !== name);
    }
  }

  #spend(usd: number): void {
    const { ledger, runs, settings, controller } = this.#options;
    ledger.usd += usd;
    runs.save(ledger);
    const { maxUsd } = settings.improve;
    if (ledger.usd >= maxUsd)
      controller.abort(new Halt("capped", `it spent ${dollars(ledger.usd)}, and improve.maxUsd is ${maxUsd}`));
  }

  #log(name: string, text: string): void {
    const { ledger, runs } = this.#options;
    appendLines(
      runs.path(ledger.id, "logs", `${name}.log`),
      `${shorten(oneLine(redact(clean(clip(text)))), MAX_LOGGED)}\n`,
    );
  }
}
