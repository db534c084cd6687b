import { Refusal } from "../store/refusal.ts";
import type { FoundHost } from "./find-headless.ts";

const LOGGED_OUT =
  /\b401\b|unauthori[sz]ed|authenticat|(?:not|n't) (?:logged|signed) in|\/login|api.?key|token (?:has )?expired/i;
const LIMITED =
  /\b(?:402|429)\b|(?:rate|usage|weekly|session).?limit|hit your.{0,20} limit|too many requests|quota|credit balance/i;
const ANOTHER = "name another host with --host";

/** Whether a failed request is one that trying again at once will not cure. */
export const isLasting = (said: string): boolean => LOGGED_OUT.test(said) || LIMITED.test(said);

export function failed({ title, login }: FoundHost, said: string): Refusal {
  if (LIMITED.test(said))
    return new Refusal("busy", `${title} has reached a rate or usage limit (${said}). Try again later, or ${ANOTHER}.`);
  if (LOGGED_OUT.test(said))
    return new Refusal(
      "invalid",
      `${title} is not logged in, or its login was refused (${said}). To log in, ${login}.`,
    );
  return new Refusal("invalid", `${title} failed (${said}). Check that it works by itself, or ${ANOTHER}.`);
}

export function late({ title }: FoundHost, ms: number, said: string | undefined): Refusal {
  const limit = ms < 120_000 ? `${Math.ceil(ms / 1000)} s` : `${Math.round(ms / 60_000)} minutes`;
  const last = said ? ` Its last error: ${said}.` : " It may be waiting out a rate limit.";
  return new Refusal(
    "busy",
    `${title} did not answer within ${limit}, and was stopped.${last} Check that it works by itself, or ${ANOTHER}.`,
  );
}

export const silent = ({ title }: FoundHost): Refusal =>
  new Refusal("invalid", `${title} ended without an answer. Try again, or ${ANOTHER}.`);

export const unstarted = ({ title, path }: FoundHost, why: string): Refusal =>
  new Refusal("not-found", `${title} could not be started from ${path} (${why}). Install it again, or ${ANOTHER}.`);
