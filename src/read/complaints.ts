import { shortHash } from "../store/hash.ts";
import { stable } from "./errors/fingerprint.ts";

const COMPLAINS =
  /error|fail|fatal|panic|denied|refus|invalid|unknown|illegal|missing|cannot|unable|\bno(?:t| such)\b/i;
const REFUSES = /^\W{0,4}(?:x )?(?:No|None of|accepts|requires|GraphQL:) /m;
const MAX_COMPLAINTS = 12;
/** A message is cut at 200 characters, so a mark must not depend on what comes near that. */
const MARKED = 120;

export const soundsLikeError = (text: string): boolean => COMPLAINS.test(text) || REFUSES.test(text);

/** Equal for an error's message and the line that it was read from. */
export const markOfLine = (line: string): string => shortHash(stable(line.trim().slice(0, MARKED))).slice(0, 10);

/**
 * What an output that shows no failure says all the same: marks of its last line and of those that sound like an
 * error. They tell that a hidden exit code hides a known error, or that passing runs print a message too.
 */
export function complaintsIn(output: string): string[] | undefined {
  const lines = output.split("\n").filter((line) => line.trim());
  const said = [...lines.filter((line) => COMPLAINS.test(line)).slice(0, MAX_COMPLAINTS), ...lines.slice(-1)];
  return said.length > 0 ? [...new Set(said.map(markOfLine))] : undefined;
}
