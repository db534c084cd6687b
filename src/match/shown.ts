import { blamedStep } from "../read/blamed.ts";
import type { Failure } from "../read/index.ts";
import { programOf } from "../shell/steps.ts";
import type { FailedCall } from "./call.ts";
import type { Needs } from "./form.ts";

const UNSET =
  /\b(?:not (?:been )?(?:set|defined|provided)|unset|unbound|undefined|missing|required|must be (?:set|defined|provided)|KeyError)\b/i;
const BSD = /^(?:\S*\/)?([a-z]+): (?:(?:illegal|invalid) option -- [\w-]$|\d+: "|-I or -i may not|-i may not)/gm;
const SHELLS = [
  ["zsh", /^(?:zsh|\(eval\)):(?:\w+:)?(?:\d+:)? /m],
  // With a script's name in it, the message is that script's shell's.
  ["bash", /^(?:\S*\/)?bash: (?:-c: |eval: )?line \d+: /m],
  ["powershell", /is not recognized as (?:the|a) name of a cmdlet|^At line:\d+ char:\d+/m],
] as const;

/** The variables that an error says are not set. */
export const unsetIn = ({ message, cause, subject, test }: Failure): string[] =>
  cause === "missing-variable" && subject
    ? [subject]
    : (!test && UNSET.test(message) && message.match(/\b(?!ERR|WARN|FATAL)[A-Z][A-Z\d_]+\b/g)) || [];

/** What an error shows of the machine that it struck on. */
export function shownBy(call: FailedCall): Needs {
  const { failure, output } = call;
  const { cause, subject = [], excerpt } = failure;
  const [text, step] = [output ?? excerpt, blamedStep(call)];
  const bsd = [...text.matchAll(BSD)].map(([, program = ""]) => program);
  return {
    shell: SHELLS.find(([, says]) => says.test(text))?.[0],
    bsd,
    not: {
      // It refuses a flag in other words than BSD's.
      bsd: cause === "unknown-option" && step && bsd.length === 0 ? programOf(step) : [],
      program: cause === "not-found" ? subject : [],
      script: cause === "missing-script" ? subject : [],
      variable: unsetIn(failure),
      port: Number(/ECONNREFUSED (?:127\.0\.0\.1|::1|localhost):(\d+)/.exec(text)?.[1]) || [],
    },
  };
}
