import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lookAt } from "../src/hosts/look/index.ts";
import type { Facts, Question } from "../src/match/facts.ts";
import { type Figure, timed } from "./measure.ts";

/** 100 packages of 20 folders of 50 files. */
const [PACKAGES, FOLDERS, FILES] = [100, 20, 50];
const TAGS = 1000;
const RUNS = 7;
const BOUND_MS = 500;

const QUESTIONS: Question[] = [
  { kind: "file", name: "**/absent.ts", dir: "." },
  { kind: "file", name: "packages/**/*.absent", dir: "." },
  { kind: "files", name: "absent.ts", dir: "." },
  { kind: "files", name: "p99/m19/f49.ts", dir: "." },
  { kind: "files", name: "f0.ts", dir: "." },
  { kind: "scripts", name: "npm", dir: "packages/p99/m19" },
  { kind: "refs", name: "", dir: "." },
];

const upTo = (count: number): number[] => [...Array(count).keys()];

function makeRepository(root: string): void {
  for (const one of upTo(PACKAGES)) {
    for (const folder of upTo(FOLDERS).map((at) => join(root, `packages/p${one}/m${at}`))) {
      mkdirSync(folder, { recursive: true });
      for (const file of upTo(FILES)) writeFileSync(join(folder, `f${file}.ts`), "");
    }
    writeFileSync(join(root, `packages/p${one}/package.json`), '{"scripts": {"build": "tsc", "test": "vitest"}}');
  }
  const config = ["user.name=Test", "user.email=test@example.com", "maintenance.auto=false"].flatMap((one) => [
    "-c",
    one,
  ]);
  const env = { PATH: process.env.PATH };
  const git = (args: string[], input = "") => execFileSync("git", [...config, ...args], { cwd: root, env, input });
  git(["init", "--quiet"]);
  git(["add", "--all"]);
  git(["commit", "--quiet", "-m", "Start"]);
  git(
    ["update-ref", "--stdin"],
    upTo(TAGS)
      .map((at) => `create refs/tags/v${at} HEAD\n`)
      .join(""),
  );
}

const told = (answer: ReturnType<Facts>): string =>
  Array.isArray(answer) ? `${answer.length} found` : String(answer ?? "unknown");

export function looks(scratch: string): Figure[] {
  makeRepository(scratch);
  return QUESTIONS.map((question) => {
    const answers = new Set<string>();
    const times = upTo(RUNS).map(() => timed(() => answers.add(told(lookAt(scratch, () => ({}))(question)))));
    return {
      measure: `the look \`${`${question.kind} ${question.name}`.trim()}\` among 100,000 files`,
      value: Math.max(...times),
      unit: "ms",
      atMost: BOUND_MS,
      // A look that gives up is fast too.
      detail: `answer: ${[...answers].join(" or ")}`,
    };
  });
}
