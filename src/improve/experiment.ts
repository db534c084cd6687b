import { z } from "zod";
import { shorten } from "../prompt/words.ts";
import { redact } from "../redact/secrets.ts";
import { withoutRoot } from "../shell/paths.ts";
import { shortHash } from "../store/hash.ts";
import { Refusal } from "../store/refusal.ts";
import { applyAnswer, parseAnswer } from "./answers.ts";
import { type Briefing, composeBrief, type ProbedEdit, proposeBrief, selectBrief } from "./briefs.ts";
import { type ProbeSummary, summariseCalls, summaryText } from "./probe-summary.ts";
import type { RunCandidate, RunLedger } from "./run-ledger.ts";
import type { Lab, Supervisor } from "./supervisor.ts";
import { changedPaths, type Surface, type SurfaceRules, writeFiles } from "./surface.ts";
import { removeFolder, Snapshot } from "./workspace.ts";

interface Probed {
  summary: ProbeSummary;
  /** The solver's diff, a file at a time, and its last words. */
  deliverables: string[];
}

type CandidateSurface = { candidate: RunCandidate; surface: Surface };

interface Setup {
  lab: Lab;
  ledger: RunLedger;
  supervisor: Supervisor;
  briefing: Briefing;
  rules: SurfaceRules;
  /** As the user typed them. The ledger and the briefs have them redacted. */
  task: string;
  verifier: string;
}

/** The stages of a run, from the snapshot to the selection. It changes nothing in the project. */
export class Experiment {
  readonly #setup: Setup;
  readonly #snapshot: Snapshot;

  constructor(setup: Setup) {
    this.#setup = setup;
    this.#snapshot = new Snapshot(setup.ledger.root, setup.ledger.scratch);
    setup.lab.runs.write(setup.ledger.id, "surface.json", setup.briefing.surface);
  }

  async probeBaseline(): Promise<void> {
    const { ledger, supervisor, briefing } = this.#setup;
    const names = Array.from({ length: ledger.k }, (_, index) => `baseline-${index + 1}`);
    const probed = await supervisor.stage("probe", names, async (name) => {
      const one = await this.#probe(name, briefing.surface);
      const { unstarted } = one.summary.verifier;
      if (!unstarted) return one;
      const remedy =
        "A worktree has no ignored files, such as .venv or node_modules: let the verifier install what it needs.";
      throw new Refusal("invalid", `The verifier could not start (${unstarted}), so no more was spent. ${remedy}`);
    });
    ledger.baselines = probed.map(({ summary }) => summary);
  }

  /** Propose, probe, compose, probe, select. */
  async search(): Promise<void> {
    const { ledger, supervisor, briefing } = this.#setup;
    const text = (summary: ProbeSummary): string => summaryText(summary, briefing.budgets.digest);
    const baselines = ledger.baselines.map(text);
    const jobs = baselines.flatMap((summary, index) =>
      (["habits", "domain"] as const).map((focus) => ({ label: `${focus}-${index + 1}`, focus, summary })),
    );
    const proposals = await supervisor.stage("propose", jobs, ({ label, focus, summary }) =>
      this.#edit(label, (refusal) => proposeBrief({ ...briefing, refusal }, focus, summary)),
    );
    const trials = await supervisor.stage("probe-proposals", proposals, async (proposal): Promise<ProbedEdit> => {
      const { summary } = await this.#try(proposal);
      return { surface: proposal.surface, notes: proposal.candidate.notes, summary: text(summary) };
    });
    const composed = await supervisor.stage("compose", baselines, (baseline, index) =>
      this.#edit(`composed-${index + 1}`, (refusal) =>
        composeBrief({ ...briefing, refusal }, baseline, trials.slice(2 * index, 2 * index + 2)),
      ),
    );
    const finalists = await supervisor.stage("probe-composed", composed, async (proposal) => ({
      label: proposal.candidate.label,
      ...(await this.#try(proposal)),
    }));
    const { solver: R, editor: P } = ledger.counts;
    ledger.check = { R, P, ok: R === 4 * ledger.k && P === 3 * ledger.k };
    if (!ledger.check.ok) throw new Error(`The ledger counts R = ${R} and P = ${P}, which is not 4k and 3k.`);
    const only = { label: "composed-1", by: "only", reason: "it is the only one" } as const;
    [ledger.selection] =
      ledger.k > 1 ? await supervisor.stage("select", [finalists], (all) => this.#select(all)) : [only];
  }

  async #inWorktree<T>(name: string, surface: Surface, work: (path: string) => Promise<T>): Promise<T> {
    const path = this.#snapshot.checkOut(name);
    try {
      writeFiles(path, Object.keys({ ...this.#setup.briefing.surface, ...surface }), surface);
      return await work(path);
    } finally {
      removeFolder(path);
    }
  }

  #probe(name: string, surface: Surface): Promise<Probed> {
    const { lab, ledger, supervisor, briefing, rules, task } = this.#setup;
    const { solverModel: model, solverTools: tools } = lab.store.settings.improve;
    // The folder's name reaches the solver and may reach the judge, so it must not say which candidate this is.
    return this.#inWorktree(shortHash(ledger.id, name), surface, async (path) => {
      const changesSince = this.#snapshot.watch(path);
      const started = Date.now();
      ledger.counts.solver++;
      const { calls, answer, error, usd } = await supervisor.children.runHost(`solve-${name}`, path, task, {
        model,
        tools,
      });
      if (error && calls.length === 0) throw new Refusal("invalid", `${ledger.host} could not run the task: ${error}`);
      const seconds = Math.round((Date.now() - started) / 1000);
      const { files, added, removed } = changesSince();
      const diff = {
        files: files.length,
        added,
        removed,
        forbidden: files.map((file) => file.path).filter((file) => rules.isForbidden(file)),
      };
      const verifier = await supervisor.children.runVerifier(`solve-${name}`, path, this.#setup.verifier);
      const summary: ProbeSummary = {
        ...summariseCalls(calls, path),
        diff,
        verifier,
        hostError: error ?? null,
        seconds,
        usd,
      };
      lab.runs.write(ledger.id, `digests/${name}.json`, summary);
      lab.runs.write(ledger.id, `digests/${name}.md`, summaryText(summary, briefing.budgets.digest));
      const work = [...files.filter((file) => !rules.includes(file.path)).map((file) => file.diff), answer];
      return {
        summary,
        deliverables: work
          .filter((text) => text && text.length < briefing.budgets.select)
          .map((text) => withoutRoot(redact(text), path)),
      };
    });
  }

  async #try({ candidate, surface }: CandidateSurface): Promise<Probed> {
    const probed = await this.#probe(candidate.label, surface);
    candidate.digest = probed.summary;
    return probed;
  }

  async #edit(label: string, brief: (refusal?: string) => string): Promise<CandidateSurface> {
    const { lab, ledger, supervisor, briefing, rules } = this.#setup;
    const base = briefing.surface;
    const accept = (answer: string) =>
      applyAnswer(answer, base, { root: ledger.root, rules, budgets: briefing.budgets });
    ledger.counts.editor++;
    const asked = await this.#inWorktree(`edit-${label}`, base, (path) =>
      supervisor.children.ask(`edit-${label}`, path, brief, accept),
    );
    const { surface, notes, warnings } = "value" in asked ? asked.value : { surface: base, notes: "", warnings: [] };
    const fallback = "refusal" in asked ? asked.refusal : undefined;
    if (fallback) ledger.counts.fallbacks++;
    const candidate = { label, notes, warnings, fallback, changed: changedPaths(base, surface) };
    ledger.candidates.push(candidate);
    lab.runs.write(ledger.id, `candidates/${label}.json`, surface);
    return { candidate, surface };
  }

  async #select(finalists: (Probed & { label: string })[]): Promise<RunLedger["selection"]> {
    const { ledger, supervisor, briefing } = this.#setup;
    // Half of the brief goes to the summaries, in equal shares.
    const share = Math.min(briefing.budgets.digest, Math.floor(briefing.budgets.select / 2 / finalists.length));
    const entries = finalists
      .toSorted((a, b) => shortHash(ledger.id, a.label).localeCompare(shortHash(ledger.id, b.label)))
      .map(({ label, summary, deliverables }, index) => ({
        label,
        letter: String.fromCharCode(65 + index),
        summary: summaryText(summary, share),
        deliverables,
      }));
    const schema = z.object({ winner: z.enum(entries.map(({ letter }) => letter)), reason: z.string().default("") });
    ledger.counts.judge++;
    const brief = (refusal?: string): string => selectBrief({ ...briefing, refusal }, entries);
    const asked = await supervisor.children.ask("judge", supervisor.emptyFolder("judge"), brief, (answer) =>
      parseAnswer(answer, schema),
    );
    if ("refusal" in asked)
      return { label: "composed-1", by: "fallback", reason: `the judge failed: ${asked.refusal}` };
    const { label = "" } = entries.find(({ letter }) => letter === asked.value.winner) ?? {};
    return { label, by: "judge", reason: shorten(redact(asked.value.reason), briefing.budgets.notes) };
  }
}
