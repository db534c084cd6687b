import type { Command } from "commander";
import { askHost } from "../hosts/ask.ts";
import { type FoundHost, findHeadless, HEADLESS_HOSTS } from "../hosts/find-headless.ts";
import { type Episode, episodesOf, markSent } from "../lessons/model/episodes.ts";
import { type Proposal, propose } from "../lessons/model/propose.ts";
import { requestFor } from "../lessons/model/request.ts";
import { requestForRules } from "../lessons/model/rules-request.ts";
import { type Proposed, parseProposed, textOfFile } from "../lessons/write/files.ts";
import { count } from "../prompt/words.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import { messageOf, Refusal } from "../store/refusal.ts";
import { canAsk, confirm } from "./asking.ts";
import { type Context, subcommand, wholeNumber } from "./context.ts";
import { proposalLines } from "./lessons-propose.ts";
import { next, tell, warn, write } from "./print.ts";

interface Flags {
  host?: string;
  from?: string;
  limit: number;
  yes?: boolean;
  print?: boolean;
}

const EPISODES = { usual: 50, most: 300, perRequest: 10 };
const ANSWER = "the answer";
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** One request, and the episodes that it holds. */
interface Batch {
  request(refusal?: string): string;
  episodes: Episode[];
}

function batchesOf(store: ProjectStore, { from, limit }: Flags, size: number): Batch[] {
  if (from !== undefined) {
    const prose = textOfFile(from);
    if (!prose.trim()) throw new Refusal("invalid", `${from} is empty.`);
    return [{ request: (refusal) => requestForRules(prose, refusal), episodes: [] }];
  }
  const groups = Map.groupBy(episodesOf(store, limit), (_, at) => Math.floor(at / size));
  return [...groups.values()].map((episodes) => ({ request: (refusal) => requestFor(episodes, refusal), episodes }));
}

const episodesIn = (batches: Batch[]): number => batches.flatMap(({ episodes }) => episodes).length;

type Ask = (prompt: string) => Promise<string>;

function entriesOf(answer: string): Proposed[] {
  try {
    return parseProposed(answer, ANSWER);
  } catch (bad) {
    if (!(bad instanceof Refusal)) throw bad;
    return [{ bad, id: undefined }];
  }
}

/** Why nothing in an answer can be read, if that is so. An empty list is a good answer. */
const faultOf = (entries: Proposed[]): string | undefined =>
  entries.every((one) => "bad" in one) ? entries.map(({ bad }) => bad.message).join(" ") || undefined : undefined;

/** An answer of which nothing can be read is sent back once. */
async function answerTo({ request }: Batch, ask: Ask): Promise<Proposed[]> {
  const entries = entriesOf(await ask(request()));
  const fault = faultOf(entries);
  if (!fault) return entries;
  warn(`The answer could not be read, and is sent back once: ${fault}`);
  return entriesOf(await ask(request(fault)));
}

const dollars = (usd: number): string => (usd < 0.01 ? "less than $0.01" : `$${usd.toFixed(2)}`);

async function agrees(context: Context, host: FoundHost, batches: Batch[], { from, yes }: Flags): Promise<boolean> {
  const size = batches.reduce((sum, { request }) => sum + request().length, 0);
  const what = from ?? count(episodesIn(batches), "episode");
  const contents = from ? "" : " of failed commands, their output and the commands that followed";
  const print = context.suggest(["draft", "--print", ...(from ? ["--from", from] : [])]);
  const plan = [
    `This sends ${what} (${Math.ceil(size / 1000)} KB${contents}, redacted)`,
    `through ${host.title} to its model, in ${count(batches.length, "request")}.`,
    `${print} shows the text.`,
  ].join(" ");
  if (!yes && !canAsk(context)) throw new Refusal("invalid", `${plan}\nNothing was sent. Add --yes to agree.`);
  tell(plan);
  return yes || Boolean(await confirm(context, "Send it?"));
}

async function draft(context: Context, flags: Flags): Promise<void> {
  using store = context.openAsPerson();
  const batches = batchesOf(store, flags, EPISODES.perRequest);
  const host = flags.host || batches.length > 0 ? findHeadless(flags.host, process.env) : undefined;
  if (!host || batches.length === 0) return context.print([], () => "No episode waits, so nothing was sent.");
  if (!(await agrees(context, host, batches, flags))) return context.print([], () => "Nothing was sent.");

  const [results, interrupt] = [[] as Proposal[], new AbortController()];
  let usd: number | undefined;
  const ask: Ask = async (prompt) => {
    const reply = await askHost(host, prompt, { env: process.env, abort: interrupt.signal });
    if (reply.usd !== undefined) usd = (usd ?? 0) + reply.usd;
    return reply.answer;
  };
  // One Ctrl-C can arrive twice, from the terminal and through the launcher, and the host must still be ended.
  for (const signal of SIGNALS) process.on(signal, () => interrupt.abort());
  let unsent = batches;
  let failure: string | undefined;
  try {
    for (const [at, batch] of batches.entries()) {
      tell(`Asking ${host.title}, ${at + 1} of ${batches.length}…`);
      const entries = await answerTo(batch, ask);
      const fault = faultOf(entries);
      // These episodes come first in the next run too, so they must not hold up the others.
      if (fault) {
        failure = `The model's second answer could not be read either: ${fault}`;
        continue;
      }
      const proposed = propose(store, entries, {
        asked: flags.from ? "rules" : "lessons",
        reason: "drafted by a model",
      });
      markSent(store, batch.episodes);
      unsent = unsent.filter((one) => one !== batch);
      results.push(...proposed);
      if (!context.json && proposed.length > 0) write(`${proposalLines(proposed).join("\n")}\n`);
    }
  } catch (error) {
    failure = interrupt.signal.aborted ? "Stopped." : messageOf(error);
  }
  if (usd !== undefined) tell(`It cost ${dollars(usd)}.`);
  if (failure) {
    const message = flags.from
      ? failure
      : `${failure}\n${count(episodesIn(unsent), "episode")} stayed unsent, for the next run.`;
    if (unsent === batches && !interrupt.signal.aborted) throw new Refusal("invalid", message);
    warn(message);
    process.exitCode = interrupt.signal.aborted ? 130 : 1;
  }
  const waiting = results.filter(({ accepted }) => accepted).length;
  context.print(results, () => [
    `${count(waiting, "lesson")} to review.`,
    ...(waiting > 0 ? [next(context.suggest("review"))] : []),
  ]);
}

function print(context: Context, flags: Flags): void {
  using store = context.open();
  const batches = batchesOf(store, flags, EPISODES.most);
  const prompt = batches[0]?.request() ?? "";
  if (!prompt) warn("No episode waits, so there is nothing to ask.");
  context.print({ prompt, episodes: episodesIn(batches) }, () => prompt);
}

export function addDraftCommand(program: Command, context: Context): void {
  subcommand(
    program,
    "draft",
    "have your own agent write lessons for the failures that have none",
    "draft --host codex",
  )
    .option(
      "--host <name>",
      `the host to ask: ${HEADLESS_HOSTS.map(({ name }) => name).join(", ")}; by default, the first on the PATH`,
    )
    .option("--from <file>", "ask for the house rules in a file of instructions, such as CLAUDE.md")
    .option(
      "--limit <n>",
      "the most episodes (a failure, and the commands that followed) to send",
      wholeNumber(1, EPISODES.most),
      EPISODES.usual,
    )
    .option("--yes", "send without asking")
    .option("--print", "print the request and send nothing; give the answer to `lessons propose`")
    .action((flags: Flags) => (flags.print ? print(context, flags) : draft(context, flags)));
}
