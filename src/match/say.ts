import { code, oneLine, shorten } from "../prompt/words.ts";
import { redact } from "../redact/secrets.ts";
import { filled, type Names } from "./text.ts";

const MAX_NAME = 80;
const MAX_LISTED = 4;

/** Several names as one, for a test to give. */
export const several = (names: string[]): string => names.slice(0, MAX_LISTED).join("\0");

/** What a lesson says, with the names that it found. They are text from a repository or a program, so each is quoted and bounded. */
export function said(say: string, names: Names): string {
  const quote = (name: string): string => code(shorten(oneLine(redact(name)), MAX_NAME));
  const used = Object.entries(names).filter(([name]) => say.includes(`<${name}>`));
  return filled(
    say,
    Object.fromEntries(used.map(([name, value]) => [name, value.split("\0", MAX_LISTED).map(quote).join(", ")])),
  );
}
