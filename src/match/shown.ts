import type { Failure } from "../read/index.ts";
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
export function shownBy({ failure, output }: { failure: Failure; output?: string | undefined }): Needs {
  const { cause, subject = [], excerpt } = failure;
  const text = output ?? excerpt;
  return {
    shell: SHELLS.find(([, says]) => says.test(text))?.[0],
    bsd: [...text.matchAll(BSD)].map(([, program = ""]) => program),
    not: {
      program: cause === "not-found" ? subject : [],
      script: cause === "missing-script" ? subject : [],
      variable: unsetIn(failure),
      port: Number(/ECONNREFUSED (?:127\.0\.0\.1|::1|localhost):(\d+)/.exec(text)?.[1]) || [],
    },
  };
}
