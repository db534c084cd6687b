/*
 * A scenario is a YAML file of calls that `hardwon replay` plays through the real engine, with a fixed clock and ids, in
 * `/project`. This file is the reference for its keys, and `scenarios/` holds examples.
 */
import { type Document, parseDocument } from "yaml";
import { z } from "zod";
import { formSchemas } from "../../match/form.ts";
import { readText } from "../../store/files.ts";
import { Refusal } from "../../store/refusal.ts";

/** YAML reads a bare `1` or `true` as something else, where a person means text. */
const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const texts = z.union([text.transform((one) => [one]), z.array(text)]);

/** Any call may have these. */
const outcome = {
  /** The tool's own error. */
  error: text.optional(),
  /** Cancelled or refused. */
  aborted: z.boolean().optional(),
};

const callSchema = z.union([
  // `shell: COMMAND` is a shell call. If a lesson rewrites it, `output` is that of the rewritten command; if one stops it, it has no result.
  z.strictObject({
    shell: text,
    /** Where it runs, from the project's root. */
    dir: text.optional(),
    /** `null` for a timeout. */
    exit: z.int().nullable().default(0),
    output: text.default(""),
    /** How long it takes. */
    seconds: z.number().min(0).optional(),
    /** The call's own time limit, in seconds. */
    timeout: z.number().positive().optional(),
    unsandboxed: z.boolean().optional(),
    ...outcome,
  }),
  // `read: PATH` reads a file.
  z.strictObject({ read: text, ...outcome }),
  // `search: PATTERN` is a search, which found nothing if it `missed`.
  z.strictObject({ search: text, missed: z.boolean().default(false), ...outcome }),
  // `edit: FILES` edits a file or a list of them.
  z.strictObject({ edit: texts, patch: text.optional(), deleted: texts.optional(), ...outcome }),
  // `other: TOOL` is a call of any other tool.
  z.strictObject({ other: text, ...outcome }),
]);

const stepSchema = z.union([
  // A user's turn starts; it ends; a compaction; the model is given the digest; the process is killed and starts again.
  z.enum(["turn", "end", "compact", "digest", "restart"]),
  ...callSchema.options,
  // `parallel: [CALL, ...]` holds the calls of one reply of the model.
  z.strictObject({ parallel: z.array(callSchema) }),
  // `session: ID` switches to another session, which is a subagent if it has a `parent`. The first is `a`.
  z.strictObject({ session: text, parent: text.optional() }),
  // `facts: { variable: STAGE }` states facts that hold from now on, whatever the calls show.
  z.strictObject({ facts: formSchemas().facts }),
  // `days: N` lets time pass.
  z.strictObject({ days: z.number().min(0).max(10_000) }),
  // `tool: NAME` calls one of hardwon's own tools.
  z.strictObject({ tool: text, args: z.record(z.string(), z.unknown()).default({}) }),
  // `person: approve` decides on every memory that holds the text of `about`. `as` is the delivery that is granted.
  z.strictObject({
    person: z.enum(["approve", "reject", "delete", "block"]),
    about: text.default(""),
    as: z.enum(["rewrite", "stop", "refuse"]).optional(),
  }),
  // `person: add` is a memory that a person writes.
  z.strictObject({ person: z.literal("add"), type: text, scope: text, content: text }),
]);

const observedSchema = z.strictObject({
  /** Every line that is recorded. Calls are numbered `c1`, `c2` and so on. */
  evidence: z.array(text).default([]),
  /** Every memory at the end, with its state. */
  memories: z.array(text).default([]),
  /** Each text that a model is given. That of a call starts `hint on c1`, or with `rewrite`, `stop`, `refuse` or `notice`. */
  model: z.array(text).default([]),
});

const scenarioSchema = z.strictObject({
  /** The behaviour, in a sentence. */
  about: text,
  /** As in the config file. */
  settings: z.unknown().optional(),
  steps: z.array(stepSchema),
  /** Texts that must be in no file of the store, or reach no model. `--update` cannot overrule these. */
  never: z.strictObject({ stored: texts.default([]), shown: texts.default([]) }).prefault({}),
  /** What must happen. `hardwon replay FILE --update` writes it. */
  expect: observedSchema.prefault({}),
});

export type ScenarioCall = z.infer<typeof callSchema>;
export type ScenarioStep = z.infer<typeof stepSchema>;
export type WrittenStep = z.input<typeof stepSchema>;
export type Observed = z.infer<typeof observedSchema>;
export type Scenario = z.infer<typeof scenarioSchema>;

/** Long lines stay whole, so that one line of the file is one line of evidence. */
export const YAML_STYLE = { lineWidth: 0, flowCollectionPadding: false } as const;

const documentOf = (source: string): Document => parseDocument(source.replace(/\r\n?/g, "\n"));

/** Says what is wrong with a step in terms of the kind that it was meant to be, which its first key names. */
function stepProblem(step: unknown): string {
  const [kind = ""] = typeof step === "object" && step !== null ? Object.keys(step) : [];
  const meant = stepSchema.options.find((option) => "shape" in option && Object.keys(option.shape)[0] === kind);
  const issue = meant?.safeParse(step).error?.issues[0];
  return issue ? `(${[kind, ...issue.path].join(", ")}): ${issue.message}` : "is not a known step";
}

export function parseScenario(source: string, name: string): Scenario {
  const document = documentOf(source);
  const [syntax] = document.errors;
  if (syntax) throw new Refusal("invalid", `${name} is not valid YAML: ${syntax.message.split("\n")[0]}`);
  const written = document.toJS() ?? {};
  const { data, error } = scenarioSchema.safeParse(written);
  if (data) return data;
  const [key, index] = error.issues[0]?.path ?? [];
  let problem = `${String(key ?? "it")}: ${error.issues[0]?.message}`;
  if (key === "steps" && typeof index === "number") problem = `step ${index + 1} ${stepProblem(written.steps[index])}`;
  else if (key !== undefined && (written[key] ?? undefined) === undefined) problem = `it has no "${String(key)}"`;
  throw new Refusal(
    "invalid",
    `${name} is not a scenario: ${problem}. The files that \`hardwon replay\` lists show the format.`,
  );
}

export const readScenario = (path: string): Scenario => parseScenario(readText(path, 64), path);

/** A scenario's text with new expectations. Its comments and steps stay as they were written. */
export function withExpectations(source: string, observed: Observed): string {
  const document = documentOf(source);
  document.set("expect", document.createNode(observed));
  return document.toString(YAML_STYLE);
}
