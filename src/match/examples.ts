import { code, quoted } from "../prompt/words.ts";
import type { Action } from "../read/call.ts";
import { readResult } from "../read/reading.ts";
import { STALLED } from "../read/verdict/hang.ts";
import { projectPath, resolvePath } from "../shell/paths.ts";
import { type Call, editCall, type FailedCall, FINISH, hasFailed, type Place, pendingCall } from "./call.ts";
import { facetNames } from "./facet.ts";
import { type Facet, type FactAnswer, type Facts, type Question, stated } from "./facts.ts";
import type { Delivery, Example, Form, Lesson } from "./form.ts";
import { matchOne } from "./match.ts";

/** An example holds no path of a checkout, so any root will do. */
const ROOT = "/project";

export const placeAt = (dir = "."): Place => ({ cwd: resolvePath(ROOT, dir), root: ROOT });

function actionOf({ run, tool, path = "", unsandboxed }: Example, exit: number | null): Action {
  if (run !== undefined) return { kind: "shell", command: run, exit, options: { unsandboxed } };
  if (tool === "read") return { kind: "read", path };
  if (tool === "search") return { kind: "search", pattern: path, missed: false };
  return tool === "edit" ? { kind: "edit", files: [path] } : { kind: "other", name: path };
}

/** A call that printed something, read as a hook would read it. Undefined if it is no failure. */
export function failedCall(example: Example, { cwd, root }: Place = placeAt(example.dir)): FailedCall | undefined {
  const { run, tool = "bash", prints: output = "", exit, hangs } = example;
  const status = run === undefined ? "thrown" : "done";
  // From `grep` or `git diff`, 1 is an answer, and 2 an error.
  for (const code of hangs ? [null] : exit === undefined ? [1, 2] : [exit]) {
    const action = actionOf(example, code);
    const result = { call: "", tool, action, status, output, started: 0, ended: 0, cwd } as const;
    const reading = readResult(result, root, [], undefined, hangs ? STALLED : undefined);
    if (hasFailed(reading)) return reading;
  }
  return undefined;
}

export const hasRun = ({ prints, hangs }: Example): boolean => prints !== undefined || Boolean(hangs);

/** An edit is taken to be due for a lesson that acts before one, and done for any other. */
export function callOf(example: Example, { before }: Pick<Lesson, "before"> = {}): Call | undefined {
  const { run = "", dir, edit, finish } = example;
  const { cwd, root } = placeAt(dir);
  if (edit) return editCall([projectPath(edit, cwd, root)], before?.edit ? "due" : "done");
  return finish ? FINISH : hasRun(example) ? failedCall(example) : pendingCall(run, { cwd, root });
}

/** The delivery with which a lesson shows all that it can do before a command. */
export function fullDelivery({ do: asked, becomes }: Lesson): Delivery {
  if (asked === "refuse") return asked;
  return becomes && asked !== "stop" ? "rewrite" : "stop";
}

function factsOf(lesson: Lesson, { if: given = true }: Example): Facts {
  return given === false ? () => undefined : stated(given === true ? undefined : given, lesson.if);
}

export interface Tried {
  example: Example;
  /** What is wrong, if the example does not hold. */
  problem?: string | undefined;
}

/** A lesson's facets, and the means to run one on an example's files. */
interface Sandbox {
  facets: Facet[];
  ask(question: Question, files: Record<string, string>): FactAnswer;
}

function problemWith(lesson: Lesson, example: Example, sandbox?: Sandbox): string | undefined {
  const { acts = true, becomes, says, files } = example;
  // Only running its facet could tell.
  if (files && !sandbox && facetNames(lesson.if).length > 0) return undefined;
  let fault: string | undefined;
  const facts: Facts = (question) => {
    const answer = files && question.run ? sandbox?.ask(question, files) : factsOf(lesson, example)(question);
    if (answer instanceof Object && "fault" in answer) fault = `the facet ${question.name} failed: ${answer.fault}`;
    return answer;
  };
  const approved = sandbox && { memory: lesson.id, facets: sandbox.facets };
  const call = callOf(example, lesson);
  const found = call && matchOne(lesson, becomes ? "rewrite" : fullDelivery(lesson), call, facts, approved);
  if (fault) return fault;
  if (!acts) return found && `the lesson acts on it${found.to ? `, and makes it ${code(found.to)}` : ""}`;
  if (!found) return call ? "the lesson does not act on it" : "that is not read as a failure";
  if (says && !found.say.includes(says)) return `it says ${quoted(found.say)}`;
  return becomes && found.to !== becomes.trim()
    ? `it becomes ${code(found.to ?? "")}, not ${code(becomes)}`
    : undefined;
}

export const tryExamples = (form: Form, sandbox?: Sandbox): Tried[] =>
  (form.examples ?? []).map((example) => ({
    example,
    problem: problemWith({ say: "", ...form, id: "" }, example, sandbox),
  }));

/** A form with those of its examples that hold. */
export function withTrueExamples<F extends Form>(form: F): F {
  const examples = tryExamples(form).flatMap(({ example, problem }) => (problem ? [] : example));
  return { ...form, examples: examples.length > 0 ? examples : undefined };
}
