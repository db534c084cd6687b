import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { type Env, IMPROVE_SCRATCH } from "../store/home.ts";
import { messageOf, Refusal } from "../store/refusal.ts";
import type { FoundHost } from "./find-headless.ts";
import { HeadlessOutput, quotable } from "./headless-output.ts";
import { OFF_SWITCH } from "./off.ts";
import { type ProcessOptions, runProcess } from "./processes.ts";
import { AGENT_MARKER } from "./signs-of-life.ts";

interface AskOptions {
  env: Env;
  abort: AbortSignal;
  timeoutMs?: number;
}

interface HostAnswer {
  answer: string;
  /** Only where the host tells it. */
  usd: number | undefined;
}

type Scratch = Pick<ProcessOptions, "cwd" | "env" | "mark">;

const TIMEOUT_MS = 10 * 60_000;
const FORGET_MS = 15_000;
/** Hosts retry a refused request for minutes. A few tries let a token be renewed, or a short limit pass. */
const MAX_REFUSED = 3;

const LOGGED_OUT =
  /\b401\b|unauthori[sz]ed|authenticat|(?:not|n't) (?:logged|signed) in|\/login|api.?key|token (?:has )?expired/i;
const LIMITED =
  /\b(?:402|429)\b|(?:rate|usage|weekly|session).?limit|hit your.{0,20} limit|too many requests|quota|credit balance/i;
const ANOTHER = "name another host with --host";

/** Whether a failed request is one that trying again at once will not cure. */
const isLasting = (said: string): boolean => LOGGED_OUT.test(said) || LIMITED.test(said);

function failureOf({ title, login }: FoundHost, said: string): Refusal {
  if (LIMITED.test(said))
    return new Refusal("busy", `${title} has reached a rate or usage limit (${said}). Try again later, or ${ANOTHER}.`);
  if (LOGGED_OUT.test(said))
    return new Refusal(
      "invalid",
      `${title} is not logged in, or its login was refused (${said}). To log in, ${login}.`,
    );
  return new Refusal("invalid", `${title} failed (${said}). Check that it works by itself, or ${ANOTHER}.`);
}

function tooLate({ title }: FoundHost, ms: number, said: string | undefined): Refusal {
  const limit = ms < 120_000 ? `${Math.ceil(ms / 1000)} s` : `${Math.round(ms / 60_000)} minutes`;
  const last = said ? ` Its last error: ${said}.` : " It may be waiting out a rate limit.";
  return new Refusal(
    "busy",
    `${title} did not answer within ${limit}, and was stopped.${last} Check that it works by itself, or ${ANOTHER}.`,
  );
}

/** Puts one question to the user's own host: with no tools, in an empty folder, and with hardwon switched off. */
export async function askHost(host: FoundHost, prompt: string, options: AskOptions): Promise<HostAnswer> {
  const { args, env } = host.command({ model: undefined, tools: [] }, options.env);
  // By this prefix `learn` passes over a session that the host keeps after all.
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), IMPROVE_SCRATCH)));
  // The store is for a copy of the plugin that starts whatever the switch says.
  const off = { [OFF_SWITCH]: "1", [AGENT_MARKER]: "1", HARDWON_HOME: join(scratch, "store") };
  const place = { cwd: join(scratch, "empty"), env: { ...options.env, ...env, ...off }, mark: basename(scratch) };
  const output = new HeadlessOutput(host, place.cwd);
  try {
    mkdirSync(place.cwd);
    const failure = output.failure(await run(host, args, { ...place, input: prompt }, output, options));
    if (failure) throw failureOf(host, failure);
    if (!output.answer)
      throw new Refusal("invalid", `${host.title} ended without an answer. Try again, or ${ANOTHER}.`);
    // A model with no price in the host is reported as free.
    return { answer: output.answer, usd: output.usd || undefined };
  } finally {
    if (output.session) await forget(host, output.session, place);
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Runs the host to its end, unless it is late or its provider keeps refusing it. */
async function run(
  host: FoundHost,
  args: string[],
  how: Scratch & { input: string },
  output: HeadlessOutput,
  { abort, timeoutMs = TIMEOUT_MS }: AskOptions,
): Promise<number | null> {
  const early = new AbortController();
  let lastError: string | undefined;
  let refused = 0;
  const timer = setTimeout(() => early.abort(tooLate(host, timeoutMs, lastError)), timeoutMs);
  function onLine(line: string, stream: string): void {
    for (const event of output.take(line, stream)) {
      if (event.type !== "error" && event.type !== "retry") continue;
      lastError = quotable(event.text);
      if (isLasting(lastError) && ++refused >= MAX_REFUSED) early.abort(failureOf(host, lastError));
    }
  }
  try {
    return await runProcess([host.path, ...args], { ...how, abort: AbortSignal.any([abort, early.signal]), onLine });
  } catch (error) {
    if (abort.aborted || error instanceof Refusal) throw error;
    const problem = `${host.title} could not be started from ${host.path} (${quotable(messageOf(error))})`;
    throw new Refusal("not-found", `${problem}. Install it again, or ${ANOTHER}.`);
  } finally {
    clearTimeout(timer);
  }
}

/** A session that cannot be deleted is not worth losing the answer for. */
async function forget(host: FoundHost, session: string, place: Scratch): Promise<void> {
  if (!host.forget) return;
  const how = { ...place, input: "", abort: AbortSignal.timeout(FORGET_MS), onLine() {} };
  await runProcess([host.path, ...host.forget(session)], how).catch(() => {});
}
