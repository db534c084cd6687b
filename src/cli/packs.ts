import type { Command } from "commander";
import { lookFromHere } from "../hosts/look/here.ts";
import { listPacks, waitingIn } from "../lessons/packs/list.ts";
import { lessonsNamed, memoryOfPackLesson, switchPacks } from "../lessons/packs/switches.ts";
import { tryAction, tryPacks, withTrial } from "../lessons/packs/trial.ts";
import { retireTwins } from "../lessons/queue/reach.ts";
import { describe } from "../lessons/queue/review.ts";
import { type PackLesson, packNames } from "../match/packs/index.ts";
import { lessonYaml } from "../match/yaml.ts";
import { count } from "../prompt/words.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import { type Context, subcommand } from "./context.ts";
import { switchIfGoverned } from "./lessons-trust.ts";
import { undoLine } from "./memory-changes.ts";
import { historyLine, lessonLines, packTable } from "./packs-text.ts";
import { bold, dim, indent, next, yellow } from "./print.ts";

const waitingLines = (context: Context, ids: string[]): string[] =>
  ids.length > 0
    ? [
        yellow(`New or changed, and only a hint until you approve: ${ids.join(", ")}`),
        `  read:    ${context.suggest(["lessons", "packs", ...ids])}`,
        `  approve: ${context.suggest(["lessons", "enable", ...ids, "--rewrites"])}`,
      ]
    : [];

function list(context: Context): void {
  using store = context.open();
  const trial = tryPacks(store, lookFromHere(store.project.root));
  const packs = withTrial(listPacks(store), trial);
  context.print(packs, () => [
    ...packTable(packs),
    "",
    historyLine(packs, trial.failures),
    dim(`To read a pack's lessons: ${context.suggest("lessons packs NAME")}`),
    ...waitingLines(context, waitingIn(packs)),
    ...(packs.some(({ enabled }) => enabled) ? [] : [next(context.suggest("lessons enable --all"))]),
  ]);
}

/** The packs that hold some names, each with only the lessons that are meant. */
function detailsOf(store: ProjectStore, names: string[]) {
  const ids = new Set(names.flatMap(lessonsNamed).map(({ lesson }) => lesson.id));
  const facts = lookFromHere(store.project.root);
  return withTrial(listPacks(store), tryPacks(store, facts)).flatMap((pack) => {
    const lessons = pack.lessons
      .filter(({ id }) => ids.has(id))
      .map((lesson) => ({ ...lesson, action: tryAction(store, lesson.id, facts) }));
    return lessons.length > 0 ? { ...pack, lessons } : [];
  });
}

function show(context: Context, names: string[]): void {
  using store = context.open();
  const packs = detailsOf(store, names);
  const lessons = packs.flatMap((pack) => pack.lessons);
  const verb = lessons.every(({ how }) => how === "off") ? "enable" : "disable";
  context.print(packs, () => [
    ...lessons.flatMap(lessonLines),
    ...waitingLines(context, waitingIn(packs)),
    dim(`To ${verb}: ${context.suggest(["lessons", verb, ...names])}`),
  ]);
}

/** What `memory show` prints for a pack's lesson. */
export function showPackLesson(context: Context, store: ProjectStore, packed: PackLesson): void {
  const lessons = detailsOf(store, [packed.lesson.id]).flatMap((pack) => pack.lessons);
  const how = lessons[0]?.how ?? "off";
  const memory = describe(store, memoryOfPackLesson(packed, how === "off" ? undefined : how));
  const yaml = lessonYaml([packed.lesson]);
  const state = how === "off" ? "disabled" : memory.state;
  context.print({ ...memory, ...lessons[0], state, pack: packed.pack, yaml }, () => [
    ...lessons.flatMap(lessonLines),
    bold(`The lesson, from the pack ${packed.pack}`),
    indent(yaml.trimEnd()),
  ]);
}

/** Switches as a person, and says what now holds. */
export function switchAndTell(context: Context, names: string[], to: "enabled" | "disabled", rewrites = false): void {
  using store = context.openAsPerson();
  const done = switchPacks(store, names, to, rewrites);
  retireTwins(store);
  context.print({ op: done.op }, () => {
    const lessons = listPacks(store).flatMap(({ name, lessons }) =>
      lessons.filter(({ id }) => names.includes(name) || names.includes(id)),
    );
    const isAll = packNames().every((name) => names.includes(name));
    const what = isAll ? "every pack" : [...new Set(names)].join(", ");
    if (to === "disabled") return `Disabled ${what} for this machine. ${undoLine(context, done)}`;
    const off = lessons.filter(({ how }) => how === "off");
    const acting = lessons.filter(({ how }) => how !== "off" && how !== "hint").length;
    const able = lessons.filter(({ how, asks }) => how === "hint" && asks !== "hint").length;
    const again = context.suggest(["lessons", "enable", ...(isAll ? ["--all"] : names), "--rewrites"]);
    return [
      `Enabled ${what} for this machine: ${count(lessons.length - off.length, "lesson")}${acting > 0 ? `, ${acting} acting before a call` : ", as hints"}.`,
      ...off.map(({ id, note }) => `${id} stays off, as it was ${note}: ${context.suggest(["lessons", "enable", id])}`),
      ...(able > 0 ? [`To let ${able} of them rewrite or stop a command before it fails: ${again}`] : []),
      ...(acting > 0 && !store.settings.prevent ? ["The setting `prevent` is off, so they only give hints."] : []),
      undoLine(context, done),
    ];
  });
}

export function addPackCommands(lessons: Command, context: Context): void {
  subcommand(
    lessons,
    "packs [name...]",
    "list the packs of built-in lessons, or show some, with what they would have done in this project",
    "lessons packs zsh",
  ).action((names: string[]) => (names.length > 0 ? show(context, names) : list(context)));

  const switching =
    (to: "enabled" | "disabled") =>
    (names: string[], { all = false, rewrites = false }, self: Command): void => {
      if (all === names.length > 0) self.error(`error: give either names, such as ${packNames().join(", ")}, or --all`);
      if (!all && switchIfGoverned(context, names, to)) return;
      switchAndTell(context, all ? packNames() : names, to, rewrites);
    };
  subcommand(
    lessons,
    "enable [name...]",
    "switch on packs or single lessons for this machine, or lessons of a trusted repository",
    "lessons enable --all",
  )
    .option("--all", "every pack")
    .option("--rewrites", "also let them rewrite or stop a command; without it they give hints")
    .action(switching("enabled"));
  subcommand(
    lessons,
    "disable [name...]",
    "switch off packs or single lessons for this machine, or lessons of a trusted repository",
    "lessons disable zsh",
  )
    .option("--all", "every pack")
    .action(switching("disabled"));
}
