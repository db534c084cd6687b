import { isAbout } from "../../read/errors/about.ts";
import { readShell, type Step } from "../../read/index.ts";
import { redact } from "../../redact/secrets.ts";
import { commandName, wordsOf } from "../../shell/steps.ts";
import { instructionsIn } from "./instructions.ts";

export interface InstructionLine {
  file: string;
  line: number;
  text: string;
}

export interface FailedCommand {
  command: string;
  output: string;
  /** A lesson shows that calling it in another way cures it. */
  isMiscalled?: boolean;
}

const MAX_LINES = 5;
const MAX_LENGTH = 1000;
const WARNS = /\b(?:never|not|avoid|instead of|rather than|fails?|broken|wrong|bad)\b|n['’]t\b|❌/i;

const spoken = (step: Step): string[] => [...step.env, ...wordsOf(step)];

/** Tests a command of the instructions against one that failed. Tests that fail on the code are not the instructions' fault. */
function testFor({ command, output, isMiscalled }: FailedCommand): ((told: Step) => boolean)[] {
  const { failure, steps } = readShell({ command, output, exit: 1, cwd: "/project" });
  const failed = steps.find(({ verdict }) => verdict === "FAIL");
  if (!failed || !failure || (failure.fault === "code" && !isMiscalled)) return [];
  const words = spoken(failed);
  const refused = words.filter((word) => isAbout(failure, word));
  const isSame = (told: Step): boolean => {
    const said = spoken(told);
    // "Prefix every command with `x`" names the wrapper alone.
    if (said.length === 1 && said[0] === failed.wrapper[0] && refused.length > 0) return true;
    if (said[0] !== words[0] || told.dir !== failed.dir || !refused.every((word) => said.includes(word))) return false;
    return refused.length > 0 ? commandName(told) === commandName(failed) : said.join(" ") === words.join(" ");
  };
  return [isSame];
}

/** The lines of AGENTS.md and CLAUDE.md that tell the agent to run a command that fails like these. */
export function misleadingLines(root: string, samples: FailedCommand[]): InstructionLine[] {
  const tests = samples.flatMap(testFor);
  const fails = (command: string): boolean =>
    readShell({ command, output: "", exit: null, cwd: "/project" }).steps.some((step) =>
      tests.some((test) => test(step)),
    );
  const found: InstructionLine[] = [];
  for (const { name, text } of tests.length > 0 ? instructionsIn(root) : []) {
    let isCode = false;
    for (const [at, line] of text
      .split(/\r\n?|\n/)
      .map((one) => one.trim())
      .entries()) {
      if (/^(?:```|~~~)/.test(line)) isCode = !isCode;
      else if (line.length <= MAX_LENGTH && !WARNS.test(line) && !line.includes("<!-- hardwon")) {
        const commands = isCode ? [line.replace(/^\$ /, "")] : line.split("`").filter((_, part) => part % 2 === 1);
        if (commands.some(fails)) found.push({ file: name, line: at + 1, text: redact(line) });
      }
    }
  }
  return found.slice(0, MAX_LINES);
}
