import { typed } from "../../read/steps.ts";
import { type Changes, coversGate, isFlag, type Pair, replacing, wasLost } from "./pair.ts";

/** Flags that an agent adds to look closer or to try again. They change what is printed, not whether it works. */
const INCIDENTAL =
  /^-(?:-|[xvsq]+|count|-(?:verbose|quiet|silent|debug|trace|no-colou?r|colou?r|reporter|tb|pretty|json|stacktrace|info|log-?level|max-diagnostics|no-pager|nocapture|no-header|cov|coverage|durations|bail|maxfail|exitfirst|fail-fast|no-fail-fast|watch\w*|reruns|retry|retries))(?:=|$)/;
/** Flags with which a command no longer does its job. */
const EVASIVE = /^--(?:dry-run|list|collect-only|abort|quit|check$|noCheck|if-present)/;

const OUTAGE = /\bE(?:TIMEDOUT|CONNRESET)\b|\bnetwork\b|\brate limit|\bHTTP 50[234]\b/i;

/** A flag, a toolchain (`+nightly`) or a variable that is given as an argument (`make ENV=dev`). */
const isOption = (word: string): boolean => isFlag(word) || /^\+\w|^[A-Z_]+=/.test(word);

/** The options among some added words, each with the values that follow it. Undefined if a word is no option's. */
function optionsAmong(argv: string[], added: string[]): string[][] | undefined {
  const options: string[][] = [];
  let current: string[] | undefined;
  for (const word of argv) {
    if (!added.includes(word)) current = undefined;
    else if (isOption(word)) {
      current = [word];
      options.push(current);
    } else if (current) current.push(word);
    else return undefined;
  }
  return options;
}

/** Whether an added option can be believed to be what fixed the failure. */
function explains([flag = "", ...values]: string[], { failure, edited }: Pair): boolean {
  if (flag.length > 2 && failure.excerpt.includes(flag) && !INCIDENTAL.test(flag)) return true;
  if (INCIDENTAL.test(flag) || (edited && !wasLost(failure))) return false;
  // A name that does not exist yet is made, once: `git checkout -b`.
  if (failure.message.includes("pathspec")) return false;
  // A server that did not answer may simply be up now, unless the option points somewhere else.
  const wasDown = failure.cause === "unavailable" ? !/in use/i.test(failure.message) : OUTAGE.test(failure.excerpt);
  return !wasDown || values.length > 0 || /=|offline/.test(flag);
}

/** This time's branch would be wrong the next time. */
function withoutBranch(words: string[], message: string): string[] {
  const branch = /current branch (\S+) has no upstream/.exec(message)?.[1];
  return words.map((word) => (word === branch ? "HEAD" : word));
}

/** The passing command is the failed one with more words. */
export function addedWords(pair: Pair, added: string[]): Changes {
  const { failure, failed, passed } = pair;
  const options = optionsAmong(passed.step.argv, added);
  if (!options) {
    // `bun test` is Bun's own runner, and `bun run test` the project's.
    const meantScript = pair.direct && passed.step.argv[0] === "bun" && added[0] === "run";
    const wasMisspoken = meantScript || failure.cause === "unknown-option" || failure.cause === "invocation";
    const said = withoutBranch(passed.step.argv, failure.message);
    return wasMisspoken && added.length === 1 ? replacing(failed.step.argv, said) : undefined;
  }
  const onlyParses = /sh$/.test(passed.step.argv[0] ?? "") && passed.step.argv[1] === "-n";
  if (onlyParses || added.some((word) => EVASIVE.test(word))) return undefined;
  // A flag that points the tool at a project changes its gate, and is still the fix for being in the wrong place.
  if (failed.gate && !coversGate(pair) && !wasLost(failure)) return undefined;
  const telling = options.filter((option) => explains(option, pair)).flat();
  return telling.length > 0 ? [{ kind: "flag", text: typed(withoutBranch(telling, failure.message)) }] : [];
}
