import { realpathSync, statSync } from "node:fs";
import { basename, relative } from "node:path";
import type { Command } from "commander";
import { askFacet } from "../hosts/look/facet.ts";
import { besideFile, facetsOf } from "../lessons/write/facets.ts";
import { lessonFilesIn, readLessonFile } from "../lessons/write/files.ts";
import { tryExamples } from "../match/examples.ts";
import { BadFile, type Written } from "../match/yaml.ts";
import { findCheckout } from "../store/git.ts";
import { messageOf, Refusal } from "../store/refusal.ts";
import { sharedPath } from "../store/shared-files.ts";
import { type Context, subcommand } from "./context.ts";

/** An example that does not hold, or a bad file, which has no `id` and may have no `line`. */
interface FailedExample {
  file: string;
  line: number | null;
  id: string | null;
  problem: string;
}

export const failuresOf = (written: Written[], file: string): FailedExample[] =>
  written.flatMap(({ lesson, lineOf }) => {
    try {
      return tryExamples(lesson, { facets: facetsOf(lesson, besideFile(file)), ask: askFacet }).flatMap(
        ({ problem }, at) => (problem ? { file, line: lineOf(["examples", at]), id: lesson.id, problem } : []),
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { file, line: lineOf(["if"]), id: lesson.id, problem: error.message };
    }
  });

/** Without a line, the problem names the file itself. */
export const failureLine = ({ file, line, id, problem }: FailedExample): string =>
  [line && `${file}:${line}`, id, problem].filter(Boolean).join(": ");

function testFile(file: string): { passed: number; failures: FailedExample[] } {
  try {
    const written = readLessonFile(file);
    const failures = failuresOf(written, file);
    const examples = written.flatMap(({ lesson }) => lesson.examples ?? []).length;
    return { passed: Math.max(examples - failures.length, 0), failures };
  } catch (error) {
    const { line, problem } = error instanceof BadFile ? error : { line: null, problem: messageOf(error) };
    const named = line || problem.includes(file) ? problem : `${file}: ${problem}`;
    return { passed: 0, failures: [{ file, line, id: null, problem: named }] };
  }
}

const isFolder = (path: string): boolean => Boolean(statSync(path, { throwIfNoEntry: false })?.isDirectory());

function testPath(path: string): ReturnType<typeof testFile>[] {
  const files = isFolder(path) ? lessonFilesIn(path) : [path];
  if (files.length > 0) return files.map(testFile);
  return [{ passed: 0, failures: [{ file: path, line: null, id: null, problem: `${path} holds no .yaml files.` }] }];
}

/** Found without the store, which opening a project may write to. */
function projectFiles(directory: string): string[] {
  if (!isFolder(directory)) throw new Refusal("not-found", `${directory} is not a directory.`);
  const root = findCheckout(realpathSync(directory))?.root ?? directory;
  return lessonFilesIn(sharedPath(root, "lessons")).map((file) =>
    relative(".", sharedPath(root, "lessons", basename(file))),
  );
}

export function addTestCommand(lessons: Command, context: Context): void {
  subcommand(
    lessons,
    "test [file...]",
    "run the examples of lesson files or folders; by default, of .hardwon/lessons/",
    "lessons test database.yaml",
  ).action((paths: string[]) => {
    const results = (paths.length > 0 ? paths : projectFiles(context.directory)).flatMap(testPath);
    const failures = results.flatMap((result) => result.failures);
    const passed = results.reduce((sum, result) => sum + result.passed, 0);
    context.print({ passed, failed: failures.length, failures }, () =>
      results.length === 0
        ? "There are no lesson files in .hardwon/lessons/."
        : [...failures.map(failureLine), `${passed} passed, ${failures.length} failed`],
    );
    if (failures.length > 0) process.exitCode = 1;
  });
}
