import type { Command } from "commander";
import { askHost } from "../hosts/ask.ts";
import { type FoundHost, findHeadless } from "../hosts/find-headless.ts";
import { type Episode, episodesOf, markSent } from "../lessons/episodes.ts";
import { type Proposed, parseProposed } from "../lessons/files.ts";
import { type Proposal, propose } from "../lessons/propose.ts";
import { requestFor } from "../lessons/request.ts";
import { count } from "../prompt/words.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import { messageOf, Refusal } from "../store/refusal.ts";
import { canAsk, confirm } from "./asking.ts";
import { type Context, subcommand, wholeNumber } from "./context.ts";
import { proposalLines } from "./lessons-propose.ts";
import { next, warn, write } from "./print.ts";

interface Flags {
  host?: string;
  limit: number;
  yes?: boolean;
  print?: boolean;
}

const EPISODES = { usual: 50, most: 300, perRequest: 10 };
const ANSWER = "the answer";

type Ask = (prompt: string) => Promise<string>;

/** An answer that cannot be read is sent back once. The lessons in it that can be read are proposed all the same. */
async function draftFrom(store: ProjectStore, episodes: Episode[], ask: Ask, results: Proposal[]): Promise<void> {
  let [refusal, unread]: [string | undefined, Proposal[]] = [undefined, []];
  for (const isLast of [false, true]) {
    const answer = await ask(requestFor(episodes, refusal));
    let entries: Proposed[];
    try {
      entries = parseProposed(answer, ANSWER);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      entries = [{ bad: error, id: undefined }];
    }
    const proposed = propose(store, entries, { isDrafting: true, reason: "drafted by a model" });
    if (entries.length === 0 || entries.some((one) => "lesson" in one)) {
      results.push(...proposed);
      markSent(store, episodes);
      return;
    }
    unread = proposed;
    refusal = unread.map(({ why }) => why).join(" ");
    if (!isLast) warn(`The answer could not be read, and is sent back once: ${unread[0]?.why}`);
  }
  throw new Refusal("invalid", `The model's second answer could not be read either: ${unread[0]?.why}`);
}

async function agrees(context: Context, host: FoundHost, batches: Episode[][], yes = false): Promise<boolean> {
  const size = batches.reduce((sum, batch) => sum + requestFor(batch).length, 0);
  const what = `${count(batches.flat().length, "episode")} (${Math.ceil(size / 1000)} KB of failed commands, their output and the commands that followed, redacted)`;
  const plan = `This sends ${what} through ${host.title} to its model, in ${count(batches.length, "request")}. ${context.suggest("draft --print")} shows the text.`;
  if (!yes && !canAsk(context)) throw new Refusal("invalid", `${plan}\nNothing was sent. Add --yes to agree.`);
  process.stderr.write(`${plan}\n`);
  return yes || Boolean(await confirm(context, "Send it?"));
}

async function draft(context: Context, { host: named, limit, yes }: Flags): Promise<void> {
  using store = context.openAsPerson();
  const episodes = episodesOf(store, limit);
  if (episodes.length === 0) return context.print([], () => "No episode waits, so nothing was sent.");
  const host = findHeadless(named, process.env);
  const batches = [...Map.groupBy(episodes, (_, at) => Math.floor(at / EPISODES.perRequest)).values()];
  if (!(await agrees(context, host, batches, yes))) return context.print([], () => "Nothing was sent.");

  const [results, interrupt] = [[] as Proposal[], new AbortController()];
  let usd: number | undefined;
  const ask: Ask = async (prompt) => {
    const reply = await askHost(host, prompt, { env: process.env, abort: interrupt.signal });
    if (reply.usd !== undefined) usd = (usd ?? 0) + reply.usd;
    return reply.answer;
  };
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interrupt.abort());
  for (const [at, batch] of batches.entries()) {
    const from = results.length;
    process.stderr.write(`Asking ${host.title}, ${at + 1} of ${batches.length}…\n`);
    try {
      await draftFrom(store, batch, ask, results);
    } catch (error) {
      const cause = interrupt.signal.aborted ? "Stopped." : messageOf(error);
      warn(`${cause} ${count(batches.slice(at).flat().length, "episode")} stayed unsent, and the next run takes them.`);
      process.exitCode = interrupt.signal.aborted ? 130 : 1;
      break;
    }
    if (!context.json && results.length > from) write(`${proposalLines(results.slice(from)).join("\n")}\n`);
  }
  const waiting = results.filter(({ accepted }) => accepted).length;
  context.print(results, () => [
    `${count(waiting, "lesson")} to review.${usd === undefined ? "" : ` It cost $${usd.toFixed(2)}.`}`,
    ...(waiting > 0 ? [next(context.suggest("review"))] : []),
  ]);
}

function print(context: Context, { limit }: Flags): void {
  using store = context.open();
  const episodes = episodesOf(store, limit);
  const prompt = episodes.length > 0 ? requestFor(episodes) : "";
  if (!prompt) warn("No episode waits, so there is nothing to ask.");
  context.print({ prompt, episodes: episodes.length }, () => prompt);
}

export function addDraftCommand(program: Command, context: Context): void {
  subcommand(
    program,
    "draft",
    "have your own agent write lessons for the failures that have none",
    "draft --host codex",
  )
    .option("--host <name>", "the host to ask; by default, the first on the PATH")
    .option("--limit <n>", "the most episodes to send", wholeNumber(1, EPISODES.most), EPISODES.usual)
    .option("--yes", "send without asking")
    .option("--print", "print the request and send nothing; give the answer to `lessons propose`")
    .action((flags: Flags) => (flags.print ? print(context, flags) : draft(context, flags)));
}
