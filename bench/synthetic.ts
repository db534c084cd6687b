import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Body } from "../src/memory/memory.ts";
import { MEMORY_TYPES } from "../src/memory/vocabulary.ts";
import type { Action, ToolResult } from "../src/read/call.ts";

const SYLLABLES = "ka lo mi ren tus va bo del fi gor ha jun pe qui sa".split(" ");
const VOCABULARY = 3000;

/** Seeded sessions and memories. The mix of calls is that of real sessions: most read or search, and few fail. */
export class Synthetic {
  #state: number;
  #calls = 0;

  constructor(seed: number) {
    this.#state = seed;
  }

  /** From 0 up to, but not including, `limit`. */
  below(limit: number): number {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * limit);
  }

  /** Early words are far more common than late ones, as in any language. */
  word(): string {
    const rank = Math.floor(VOCABULARY ** (this.below(1000) / 1000));
    return [...rank.toString(SYLLABLES.length).padStart(2, "0")]
      .map((digit) => SYLLABLES[Number.parseInt(digit, SYLLABLES.length)])
      .join("");
  }

  words(count: number): string {
    return Array.from({ length: count }, () => this.word()).join(" ");
  }

  memory(): Body {
    const type = MEMORY_TYPES[this.below(MEMORY_TYPES.length)] ?? "context";
    return { type, scope: `area${this.below(40)}`, content: this.words(8 + this.below(12)), tags: [] };
  }

  /** A command line. Most are for a program that has lessons, and one in five is for the job of the first lesson. */
  command(): string {
    const lines = [
      `npm run job0 -- ${this.word()}`,
      `npm run ${this.word()} 2>&1 | tail -20`,
      `cd src && git diff -- ${this.word()}.ts`,
      `pytest -q tests/${this.word()}.py`,
      `grep -rn "${this.words(2)}" src | head`,
    ];
    return lines[this.below(lines.length)] ?? "";
  }

  result(at: number, cwd: string): ToolResult {
    const [tool, action, output] = this.#call();
    return { call: `call_${++this.#calls}`, tool, action, output, status: "done", started: at, ended: at, cwd };
  }

  #call(): [string, Action, string] {
    const file = `src/${this.word()}.ts`;
    const shell = (command: string, exit: number, output: string): [string, Action, string] => [
      "bash",
      { kind: "shell", command, exit },
      output,
    ];
    const roll = this.below(100);
    if (roll < 48) return ["read", { kind: "read", path: file }, "1: export {};\n".repeat(100)];
    if (roll < 64) return ["grep", { kind: "search", pattern: this.word(), missed: roll < 50 }, `${file}:1`];
    if (roll < 72)
      return ["edit", { kind: "edit", files: [file], patch: `-${this.words(5)}\n+${this.words(5)}` }, "ok"];
    if (roll < 88) return shell(`git diff -- ${file}`, 0, `${this.words(8)}\n`.repeat(20));
    if (roll < 97)
      return shell("npm test 2>&1 | tail -20", 0, " Test Files  4 passed (4)\n      Tests  31 passed (31)\n");
    if (roll < 98) return shell("./deploy.sh", 1, `Error: STAGE_${this.below(5)} is not set\n`);
    const failure = ` FAIL  ${file} > ${this.words(2)}\nAssertionError: expected 1 to be 2\n`;
    return shell(
      "npm test",
      1,
      `${" ✓ src/other.test.ts (3 tests)\n".repeat(40)}${failure} Test Files  1 failed (1)\n      Tests  1 failed | 30 passed (31)\n`,
    );
  }
}

/** One of many failures, no two of which have the same error. A fingerprint leaves numbers out, so each has a word. */
export function failureAt(at: number): { command: string; output: string; message: string } {
  const name = [...String(at).padStart(4, "0")].map((digit) => SYLLABLES[Number(digit)]).join("");
  const message = `Error: Cannot find module '${name}'`;
  return { command: `npm run ${name}`, output: `${"Loading the next step\n".repeat(40)}${message}\n`, message };
}

function toolPart({ call, tool, action, output, started }: ToolResult): object {
  const { command, exit } = action.kind === "shell" ? action : { command: undefined, exit: undefined };
  const input = { command, filePath: "src/a.ts", pattern: "a" };
  return {
    type: "tool",
    tool,
    callID: call,
    state: { status: "completed", input, output, metadata: { exit }, time: { start: started, end: started } },
  };
}

/** Writes sessions as opencode exports, for a run of the benchmark that is given no real history. */
export function writeHistory(folder: string, sessions: number): void {
  const synthetic = new Synthetic(7);
  for (let session = 0, at = Date.UTC(2026, 0); session < sessions; session++) {
    const info = { id: `ses_${session}`, directory: "/gone/shop", time: { created: at } };
    const messages = Array.from({ length: 30 }, () => {
      at += 5000;
      return {
        info: { role: "assistant", time: { created: at } },
        parts: [toolPart(synthetic.result(at, info.directory))],
      };
    });
    writeFileSync(join(folder, `${info.id}.json`), JSON.stringify({ info, messages }));
  }
}
