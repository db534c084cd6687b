import type { FoundHost } from "../hosts/find-headless.ts";
import { redact } from "../redact/secrets.ts";
import { budgetsOf } from "../runtime/improve-settings.ts";
import { isoTime } from "../store/clock.ts";
import { messageOf, Refusal } from "../store/refusal.ts";
import { checkAgentsFile } from "./answers.ts";
import { type Briefing, composeBrief, proposeBrief, reflectBrief, selectBrief } from "./briefs.ts";
import { Halt } from "./children.ts";
import { Experiment } from "./experiment.ts";
import { lessonsOfDomain } from "./reflect.ts";
import type { RunLedger, RunState } from "./run-ledger.ts";
import { type Lab, Supervisor } from "./supervisor.ts";
import { SurfaceRules, USUAL_PLACES, unsafePath } from "./surface.ts";

type RunRequest = Pick<RunLedger, "kind" | "task" | "domain" | "k" | "mode" | "verifier" | "flags"> & {
  host: FoundHost;
};

/** Finds a brief that can never fit before any money is spent. */
function checkBudgets(briefing: Briefing): void {
  try {
    checkAgentsFile(briefing.surface, briefing.budgets);
    proposeBrief(briefing, "domain", "");
    composeBrief(briefing, "", []);
    selectBrief(briefing, []);
    reflectBrief(briefing, "", { surface: briefing.surface, notes: "", summary: "" });
  } catch (error) {
    throw new Refusal(
      "invalid",
      `${messageOf(error)} Shorten it, or set improve.profile to "large" or one of improve.budgets.`,
    );
  }
}

function finalStateOf({ kind, candidates, selection }: RunLedger): RunState {
  if (kind === "probe") return "probed";
  return candidates.find(({ label }) => label === selection?.label)?.changed.length ? "pending" : "unchanged";
}

/** Runs the loop as far as the selection, or only its reference probes. It applies nothing. */
export function startRun(lab: Lab, { host, task, ...request }: RunRequest): Promise<RunLedger> {
  const { store, runs } = lab;
  const { project, settings, clock } = store;

  const rules = new SurfaceRules(host.promptFiles, settings.improve.forbiddenGlobs);
  const { domain } = request;
  const known = { surface: rules.read(project.root), globs: rules.globs, lessons: lessonsOfDomain(store, domain) };
  // CLAUDE.md is often a link to AGENTS.md, and a link is never edited.
  const reads =
    host.reads && (unsafePath(project.root, host.reads.file) ? { ...host.reads, file: USUAL_PLACES.file } : host.reads);
  const briefing: Briefing = { task: redact(task), domain, budgets: budgetsOf(settings.improve), reads, ...known };
  if (request.kind === "start") checkBudgets(briefing);

  return runs.exclusively(async () => {
    const counts = { solver: 0, editor: 0, judge: 0, reflect: 0, retries: 0, fallbacks: 0 };
    const about = {
      id: clock.id(),
      ...request,
      task: briefing.task,
      verifier: redact(request.verifier),
      flags: request.flags.map((word) => redact(word)),
      host: host.program,
      root: project.root,
    };
    const ledger: RunLedger = {
      ...about,
      scratch: "",
      outcome: "running",
      stage: "snapshot",
      started: isoTime(clock.now()),
      usd: 0,
      counts,
      active: [],
      baselines: [],
      candidates: [],
    };
    try {
      await using supervisor = new Supervisor(lab, ledger, host);
      const experiment = new Experiment({ lab, ledger, supervisor, briefing, rules, task, verifier: request.verifier });
      await experiment.probeBaseline();
      if (request.kind === "start") await experiment.search();
      ledger.outcome = finalStateOf(ledger);
    } catch (error) {
      ledger.outcome = error instanceof Halt ? error.outcome : "failed";
      ledger.reason = redact(messageOf(error));
    }
    ledger.ended = isoTime(clock.now());
    runs.save(ledger);
    runs.prune(settings.improve.keepRuns);
    return ledger;
  });
}
