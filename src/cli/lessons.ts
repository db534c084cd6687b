import { realpathSync } from "node:fs";
import type { Command } from "commander";
import { lookFromHere } from "../hosts/look/here.ts";
import { matchesBefore, matchesFor, matchesPending } from "../lessons/deliver/deliver.ts";
import { addLessons, bodyWithFacets, type Choice } from "../lessons/queue/decisions.ts";
import { grantFor } from "../lessons/queue/grants.ts";
import { answersCalls, previewOf } from "../lessons/queue/review.ts";
import type { LessonStore } from "../lessons/store.ts";
import { besideFile } from "../lessons/write/facets.ts";
import { readLessonFile } from "../lessons/write/files.ts";
import { editCall } from "../match/call.ts";
import { failedCall } from "../match/examples.ts";
import type { Facts } from "../match/facts.ts";
import { listOf } from "../match/form.ts";
import { lessonOf } from "../memory/lesson.ts";
import { hasLesson, type LessonMemory } from "../memory/memory.ts";
import { count, unbroken } from "../prompt/words.ts";
import { pathsOf } from "../runtime/house-rules.ts";
import { previewLines } from "../runtime/review/preview.ts";
import { normalPath } from "../shell/paths.ts";
import { Refusal } from "../store/refusal.ts";
import { type Context, subcommand } from "./context.ts";
import { addProposeCommand } from "./lessons-propose.ts";
import { addTestCommand, failureLine, failuresOf } from "./lessons-test.ts";
import { addTrustCommand } from "./lessons-trust.ts";
import { undoLine } from "./memory-changes.ts";
import { addPackCommands } from "./packs.ts";
import { bold, indent, warn } from "./print.ts";

/** Each costs a search of the evidence. */
const MAX_SHOWN = 20;
const DOES = { hint: "gives its hint", rewrite: "rewrites it", stop: "stops it, once", refuse: "refuses it" };

/** The lessons of a file as `add` would store them. */
const asIfAdded = ({ memories }: LessonStore, file: string): LessonMemory[] =>
  readLessonFile(file).flatMap(({ lesson }) => {
    const body = memories.admit(bodyWithFacets(lesson, besideFile(file)));
    const standing = { state: "active", granted: grantFor(body, lesson.do ?? "hint", lesson.id) } as const;
    const made = { id: lesson.id, global: false, author: "person", created: "", updated: "" } as const;
    return hasLesson(body) ? { ...body, ...standing, ...made } : [];
  });

function check(
  context: Context,
  command: string,
  { prints, edit, file }: Partial<Record<"prints" | "edit" | "file", string>>,
): void {
  using opened = context.open();
  const store: LessonStore = Object.assign(opened, {
    trying: file === undefined ? undefined : asIfAdded(opened, file),
  });
  const place = { cwd: normalPath(realpathSync(context.directory)), root: normalPath(store.project.root) };
  const failed = prints === undefined ? undefined : failedCall({ run: command, prints }, place);
  const look = lookFromHere(place.root);
  const [failing, asked] = [new Set<string>(), new Set<string>()];
  const facts: Facts = (question) => {
    const answer = look(question);
    if (!(answer instanceof Object)) asked.add(`${question.kind} ${unbroken(question.name)} is ${answer ?? "unknown"}`);
    else if ("fault" in answer && !failing.has(question.name)) {
      failing.add(question.name);
      warn(`the facet ${question.name} failed, so its lesson does not act: ${answer.fault}`);
    }
    return answer;
  };
  const files = pathsOf(listOf(edit), place.cwd, place.root, true);
  const matches = () =>
    edit !== undefined
      ? (["due", "done"] as const).flatMap((when) => matchesPending(store, editCall(files, when), facts))
      : prints === undefined
        ? matchesBefore(store, command, place, facts)
        : failed
          ? matchesFor(store, failed, facts)
          : [];
  const [found] = matches();
  if (!found) {
    context.print({ how: "none" }, () => {
      const looked = asked.size > 0 ? [`The facts that were looked up: ${[...asked].join("; ")}.`] : [];
      store.everyPack = true;
      const id = matches()[0]?.candidate.lesson.id;
      const off = id ? [`A built-in one would: ${context.suggest(["lessons", "enable", id])}`] : [];
      return ["No active lesson acts on it.", ...looked, ...off];
    });
    return;
  }
  const { how, to, say, candidate } = found;
  const { id } = candidate.lesson;
  context.print({ how, lesson: id, say, to, memory: candidate.memory.id }, () => [
    `${bold(id)} ${DOES[how]}${to ? `, to run as: ${to}` : "."}`,
    indent(say),
  ]);
}

function add(context: Context, file: string, choice: Choice): void {
  context.requirePerson();
  const written = readLessonFile(file);
  if (written.length === 0) throw new Refusal("invalid", `${file} holds no lesson, so nothing was added.`);
  const failures = failuresOf(written, file).map(failureLine);
  if (failures.length > 0) throw new Refusal("invalid", [...failures, "Nothing was added."].join("\n"));
  using store = context.open("write");
  const { ids, ...done } = addLessons(
    store,
    written.map(({ lesson }) => lesson),
    choice,
    besideFile(file),
  );
  const shown = (id: string): string[] => {
    const memory = store.memories.get(id);
    const name = `${bold(answersCalls(memory) ? lessonOf(memory).id : id)}${memory.replaces ? `, in the place of ${memory.replaces}` : ""}`;
    const lines = answersCalls(memory)
      ? previewLines(previewOf(store, memory, memory.granted ?? "hint"))
      : ["A note for the digest."];
    return [name, indent(lines.join("\n"))];
  };
  context.print({ op: done.op, ids: written.map(({ lesson }) => lesson.id), memories: ids }, () => [
    ...ids.slice(0, MAX_SHOWN).flatMap(shown),
    `Added ${count(ids.length, "lesson")}${choice.global ? ", for every project" : ""}. ${undoLine(context, done)}`,
  ]);
}

export function addLessonCommands(program: Command, context: Context): void {
  const lessons = subcommand(
    program,
    "lessons",
    "switch the packs of built-in lessons; check, test and add your own",
    "lessons packs",
  );
  addPackCommands(lessons, context);
  subcommand(
    lessons,
    "check [command]",
    "say what the active lessons would do; it runs and records nothing",
    'lessons check "npm install zod"',
  )
    .option("--prints <text>", "after the command has failed with this output")
    .option("--edit <path>", "for an edit of this file")
    .option("--file <file>", "as if this file's lessons were active, with what they ask for")
    .action((command: string | undefined, flags, self: Command) => {
      if (command === undefined && flags.edit === undefined) self.error("error: give the command to check");
      check(context, command ?? "", flags);
    });
  addTestCommand(lessons, context);
  addProposeCommand(lessons, context);
  addTrustCommand(lessons, context);
  subcommand(
    lessons,
    "add <file>",
    "activate the lessons of a file, with what they ask for",
    "lessons add lessons.yaml",
  )
    .option("--global", "for every project")
    .action((file: string, choice: Choice) => add(context, file, choice));
}
