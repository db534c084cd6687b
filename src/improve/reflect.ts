import { z } from "zod";
import { findHeadless } from "../hosts/find-headless.ts";
import type { Memory } from "../memory/memory.ts";
import { listMemories } from "../memory/recall.ts";
import { isRefused, twinsOf } from "../memory/write-checks.ts";
import { oneLine } from "../prompt/words.ts";
import { redact } from "../redact/secrets.ts";
import { budgetsOf } from "../runtime/improve-settings.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import { messageOf, Refusal } from "../store/refusal.ts";
import type { Offer } from "./adopt.ts";
import { parseAnswer } from "./answers.ts";
import { reflectBrief } from "./briefs.ts";
import { cueKey, Library, type LibraryEntry } from "./library.ts";
import { summaryText } from "./probe-summary.ts";
import { type Lab, Supervisor } from "./supervisor.ts";

const TAG = "improve";

const words = (limit: number) =>
  z
    .string()
    .trim()
    .min(1)
    .max(limit)
    .transform((text) => oneLine(redact(text)));
const lessonSchema = z.object({ cue: words(200), lesson: words(600), evidence: words(600) });
type Reflection = z.infer<typeof lessonSchema>;

/** The lessons that earlier runs in a domain gave, and that no person has turned down. Newest first. */
export const lessonsOfDomain = ({ memories }: ProjectStore, domain: string): Memory[] =>
  listMemories(memories, { states: ["active", "proposed"], scope: domain, tag: TAG }).filter(({ forgets }) => !forgets);

/** Sends a lesson to the ordinary review queue, in the place of one with the same cue. Gives the memory's id. */
function propose(store: ProjectStore, domain: string, { cue, lesson, evidence }: Reflection, run: string): string {
  const content = `${cue}: ${lesson} (Evidence: ${evidence})`;
  const { same } = twinsOf(store.memories, content);
  if (same.some(isRefused)) throw new Refusal("conflict", "it repeats a lesson that was turned down");
  const earlier = lessonsOfDomain(store, domain).find(({ extra }) => extra?.cue === cueKey(cue));
  if (earlier?.content === content) return earlier.id;
  const origin = { actor: "agent", reason: `from improve run ${run}` } as const;
  const body = {
    type: "learning" as const,
    scope: domain,
    content,
    tags: [TAG],
    extra: { cue: cueKey(cue) },
    replaces: earlier?.id,
  };
  // One that is active stays so until a person approves its successor.
  const operation =
    earlier?.state === "proposed"
      ? ({ action: "edit", id: earlier.id, wording: { content } } as const)
      : ({ action: "propose", body } as const);
  return store.memories.apply(operation, origin).id ?? "";
}

async function askForLesson(lab: Lab, { run, candidate, before, after }: Offer): Promise<Reflection> {
  const { store } = lab;
  const { task, domain, baselines } = run;
  const budgets = budgetsOf(store.settings.improve);
  const [was = "", is = ""] = [baselines[0], candidate.digest].map(
    (summary) => summary && summaryText(summary, Math.min(budgets.digest, budgets.reflect / 4)),
  );
  const briefing = { task, domain, surface: before, globs: [], lessons: lessonsOfDomain(store, domain), budgets };
  const brief = (refusal?: string): string =>
    reflectBrief({ ...briefing, refusal }, was, { surface: after, notes: candidate.notes, summary: is });
  await using supervisor = new Supervisor(lab, run, findHeadless(run.host, process.env));
  run.counts.reflect++;
  const [asked] = await supervisor.stage("reflect", [supervisor.emptyFolder("reflect")], (folder) =>
    supervisor.children.ask("reflect", folder, brief, (answer) => parseAnswer(answer, lessonSchema)),
  );
  if (asked && "value" in asked) return asked.value;
  throw new Refusal("invalid", asked?.refusal ?? "no answer");
}

/** Draws one lesson from an adoption. If that fails, the adoption stands and the run's ledger says why. */
export async function reflect(lab: Lab, offer: Offer, entry: LibraryEntry): Promise<void> {
  const { store, runs } = lab;
  const { run } = offer;
  // While a model is at work the run is going on, for `status`, `watch` and `stop`.
  Object.assign(run, { outcome: "running", stage: "reflect", reflection: undefined } as const);
  try {
    const lesson = await askForLesson(lab, offer);
    run.reflection = { memory: propose(store, run.domain, lesson, run.id) };
    new Library(store.project.root).save({ ...entry, lesson });
  } catch (error) {
    run.reflection = { error: redact(messageOf(error)) };
  }
  run.outcome = "adopted";
  runs.save(run);
}
